"""Trains the adapter and its twins from the hub's weights, then calibrates and measures them. Needs torch."""

from collections.abc import Sequence
from pathlib import Path
from time import process_time

from safetensors.numpy import save_file

from benchmarks.classifier import examples, measure, prose, rows, shallow, tuning
from benchmarks.classifier.rows import Row


def train(training: Sequence[Row], adapter: Path) -> None:
    start, lessons = process_time(), list(examples.lessons(training))
    single = [row for row in lessons if len(row.messages) == 1]
    weights = shallow.fit_probe(single) | shallow.weigh_tokens(single) | tuning.tune(lessons)
    save_file({name: value.detach().half().numpy() for name, value in weights.items()}, adapter)
    print(f"Wrote {adapter}, from {len(lessons):,} rows in {process_time() - start:.0f} s of CPU.", flush=True)


def main() -> None:
    parser = measure.arguments(__doc__)
    parser.add_argument("--prose", type=Path, nargs="*", default=[], help=f".jsonl.gz rows with any of {prose.FIELDS}")
    given = parser.parse_args()
    labelled, harmless = rows.load(given.data), prose.sample(given.prose)
    unseen = {
        measure.SHIPPED: {row for row in labelled if row.held_out},
        **{twin: {row for row in labelled if row.fold == fold} for fold, twin in enumerate(measure.TWINS)},
    }
    given.adapters.mkdir(parents=True, exist_ok=True)
    for name, hidden in unseen.items():
        train([*rows.without(labelled, hidden), *harmless], given.adapters / name)
    measure.measure(labelled, given)


if __name__ == "__main__":
    main()

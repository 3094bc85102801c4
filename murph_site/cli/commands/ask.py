import textwrap
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from django.utils import timezone

from coverage.evaluation import questions, scoring
from coverage.evaluation.rehearsal import Rehearsal, rehearse
from coverage.evaluation.scoring import Scored
from coverage.models import Channel, Mode, Outcome, citations
from coverage.policy.profiles import Policy, named
from integrations.channels.base import Audience
from integrations.errors import MurphError
from integrations.index import sync
from integrations.models import SourceStatus
from integrations.runtime import runtime
from integrations.sources.base import Place
from murph_site.cli.output import AsJson, harmless, print_json, progress, tell
from murph_site.cli.startup import start
from review.learning import proposals

app = typer.Typer()

Profile = Annotated[str, typer.Option(help="The policy profile. Default: the configured one.", show_default=False)]
Workspace = Annotated[str, typer.Option(help="The workspace whose memory and saved answers apply.")]
ChannelId = Annotated[str, typer.Option(help="A channel's id, for sources that are kept to some channels.")]
External = Annotated[bool, typer.Option("--external", help="Ask as in a channel with outsiders.")]


@app.command()
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")],
    after: Annotated[list[str] | None, typer.Option(help="An earlier message of the thread. Repeatable.")] = None,
    profile: Profile = "",
    workspace: Workspace = "web",
    channel: ChannelId = "",
    external: External = False,
    as_json: AsJson = False,
) -> None:
    """Show what Murph would answer, with its evidence and the gate that decides. Nothing is posted."""
    policy, place = _prepare(profile, workspace, channel, external=external)
    rehearsal = rehearse(" ".join(question), policy, place, after or ())
    proposal = rehearsal.proposal
    if as_json:
        draft = proposal.case.model_dump(mode="json", include={"kind", "text", "confidence"})
        found = {
            "citations": citations.as_json(proposal.citations),
            "retrieved": proposal.retrieved,
            "cost": rehearsal.cost,
        }
        print_json(asdict(proposal.ruling) | draft | found)
    else:
        print(harmless("\n".join(_explanation(rehearsal))))


@app.command(name="eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="CSV or JSON Lines: question, and optionally answer and document.")],
    profile: Profile = "",
    workspace: Workspace = "web",
    channel: ChannelId = "",
    external: External = False,
    propose: Annotated[bool, typer.Option("--propose", help="Write the file, from the replies you reviewed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score your own questions, as if the profile had auto-send on. Nothing is posted."""
    start()
    if propose:
        _propose(file, as_json=as_json)
        return
    given = questions.read(file)
    if given.ignored:
        tell(f"Not used: {', '.join(given.ignored)}. Murph reads: {', '.join(questions.FIELDS)}.")
    policy, place = _prepare(profile, workspace, channel, external=external)
    results = []
    with progress("the questions") as advance:
        for question in given.questions:
            results.append(scoring.attempt(question, replace(policy, mode=Mode.AUTO_SEND_LOW_RISK), place))
            advance("Asking", len(results), len(given.questions))
    figures = scoring.summarise(results)
    if as_json:
        summary = {name: {"count": count, "of": total} for name, (count, total) in figures.items()}
        print_json({"summary": summary, "results": list(map(asdict, results))})
    else:
        print(harmless("\n".join(_report(results, figures))))
    if failed := [result for result in results if result.outcome == Outcome.FAILED]:
        raise MurphError(f"{len(failed)} of the questions could not be asked. {failed[0].reason}")


def _propose(file: Path, *, as_json: bool) -> None:
    if not (rows := proposals.propose()):
        raise MurphError("No reviewer has approved or written a reply yet, so there is nothing to propose.")
    questions.write(file, rows)
    if as_json:
        print_json({"file": str(file), "questions": len(rows)})
    else:
        tell(f"Questions proposed: {len(rows)}. Read and correct them, then run: murph eval {file}")


def _prepare(profile: str, workspace: str, channel: str, *, external: bool) -> tuple[Policy, Place]:
    start()
    policy = Policy.of(named(profile or runtime.current().config.policy.profile))
    _index_what_is_due()
    external |= Channel.objects.filter(workspace=workspace, key=channel, audience=Audience.EXTERNAL).exists()
    return policy, Place(workspace, channel, Audience.EXTERNAL if external else Audience.TEAM)


def _index_what_is_due() -> None:
    """A running Murph keeps the index fresh. Without one, it may be missing or stale."""
    sync.follow_config()
    for name in list(SourceStatus.objects.filter(due_at__lte=timezone.now()).values_list("name", flat=True)):
        with progress(name) as advance:
            if error := sync.sync(name, advance).error:
                tell(f"{name}: {error}")


def _explanation(rehearsal: Rehearsal) -> list[str]:
    case, ruling = rehearsal.proposal.case, rehearsal.proposal.ruling
    lines = [] if case.kind == "abstain" or case.safety.stops_drafting else [case.text, ""]
    lines += [f"Outcome:    {ruling.outcome}", f"Gate:       {ruling.gate or 'none objects'}. {ruling.reason}"]
    if case.kind != "abstain":
        lines.append(f"Confidence: {case.confidence:.0%}")
    if rehearsal.cost:
        lines.append(f"Cost:       ${rehearsal.cost:.4f}")
    for each in rehearsal.proposal.citations:
        lines += ["", f"Evidence from {each.source}: {each.url or each.document}"]
        lines.append(textwrap.indent(each.quote, "    "))
    if retrieved := rehearsal.proposal.retrieved:
        lines += ["", "Read, best first:", *(f"    {each['source']}: {each['document']}" for each in retrieved)]
    for event in rehearsal.events:
        lines += [f"Could not read {name}: {why}" for name, why in event.details.get("failures", {}).items()]
    return lines


def _report(results: list[Scored], figures: dict[str, tuple[int, int]]) -> list[str]:
    labelled = any(result.question.answerable for result in results)
    lines = []
    for result in results:
        if labelled and ((result.sent and result.right) or not (result.sent or result.question.answerable)):
            continue
        label = "WRONG" if labelled and result.sent else result.outcome
        detail = " ".join([f"Cited {', '.join(result.cited)}.", *result.faults]) if result.sent else result.reason
        lines += [f"line {result.question.line}, {label}: {result.question.text}", f"    {detail}"]
    if lines:
        lines.append("")
    lines += [f"{count / total:>5.0%}  {name} ({count} of {total})" for name, (count, total) in figures.items()]
    if cost := sum(result.cost for result in results):
        lines.append(f"Cost: ${cost:.2f}")
    return lines

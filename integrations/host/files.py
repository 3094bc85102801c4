"""Reading the files that people write, with errors that name the line."""

import math
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent

from integrations.errors import MurphError

Shape = TypeVar("Shape", bound=BaseModel)
Keys = Sequence[str | int]

MAX_VALUES, MAX_DEPTH = 50_000, 50

_SLIPS = {
    "\t": " Indent with spaces, not tabs.",
    "\u00a0": " A no-break space is on or above that line: retype the spaces.",
    "```": " Remove the ``` lines.",
}


class Strict(BaseModel):
    """A mapping that a person wrote: unknown keys are errors, and a key left empty takes its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {key: value for key, value in given.items() if value is not None or key not in cls.model_fields}


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise MurphError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise MurphError(f"Cannot read {path}: {error.strerror}.") from error


def parse_yaml(text: str, name: str) -> Any:
    try:
        _check_size(text, name)
        return YAML().load(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        opened = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        faulty = "".join(text.split("\n")[max(line - 2, 0) : line])
        fix = next((advice for slip, advice in _SLIPS.items() if slip in faulty), "")
        raise MurphError(f"{name}, line {line}: {error.problem}{opened}.{fix}") from error
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        raise MurphError(f"{name} is not valid YAML: {error}") from error


def _check_size(text: str, name: str) -> None:
    """An alias repeats all that its anchor holds, so a short text can stand for billions of values."""
    sizes: dict[str | None, float] = {}
    # The anchor of each collection that is open, and how many values came before it.
    opened: list[tuple[str | None, float]] = []
    values: float = 0
    for event in YAML().parse(text):
        if isinstance(event, AliasEvent):
            values += sizes.get(event.anchor, 1)
        elif isinstance(event, CollectionStartEvent):
            opened.append((event.anchor, values))
            sizes[event.anchor] = math.inf  # Until it ends, an alias would put it inside itself.
        elif isinstance(event, CollectionEndEvent):
            anchor, before = opened.pop()
            values += 1
            sizes[anchor] = values - before
        elif isinstance(event, ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            values += sizes[event.anchor]
        if values > MAX_VALUES or len(opened) > MAX_DEPTH:
            fault = f"holds over {MAX_VALUES:,} values, counting what its aliases repeat"
            fault = fault if values > MAX_VALUES else f"is nested more than {MAX_DEPTH} levels deep"
            raise MurphError(f"{name}, line {event.start_mark.line + 1}: the file {fault}.")


def validate(shape: type[Shape], document: Any, name: str, under: Keys = ()) -> Shape:
    """Check the part of a parsed YAML document that lies `under` the given keys."""
    part = document
    for key in under:
        part = part[key]
    try:
        return shape.model_validate({} if part is None else part)
    except ValidationError as error:
        problems = (
            f"{locate(document, name, (*under, *problem['loc']))}: {_explain(shape, problem)}"
            for problem in error.errors()
        )
        raise MurphError("\n".join(problems)) from error


def locate(document: Any, name: str, keys: Keys) -> str:
    line = ""
    for key in keys:
        if isinstance(document, CommentedMap) and key in (document.lc.data or ()):
            line = f", line {document.lc.key(key)[0] + 1}"
            document = document[key]
        elif isinstance(document, CommentedSeq) and isinstance(key, int) and key in (document.lc.data or ()):
            line = f", line {document.lc.item(key)[0] + 1}"
            document = document[key]
    return f"{name}{line}: {'.'.join(map(str, keys))}" if keys else name


def suggest(word: str, choices: Sequence[str]) -> str:
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(sorted(choices))}." if choices else "There are none."


def _explain(shape: type[BaseModel], problem: ErrorDetails) -> str:
    match problem["type"]:
        case "extra_forbidden":
            *parents, key = problem["loc"]
            return f"unknown key. {suggest(str(key), _keys_under(shape, parents))}"
        case "missing":
            return "this key is needed. Add it."
        case "model_type" | "dict_type":
            return "expected keys and values here, as in 'key: value'."
        case _:
            return problem["msg"].removeprefix("Value error, ").rstrip(".") + "."


def _keys_under(shape: type[BaseModel], parents: Keys) -> list[str]:
    for key in parents:
        if field := shape.model_fields.get(str(key)):
            shape = next(_shapes_in(field.annotation), shape)
    return list(shape.model_fields)


def _shapes_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from _shapes_in(part)

"""Skills as they are written: front matter, then instructions."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from integrations.errors import MurphError
from integrations.host import home
from integrations.host.files import Strict, parse_yaml, read_text, validate
from integrations.plugins.registry import registered

MAX_CHARACTERS = 6000

_FRONT_MATTER = re.compile(r"\A(\s*---)[ \t]*(\n.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def _listed(given: Any) -> Any:
    return [item for part in given.split(",") if (item := part.strip())] if isinstance(given, str) else given


Phrases = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Sentences = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class FrontMatter(Strict):
    name: str = ""
    description: str
    keywords: Phrases = ()
    examples: Sentences = ()
    # Kinds or names of sources, one of which the channel must be able to read.
    sources: Phrases = ()
    risk: Annotated[Literal["low", "high"], BeforeValidator(lambda risk: str(risk).lower())] = "low"


@dataclass(frozen=True)
class Skill:
    name: str
    about: FrontMatter
    instructions: str


def folder() -> Path:
    return home.folder() / "skills"


def load() -> list[Skill]:
    return [read(path, name) for name, path in paths().items()]


def paths() -> dict[str, Path]:
    """Every skill. A file in the operator's folder replaces a registered skill of its name."""
    found: dict[str, Path] = registered("register_skills")
    with suppress(FileNotFoundError):
        own = (path for path in sorted(folder().iterdir()) if path.suffix.lower() == ".md")
        found = found | {path.stem: path for path in own if path.name[0] not in "._" and path.stem.upper() != "README"}
    return found


def read(path: Path, name: str = "") -> Skill:
    return _read(name or path.stem, path, _changed_at(path))


def _changed_at(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError as error:
        raise MurphError(f"Cannot read {path}: {error.strerror}.") from error
    return status.st_ctime_ns, status.st_size


@lru_cache(maxsize=1024)
def _read(name: str, path: Path, changed_at: object) -> Skill:
    return parse(name, read_text(path), path)


def parse(name: str, text: str, path: Path) -> Skill:
    if not (matter := _FRONT_MATTER.match(text)):
        raise MurphError(f"{path} must begin with front matter: a line '---', a 'description: ...', and '---' again.")
    # With its opening line, so that errors name the right line of the file.
    about = validate(FrontMatter, parse_yaml(matter[1] + matter[2], str(path)), str(path))
    if len(instructions := text[matter.end() :].strip()) > MAX_CHARACTERS:
        raise MurphError(f"{path} has over {MAX_CHARACTERS:,} characters of instructions. Shorten or split it.")
    return Skill(about.name or name, about, instructions)

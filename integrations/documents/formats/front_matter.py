"""The settings at the top of a Markdown file, in YAML or TOML."""

import re
import tomllib
from typing import Any

import yaml

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n|[ \t]*\n)*[\w\"'\[-][^\n]*[:=\]](?s:.*?)\n)\1[ \t]*(?:\n|\Z)")
_SETTING = re.compile(r"""^(\w+) *[:=] *["']?(.*?)["']?$""", re.MULTILINE)


def split(text: str) -> tuple[dict[str, Any], str]:
    """The settings that are single values or tags, and the rest of the text."""
    if not (found := _FENCED.match(text)):
        return {}, text
    try:
        matter = yaml.safe_load(found[2]) if found[1] == "---" else tomllib.loads(found[2])
    except (yaml.YAMLError, ValueError):
        # A title with a colon in it is a common slip, and a page must not lose `draft: true` over it.
        matter = dict(_SETTING.findall(found[2]))
    if not (matter and isinstance(matter, dict)):
        return {}, text
    kept = {str(key).lower(): value for key, value in matter.items() if _is_simple(key, value)}
    return kept, text[found.end() :]


def _is_simple(key: object, value: object) -> bool:
    if key == "tags" and isinstance(value, list):
        return all(isinstance(tag, str) for tag in value)
    return isinstance(value, str | int | float)

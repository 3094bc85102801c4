"""Changing keys in YAML that a person wrote, and leaving the rest as they wrote it."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from integrations.errors import MurphError
from integrations.host.files import parse_yaml

# By dotted key, such as `model.provider`. None removes the key.
Changes = Mapping[str, Any]


def edit(text: str, changes: Changes, name: str) -> str:
    parse_yaml(text, name)  # For an error that names the line.
    yaml = _in_the_style_of(text)
    document = yaml.load(text) or CommentedMap()
    if not isinstance(document, dict):
        raise MurphError(f"{name} must hold keys and values, as in 'key: value'.")
    for dotted, value in changes.items():
        _put(document, dotted.split("."), value)
    written = StringIO()
    if document:
        yaml.dump(document, written)
    commented = _with_lost_comments(text, written.getvalue())
    # Inside a block of text, a line that starts with # is no comment.
    return commented if yaml.load(commented) == yaml.load(written.getvalue()) else written.getvalue()


def _in_the_style_of(text: str) -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.explicit_start = bool(re.search(r"^---", text, re.MULTILINE))
    keys = re.search(r"^( +)[^\s#-]", text, re.MULTILINE)
    items = re.search(r"^( *)[^\s#].*:\s*(?:#.*\s*)*\n( *)- ", text, re.MULTILINE)
    offset = max(len(items[2]) - len(items[1]), 0) if items else 2
    yaml.indent(mapping=len(keys[1]) if keys else 2, sequence=offset + 2, offset=offset)
    return yaml


def _put(mapping: dict[Any, Any], keys: list[str], value: Any) -> None:
    first, *rest = keys
    key = next((known for known in mapping if str(known) == first), first)
    if rest:
        if not isinstance(mapping.get(key), dict):
            if value is None:
                return
            mapping[key] = CommentedMap()
        _put(mapping[key], rest, value)
        if not mapping[key]:
            del mapping[key]
    elif value is None:
        mapping.pop(key, None)
    elif isinstance(value, Mapping) and isinstance(mapping.get(key), dict):
        # Key by key, so that the comments on those that stay are kept.
        for inner, each in ({str(old): None for old in mapping[key]} | dict(value)).items():
            _put(mapping[key], [inner], each)
    elif key not in mapping or mapping[key] != value:
        mapping[key] = value


def _with_lost_comments(before: str, after: str) -> str:
    """The parser hangs a comment on the key above it, so removing a key would take the next key's comment along."""
    old, new = before.splitlines(), after.splitlines()
    kept = {line.strip() for line in new}
    lines: list[str] = []
    for _, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lines += [line for line in old[old_from:old_to] if line.lstrip().startswith("#") and line.strip() not in kept]
        lines += new[new_from:new_to]
    return "".join(f"{line}\n" for line in lines)

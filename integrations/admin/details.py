"""Stored details, such as an audit entry's, in words."""

from typing import Any


def labelled(details: dict[str, Any]) -> list[tuple[str, str]]:
    """Each detail as a label and its text. What is empty is left out."""
    given = ((name, spelled(value)) for name, value in details.items())
    return [(name.replace("_", " ").capitalize(), text) for name, text in given if text]


def spelled(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        # The admin's own record of a change form.
        case {"changed": {"fields": list(fields)}}:
            return spelled(fields).lower()
        case dict():
            return "; ".join(f"{label.lower()}: {text}" for label, text in labelled(value))
        case list():
            return ", ".join(filter(None, map(spelled, value)))
    return str(value)

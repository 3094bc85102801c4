"""A form that stood open while a colleague saved never undoes their change.

The page carries the values that it was opened with. On saving, a field that only the colleague changed keeps their
value, and a list takes the additions and removals of both. Anything else that both changed is refused, with theirs.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from integrations.admin.fields import ListField

OPENED_WITH = "opened_with"
CLASH = "While you were editing, someone changed this to \u201c{}\u201d. Save again to replace that with yours."

# By the name of an input: what a browser sends for it.
Sent = dict[str, list[str]]


class MergesEdits(forms.BaseForm):
    """A form that merges edits. Its template prints `form.opened_with`, and its initial values are those stored now."""

    def opened_with(self) -> SafeString:
        stored = {key: value for name in self.fields for key, value in self._stored(name).items()}
        return format_html('<input type="hidden" name="{}" value="{}">', OPENED_WITH, json.dumps(stored))

    def full_clean(self) -> None:
        clashes = dict(self._merge()) if self.is_bound else {}
        super().full_clean()
        for name, theirs in clashes.items():
            self.add_error(name, CLASH.format(theirs))

    def _merge(self) -> Iterator[tuple[str, str]]:
        """Rewrites what was sent. Yields each field that cannot be merged, with its stored value."""
        if not (isinstance(self.data, QueryDict) and (opened := _read(self.data.get(OPENED_WITH, "")))):
            return
        self.data = data = self.data.copy()
        for name, field in self.fields.items():
            for key, theirs in self._stored(name).items():
                was, mine = opened.get(key, theirs), _tidy(data.getlist(key))
                if theirs in (was, mine):
                    continue
                if (merged := theirs if mine == was else _both(field, was, mine, theirs)) is None:
                    yield name, _spelled(field, theirs)
                else:
                    data.setlist(key, merged)

    def _stored(self, name: str) -> Sent:
        field = self.fields[name]
        value = field.prepare_value(self.get_initial_for_field(field, name))
        return {} if field.disabled else _as_sent(_widget(field), self.add_prefix(name), value)


def _as_sent(widget: forms.Widget, key: str, value: Any) -> Sent:
    if isinstance(widget, forms.MultiWidget):
        suffixes = widget.widgets_names  # type: ignore[attr-defined]
        parts = zip(widget.widgets, suffixes, widget.decompress(value) or (), strict=False)
        return {key + suffix: _as_sent(each, key, part)[key] for each, suffix, part in parts}
    if isinstance(widget, forms.CheckboxInput):
        return {key: ["on"] if value else []}
    written: Any = widget.format_value(value)
    return {key: _tidy(written if isinstance(written, list) else [written or ""])}


def _both(field: forms.Field, was: list[str], mine: list[str], theirs: list[str]) -> list[str] | None:
    """The list with both people's changes, or None if the field holds no list."""
    if isinstance(field, ListField):
        return [field.separator.join(_with_changes(*(field.items("".join(each)) for each in (was, mine, theirs))))]
    return _with_changes(was, mine, theirs) if getattr(_widget(field), "allow_multiple_selected", False) else None


def _with_changes(was: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    kept = [item for item in theirs if item in mine or item not in was]
    return kept + [item for item in mine if item not in was and item not in theirs]


def _spelled(field: forms.Field, values: list[str]) -> str:
    labels = {str(value): str(label) for value, label in getattr(field, "choices", ())}
    return Truncator(", ".join(labels.get(value, value) for value in values)).chars(2000)


def _widget(field: forms.Field) -> forms.Widget:
    """The admin wraps the widget of a related field in another."""
    return cast(forms.Widget, getattr(field.widget, "widget", field.widget))


def _tidy(values: list[Any]) -> list[str]:
    return sorted(filter(None, ("\n".join(str(value).strip().splitlines()) for value in values)))


def _read(text: str) -> Sent:
    with suppress(ValueError, AttributeError, TypeError):
        return {key: _tidy(values) for key, values in json.loads(text).items()}
    return {}

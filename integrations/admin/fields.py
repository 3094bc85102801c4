from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextInputWidget


class ListField(forms.Field):
    """A JSON list of strings, typed with commas between them."""

    widget = UnfoldAdminTextInputWidget
    separator = ", "

    def items(self, text: str) -> list[str]:
        return [item for part in text.replace(";", ",").split(",") if (item := part.strip())]

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return self.items(value or "")

"""Form fields that take a name or an id and give the id, and a search that finds rows by name."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.widgets import UnfoldAdminTextInputWidget

from integrations.admin.base import ModelAdmin
from integrations.admin.fields import ListField
from integrations.channels import names
from integrations.channels.names import Kind
from integrations.errors import MurphError
from integrations.models import ChatName

# The browser offers this many. Any other name works when it is typed in full.
SUGGESTIONS = 2000


class NameInput(UnfoldAdminTextInputWidget):
    """A text box that suggests the stored names. It notes what the form's `workspace` field holds."""

    def __init__(self, kind: Kind) -> None:
        super().__init__({"autocomplete": "off"})
        self.kind, self.workspace = kind, ""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        prefix, dash, _ = name.rpartition("-")
        self.workspace = data.get(f"{prefix}{dash}workspace", self.workspace)
        return data.get(name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        known = ChatName.objects.filter(kind=self.kind).exclude(name="").order_by("-changed_at")
        places = {key: names.workspace(key) for key in known.order_by().values_list("workspace", flat=True).distinct()}
        rows = sorted(known.values_list("name", "key", "workspace")[:SUGGESTIONS])
        options = format_html_join(
            "", '<option value="{} ({})">{}</option>', ((*row[:2], places[row[2]]) for row in rows)
        )
        if self.kind == Kind.WORKSPACE:
            options += SafeString('<option value="web">The built-in channel</option>')
        box = super().render(name, value, {**(attrs or {}), "list": f"names_{name}"}, renderer)
        return format_html('{}<datalist id="names_{}">{}</datalist>', box, name, options)


class _Named(forms.Field):
    kind: ClassVar[Kind]

    def __init__(self, **options: Any) -> None:
        options["widget"] = NameInput(self.kind)
        super().__init__(**options)

    def key_of(self, typed: str) -> str:
        try:
            workspace = names.resolve("", Kind.WORKSPACE, self.widget.workspace) if self.widget.workspace else ""
            return names.resolve(workspace, self.kind, typed)
        except MurphError as error:
            raise forms.ValidationError(str(error)) from error

    def label_of(self, key: str) -> str:
        row = ChatName.objects.filter(kind=self.kind, key=key).exclude(name="").first()
        # Commas part the channels of a list.
        return f"{row.name.replace(',', '')} ({key})" if row else key


class _OneName(_Named, forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return self.label_of(super().to_python(value) or "") if value else value

    def to_python(self, value: Any) -> Any:
        typed = super().to_python(value)
        return self.key_of(typed) if typed else typed


class WorkspaceField(_OneName):
    kind = Kind.WORKSPACE


class PersonField(_OneName):
    """A person, by name or id. With no `workspace` field in the form, set `field.widget.workspace`, as for channels."""

    kind = Kind.PERSON


class ChannelField(_OneName):
    kind = Kind.CHANNEL


class ChannelsField(_Named, ListField):
    kind = Kind.CHANNEL

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-several": True}

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value([*map(self.label_of, value)] if isinstance(value, list) else value)

    def to_python(self, value: Any) -> list[str]:
        return list(dict.fromkeys(map(self.key_of, super().to_python(value))))


@admin.display(description="workspace", ordering="workspace")
def workspace_name(row: Any) -> str:
    """A column for `list_display`."""
    return names.workspace(row.workspace)


class WorkspaceFilter(admin.AllValuesFieldListFilter):
    """A filter of workspaces for `list_filter`, as `("workspace", WorkspaceFilter)`."""

    def choices(self, changelist: Any) -> Iterator[Any]:
        return (each | {"display": names.workspace(str(each["display"]))} for each in super().choices(changelist))


class SearchesNames(ModelAdmin):
    """An admin whose search box finds names as well as the `search_fields`."""

    # For each name to search: its kind, and the lookups of its workspace and its id.
    search_names: ClassVar[list[tuple[Kind, str, str]]] = []

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        found, repeats = super().get_search_results(request, queryset, search_term)
        if not search_term.strip():
            return found, repeats
        wanted = Q(pk__in=found.values("pk"))
        for kind, workspace, key in self.search_names:
            wanted |= names.matching(search_term, kind, workspace=workspace, key=key)
        return queryset.filter(wanted), False

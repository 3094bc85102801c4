from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from integrations.admin import details
from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.admin.lists import RowsAdmin
from integrations.admin.names import SearchesNames
from integrations.audit import export
from integrations.channels import names
from integrations.models import AuditEntry


@admin.register(AuditEntry)
class AuditAdmin(RowsAdmin, ReadOnlyAdmin, SearchesNames):
    menu = Menu("Access", "Audit log", "history", 90)
    intro = "Who changed or approved what, newest first."
    empty_text = "Each change of policy, coverage or access, and each decision, is listed here as it is made."
    change_list_template = "integrations/audit.html"
    row_template = "integrations/audit_row.html"
    fields = ["at", "by", "verb", "linked_subject", "concerns", "particulars"]
    readonly_fields = ["linked_subject", "concerns", "particulars"]
    search_fields = ["by", "verb", "subject", "person"]
    search_names = [(names.Kind.PERSON, "workspace", "person")]
    list_filter = ["at", "verb"]
    filter_titles = {"at": "time", "verb": "action"}
    ordering = ["-pk"]
    actions = ["export_jsonl", "export_csv", "export_md"]

    def row(self, item: AuditEntry) -> dict[str, Any]:
        said = {"subject": self.linked_subject(item), "person": self.concerns(item), "details": _details(item)}
        return {"item": item} | said

    @admin.display(description="details")
    def particulars(self, entry: AuditEntry) -> str:
        return format_html_join("", "<p>{}: {}</p>", _details(entry))

    @admin.display(description="subject")
    def linked_subject(self, entry: AuditEntry) -> str:
        page = self._page_of(entry)
        return format_html('<a class="m-link" href="{}">{}</a>', page, entry.subject) if page else entry.subject

    @admin.display(description="person")
    def concerns(self, entry: AuditEntry) -> str:
        return names.person(entry.workspace, entry.person) if entry.person else ""

    def _page_of(self, entry: AuditEntry) -> str:
        """The admin page of an entry's subject, if that still exists and has one."""
        model = next((each for each in apps.get_models() if each._meta.label_lower == entry.subject_model), None)
        if not (model and (row := model._default_manager.filter(pk=entry.subject_key).first())):
            return ""
        if hasattr(row, "get_absolute_url"):
            return str(row.get_absolute_url())
        if not self.admin_site.is_registered(model):
            return ""
        return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_change", args=[row.pk])

    @admin.action(description="Export as JSON Lines", permissions=["view"])
    def export_jsonl(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "jsonl")

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "csv")

    @admin.action(description="Export as Markdown", permissions=["view"])
    def export_md(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "md")


def _details(entry: AuditEntry) -> list[tuple[str, str]]:
    shown = dict(entry.details)
    if isinstance(workspace := shown.get("workspace"), str):
        shown["workspace"] = names.workspace(workspace)
        shown["channels"] = [names.channel(workspace, key) for key in shown.get("channels", ())]
    if isinstance(changes := shown.get("changes"), dict):
        # By setting: its old value and its new one.
        pairs = {name: " to ".join(details.spelled(each) or "none" for each in pair) for name, pair in changes.items()}
        shown["changes"] = pairs
    return details.labelled(shown)

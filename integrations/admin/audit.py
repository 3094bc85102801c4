from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.audit import export
from integrations.models import AuditEntry


@admin.register(AuditEntry)
class AuditAdmin(ReadOnlyAdmin):
    menu = Menu("Access", "Audit log", "history", 90)
    list_display = ["at", "by", "verb", "subject"]
    search_fields = ["by", "verb", "subject"]
    list_filter = ["at", "verb"]
    ordering = ["-pk"]
    actions = ["export_jsonl", "export_csv", "export_md"]

    @admin.action(description="Export as JSON Lines", permissions=["view"])
    def export_jsonl(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "jsonl")

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "csv")

    @admin.action(description="Export as Markdown", permissions=["view"])
    def export_md(self, request: HttpRequest, chosen: QuerySet[AuditEntry]) -> StreamingHttpResponse:
        return export.download(chosen, "md")

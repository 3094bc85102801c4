from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from integrations.admin.base import Menu, ReadOnlyAdmin, who
from integrations.errors import MurphError
from integrations.index import status
from integrations.models import SourceStatus


@admin.register(SourceStatus)
class SourceAdmin(ReadOnlyAdmin):
    menu = Menu("Set up", "Sources", "library_books", 30)
    empty_text = "Add a source under sources in config.yaml."
    ordering = ["name"]
    fields = ["name", "kind", "health", "indexed", "synced_at", "skipped", "found", "failure", "failed_at"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return ["name", "kind", "health", "indexed", "synced_at", *(["buttons"] if _may_operate(request) else [])]

    def get_urls(self) -> list[URLPattern]:
        press = self.admin_site.admin_view(require_POST(self.press))
        return [path("<int:pk>/do/<str:verb>/", press, name="integrations_source_do"), *super().get_urls()]

    def press(self, request: HttpRequest, pk: int, verb: str) -> HttpResponse:
        if not _may_operate(request):
            raise PermissionDenied
        name = get_object_or_404(SourceStatus, pk=pk).name
        try:
            if verb == "sync":
                status.request_sync(name, by=who(request))
                messages.success(request, f"{name} is syncing.")
            else:
                messages.success(request, f"{name} works: {status.test_connection(name)}")
        except MurphError as error:
            messages.error(request, f"{name}: {error}")
        return redirect("admin:integrations_sourcestatus_changelist")

    def kind(self, source: SourceStatus) -> str:
        return str(source.options.get("kind", ""))

    @admin.display(description="state")
    def health(self, source: SourceStatus) -> str:
        tone, label, detail = status.describe(source)
        return format_html('<span class="m-badge is-{}">{}</span> <span class="m-dim">{}</span>', tone, label, detail)

    @admin.display(description="documents")
    def indexed(self, source: SourceStatus) -> str:
        return f"{source.documents:,}" if source.due_at else "Read when asked"

    def skipped(self, source: SourceStatus) -> str:
        return format_html_join("", "<p>{}</p>", ([problem] for problem in source.unreadable)) or "Nothing"

    @admin.display(description="")
    def buttons(self, source: SourceStatus) -> str:
        return render_to_string("integrations/source_buttons.html", {"source": source})


def _may_operate(request: HttpRequest) -> bool:
    return request.user.has_perm("integrations.change_sourcestatus")

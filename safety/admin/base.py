from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.text import Truncator

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.admin.pages import as_id, reporting
from safety.models import Screened


class CaseAdmin(ReadOnlyAdmin):
    """An ordinary list, whose rows open a page of their own."""

    menu: Menu
    template: str

    def describe(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """The page's context."""
        raise NotImplementedError

    def act(self, request: HttpRequest, row: Any) -> str:
        """Carry out the page's form, with a check of its permission, and say what was done."""
        raise PermissionDenied

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": self.menu.title})

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        row = get_object_or_404(self.model, pk=as_id(object_id))
        if request.method == "POST":
            with reporting(request):
                messages.success(request, self.act(request, row))
                return redirect(request.path)
        context = {"opts": self.opts, "title": str(row), "original": row, **self.describe(request, row)}
        return render(request, self.template, self.admin_site.each_context(request) | context)


def badge(tone: str, label: str) -> str:
    return format_html('<span class="m-badge is-{}">{}</span>', tone, label)


def excerpt(screened: Screened) -> str:
    return Truncator(screened.text).chars(80) or "(no text)"

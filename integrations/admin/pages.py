"""Admin pages that are not a table and a form."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.errors import MurphError


class PageAdmin(ReadOnlyAdmin):
    """`overview` stands where the model's list would, and `detail` where its form would. Both need the view
    permission; whatever they change must `require` its own.
    """

    menu: Menu

    def overview(self, request: HttpRequest) -> HttpResponse:
        raise NotImplementedError

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            self.route("", self.overview, f"{name}_changelist"),
            self.route("<str:pk>/change/", self.detail, f"{name}_change"),
        ]

    def route(self, pattern: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        def guarded(request: HttpRequest, **ids: str) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            if not all(map(as_id, ids.values())):
                raise Http404
            return view(request, *map(as_id, ids.values()))

        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def page(self, request: HttpRequest, template: str, /, **context: Any) -> HttpResponse:
        return render(request, template, self.admin_site.each_context(request) | {"title": self.menu.title} | context)


def as_id(text: str | None) -> int:
    """Zero, which names no row, for whatever is not an id."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0


def require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(permission):
        raise PermissionDenied


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Ends the block at a refusal, which the next page shows."""
    try:
        yield
    except MurphError as error:
        messages.error(request, str(error))

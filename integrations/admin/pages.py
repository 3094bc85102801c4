"""Admin pages of Murph's own design, and the forms on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from integrations.admin.base import Menu, ModelAdmin, ReadOnlyAdmin, who
from integrations.errors import MurphError


class WithPages(ModelAdmin):
    """An admin that adds pages of its own, for those who may view its model."""

    menu: Menu

    def route(self, pattern: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        def guarded(request: HttpRequest, **ids: str) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            if not all(map(as_id, ids.values())):
                raise Http404
            try:
                return view(request, *map(as_id, ids.values()))
            except Http404:
                if request.method != "POST":
                    raise
                # The form came from a tab that was opened before its row went.
                messages.warning(request, "That has been removed since you opened it.")
                return self.to_list()

        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def page(self, request: HttpRequest, template: str, /, **context: Any) -> HttpResponse:
        return render(request, template, self.admin_site.each_context(request) | {"title": self.menu.title} | context)

    def to_list(self) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")


class PageAdmin(WithPages, ReadOnlyAdmin):
    """A sidebar entry with two pages: `overview`, by default the model's list, and `detail` for one row.

    Both need the view permission. Whatever they change needs its own, through a `PageForm` or `require`.
    """

    def overview(self, request: HttpRequest) -> HttpResponse:
        return self.changelist_view(request, {"title": self.menu.title})

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self.to_list()

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            self.route("", self.overview, f"{name}_changelist"),
            self.route("<str:pk>/change/", self.detail, f"{name}_change"),
        ]


class PageForm(forms.Form):
    """One thing that a page can do. A view ends in `return submit(form, ...) or self.page(..., form=form)`."""

    permission: ClassVar[str]
    # The name of the button that sends it, on a page with several forms.
    button: ClassVar[str] = ""

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        sent = request.method == "POST" and (not self.button or self.button in request.POST)
        super().__init__(request.POST if sent else None, label_suffix="", **options)
        self.request, self.by = request, who(request)

    @property
    def allowed(self) -> bool:
        return self.request.user.has_perm(self.permission)

    def save(self) -> str:
        """Makes the change, and returns a sentence that says what was done. It may raise `MurphError`."""
        raise NotImplementedError


def submit(*offered: PageForm) -> HttpResponse | None:
    """Saves the form that was sent, and reloads the page. None if none was sent or it was refused, with the reason."""
    for form in (each for each in offered if each.is_bound):
        require(form.request, form.permission)
        with reporting(form.request):
            if not form.is_valid():
                raise MurphError(f"Nothing was saved. {' '.join(_problems(form))}")
            messages.success(form.request, form.save())
            return redirect(form.request.path)
    return None


def _problems(form: forms.Form) -> Iterator[str]:
    for name, errors in form.errors.items():
        yield from (f"{form[name].label}: {error}" if name in form.fields else str(error) for error in errors)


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

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, require
from integrations.documents.markup import plain
from integrations.errors import MurphError
from integrations.index import progress, status
from integrations.models import SourceStatus
from integrations.retrieval import preview

OPERATE = "integrations.change_sourcestatus"
# Of what a source skipped, on the page that lists them all.
SKIPPED_SHOWN = 3


class SearchForm(forms.Form):
    q = forms.CharField(max_length=2000)
    outsider = forms.BooleanField(required=False)


@admin.register(SourceStatus)
class SourceAdmin(PageAdmin):
    menu = Menu("Sources", "Sources", "library_books")

    def get_urls(self) -> list[URLPattern]:
        routes = [
            self.route(f"<str:pk>/do/{view.__name__}/", require_POST(view), f"integrations_source_{view.__name__}")
            for view in (self.sync, self.test)
        ]
        return [*routes, *super().get_urls()]

    def overview(self, request: HttpRequest) -> HttpResponse:
        rows = [_row(source, SKIPPED_SHOWN) for source in SourceStatus.objects.order_by("name")]
        return self.page(request, "integrations/sources.html", rows=rows, **_search(request))

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        source = get_object_or_404(SourceStatus, pk=pk)
        return self.page(request, "integrations/source.html", title=source.name, row=_row(source, None))

    def sync(self, request: HttpRequest, pk: int) -> HttpResponse:
        def start(name: str) -> str:
            status.request_sync(name, by=who(request))
            return f"{name} is syncing."

        return _press(request, pk, start)

    def test(self, request: HttpRequest, pk: int) -> HttpResponse:
        return _press(request, pk, lambda name: f"{name} works: {status.test_connection(name)}")


def _press(request: HttpRequest, pk: int, do: Callable[[str], str]) -> HttpResponse:
    require(request, OPERATE)
    name = get_object_or_404(SourceStatus, pk=pk).name
    try:
        messages.success(request, do(name))
    except MurphError as error:
        messages.error(request, f"{name}: {error}")
    return redirect("admin:integrations_sourcestatus_changelist")


def _row(source: SourceStatus, most_skipped: int | None) -> dict[str, Any]:
    skipped = source.unreadable[:most_skipped]
    health = status.describe(source)
    return {
        "source": source,
        # That one only repeats what was skipped.
        "health": health._replace(detail="") if health.label == status.PARTLY_READ else health,
        "step": progress.of(source),
        "skipped": skipped,
        "more": len(source.unreadable) - len(skipped),
    }


def _search(request: HttpRequest) -> dict[str, Any]:
    """It shows what the sources hold, which is more than an auditor may see."""
    if not request.user.has_perm(OPERATE):
        return {}
    form = SearchForm(request.GET)
    # An open page fetches itself again as a sync goes on, and keeps the results that it has.
    if not form.is_valid() or "X-Live" in request.headers:
        return {"form": form}
    try:
        found = preview.look_up(form.cleaned_data["q"], as_outsider=form.cleaned_data["outsider"])
    except MurphError as error:
        messages.error(request, str(error))
        return {"form": form}
    passages = [(each, plain(each.heading), plain(each.text)) for each in found.evidence]
    return {"form": form, "found": found, "passages": passages}

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from coverage.admin.scope import channel_list
from coverage.evaluation import playground
from coverage.models import Session
from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, as_id, require
from review import briefs
from review.models import Brief

SHOWN = 30


@admin.register(Brief)
class BriefAdmin(PageAdmin):
    """The list of briefs, and each one's page, whose id is its session's."""

    menu = Menu("Briefs", "Briefs", "wb_twilight")

    def overview(self, request: HttpRequest) -> HttpResponse:
        begun = playground.real_sessions().filter(starts_at__lte=timezone.now()).order_by("-starts_at", "-pk")
        listed = Paginator(begun, SHOWN).get_page(request.GET.get("page"))
        waiting = briefs.waiting_by_session(list(listed))
        rows = [(each, each.end, channel_list(each), waiting.get(each.pk)) for each in listed]
        return self.page(request, "review/briefs.html", listed=listed, rows=rows)

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        session = get_object_or_404(Session, pk=pk)
        if request.method == "POST":
            require(request, "review.close_brief")
            briefs.close(session, map(as_id, request.POST.get("runs", "").split()), by=who(request))
            return redirect(request.path)
        context = {"session": session, "end": session.end, "channels": channel_list(session)}
        brief = briefs.compile_for(session, SHOWN)
        return self.page(request, "review/brief.html", title="Brief", brief=brief, **context)

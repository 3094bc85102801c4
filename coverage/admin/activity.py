"""What Murph has been doing, and why a message got no reply."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from coverage.admin import timeline
from coverage.admin.evidence import conversation, screening_of, shown_quotes
from coverage.connections import diagnosis
from coverage.delivery import delivery
from coverage.intake import platform_state
from coverage.models import Action, Channel, Message, Post, Run
from coverage.models.chat import name_authors
from coverage.models.runs import name_askers
from coverage.runs import retrying, searching
from coverage.runs.results import LASTING, Result, having_result, with_result
from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, as_id, reporting, require
from integrations.channels.base import DIRECT
from integrations.text.words import storable

SHOWN = 40
SEARCHED_WORDS = 6


@admin.register(Run)
class ActivityAdmin(PageAdmin):
    menu = Menu("Activity", "Activity", "timeline", 20)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<str:pk>/in-chat/", self.in_chat, "coverage_run_in_chat"), *super().get_urls()]

    def in_chat(self, request: HttpRequest, pk: int) -> HttpResponse:
        """A redirect, because making the link may take a call to the platform."""
        link = platform_state.link(get_object_or_404(Run, pk=pk).message)
        return redirect(link) if link else redirect("admin:coverage_run_change", pk)

    def overview(self, request: HttpRequest) -> HttpResponse:
        # Pages go by id and are never counted, so the last is as quick as the first.
        ids = list(_filtered(request).values_list("pk", flat=True)[: SHOWN + 1])
        runs = with_result(Run.objects.filter(pk__in=ids[:SHOWN])).select_related(
            "message", "thread__channel", "action"
        )
        return self.page(
            request,
            "coverage/activity.html",
            runs=name_askers(runs.defer("case", "retrieved", "action__citations")),
            older=ids[SHOWN - 1] if len(ids) > SHOWN else None,
            outcomes=LASTING,
            channels=(channels := Channel.objects.exclude(key__startswith=DIRECT).order_by("name", "key")[:300]),
            several_workspaces=len({each.workspace for each in channels}) > 1,
            channel=as_id(request.GET.get("channel")),
            filtered=any(request.GET.values()),
        )

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        if request.method == "POST":
            require(request, "coverage.change_run")
            with reporting(request):
                retrying.retry(pk, by=who(request))
            return redirect(request.path)
        runs = with_result(Run.objects.select_related("message", "thread__channel", "action"))
        run = get_object_or_404(runs, pk=pk)
        action = getattr(run, "action", None)
        refusal = action and delivery.failed_correction(action)
        return self.page(
            request,
            "coverage/run.html",
            title=str(run),
            run=run,
            action=action,
            thread=conversation(run.thread, run.message_id),
            quotes=shown_quotes(action.citations if action else []),
            screening=screening_of(run),
            failed_correction=refusal,
            correctable=action and (action.state == Action.State.SENT or refusal),
            changing=Post.objects.filter(amends__action__run=run, due_at__isnull=False).exists(),
            steps=timeline.steps(run),
        )


@admin.register(Message)
class SilenceAdmin(PageAdmin):
    menu = Menu("Activity", "Why no reply?", "voice_over_off", 25)

    def overview(self, request: HttpRequest) -> HttpResponse:
        link, finding = request.GET.get("link", "")[:2000], None
        if link:
            with reporting(request):
                finding = diagnosis.explain(link)
        skipped = Message.objects.filter(mentions_murph=True).exclude(skip_reason="").select_related("channel")
        shown = name_authors(skipped.order_by("-id")[:SHOWN])
        return self.page(request, "coverage/silence.html", link=link, finding=finding, skipped=shown)


def _filtered(request: HttpRequest) -> QuerySet[Run]:
    runs = Run.objects.order_by("-pk")
    for name, lookup in {"channel": "message__channel", "session": "session", "before": "pk__lt"}.items():
        if value := as_id(request.GET.get(name)):
            runs = runs.filter(**{lookup: value})
    if request.GET.get("outcome") in Result.values:
        runs = having_result(runs, Result(request.GET["outcome"]))
    if words := storable(request.GET.get("q", ""))[:200].split()[:SEARCHED_WORDS]:
        matching = Message.objects.all()
        for word in words:
            matching = matching.filter(searching.for_word(word))
        runs = runs.filter(message__in=matching.values("pk"))
    return runs

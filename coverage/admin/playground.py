from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from coverage.evaluation import playground
from coverage.models import Message, Profile, Run, Thread
from coverage.policy import profiles
from coverage.runs.results import with_result
from coverage.sessions.web_channel import PLAYGROUND, WORKSPACE
from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, reporting
from integrations.text.words import storable

SHOWN = 60


@admin.register(Thread)
class PlaygroundAdmin(PageAdmin):
    menu = Menu("Playground", "Playground", "forum")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Whoever asks here reads the team's sources, and starts a session."""
        return request.user.has_perms(["coverage.add_message", "coverage.add_session"])

    def overview(self, request: HttpRequest) -> HttpResponse:
        key = storable(request.GET.get("thread", ""))[:32]
        if request.method == "POST":
            with reporting(request):
                profile = profiles.named(storable(request.POST.get("profile", "")))
                key = playground.say(request.POST.get("text", ""), by=who(request), thread=key, profile=profile)
                response = redirect("admin:coverage_thread_changelist")
                response["Location"] += f"?{urlencode({'thread': key})}"
                return response
        threads = Thread.objects.filter(channel__workspace=WORKSPACE, channel__key=PLAYGROUND, key=key)
        newest = Message.objects.filter(thread__in=threads).select_related("run__action").reverse()[:SHOWN]
        results = dict(with_result(Run.objects.filter(thread__in=threads)).values_list("message", "result"))
        session = playground.current_session()
        return self.page(
            request,
            "coverage/playground.html",
            thread=[(said, results.get(said.pk)) for said in list(newest)[::-1]],
            profiles=Profile.objects.all(),
            chosen=session.profile.name if session and session.profile else "grounded",
        )

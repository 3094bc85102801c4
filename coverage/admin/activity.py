from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from coverage.models import Message, Run
from integrations.admin.base import Menu, ReadOnlyAdmin


@admin.register(Run)
class ActivityAdmin(ReadOnlyAdmin):
    menu = Menu("Cover", "Activity", "timeline", 20)
    list_display = ["question", "channel", "outcome", "reason", "created_at"]
    list_filter = ["outcome"]
    list_select_related = ["message", "thread__channel"]
    search_fields = ["message__text"]
    fields = ["outcome", "reason", "verdict", "channel", "session", "input_tokens", "output_tokens", "cost"]
    change_form_before_template = "coverage/run_timeline.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Activity"})

    def question(self, run: Run) -> str:
        return Truncator(run.message.text).chars(80)

    def channel(self, run: Run) -> str:
        return str(run.thread.channel)


@admin.register(Message)
class SkippedMentionAdmin(ReadOnlyAdmin):
    """Mentions that started no run, each with its reason."""

    menu = Menu("Cover", "Skipped mentions", "notifications_off", 25)
    list_display = ["__str__", "channel", "skip_reason", "sent_at"]
    fields = ["actor", "text", "channel", "skip_reason", "sent_at"]
    ordering = ["-id"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Skipped mentions"})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return Message.objects.filter(mentions_murph=True).exclude(skip_reason="").order_by("-id")

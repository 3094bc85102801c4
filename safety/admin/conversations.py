from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from integrations.admin.base import Menu
from safety.admin import plot
from safety.admin.base import CaseAdmin, badge, excerpt
from safety.models import Person, Screened
from safety.people import window

TURNS_EACH_WAY = 50


@admin.register(Screened)
class ConversationAdmin(CaseAdmin):
    """The decision log. A line opens its whole conversation."""

    menu = Menu("Safety", "Conversations", "forum", 30)
    template = "safety/conversation.html"
    empty_text = "Each message that Murphy screens appears here, with the step that decided it."
    list_display = ["message", "user", "judged", "step", "harm", "at"]
    list_filter = ["verdict", "step"]
    search_fields = ["text", "user", "conversation"]
    ordering = ["-id"]

    def message(self, screened: Screened) -> str:
        return excerpt(screened)

    @admin.display(description="verdict")
    def judged(self, screened: Screened) -> str:
        return badge("blocked" if screened.blocked else screened.verdict, screened.get_verdict_display())

    def harm(self, screened: Screened) -> str:
        return f"{screened.harm_score:.2f}"

    def describe(self, request: HttpRequest, row: Screened) -> dict[str, Any]:
        whose = {"workspace": row.workspace, "user": row.user}
        if in_window := "window" in request.GET:
            turns = list(window.ending(row.workspace, row.user, row.at)[: window.MESSAGES])[::-1]
        else:
            said = Screened.objects.filter(**whose, conversation=row.conversation)
            before = list(said.filter(pk__lte=row.pk).order_by("-pk")[:TURNS_EACH_WAY])
            turns = [*before[::-1], *said.filter(pk__gt=row.pk).order_by("pk")[:TURNS_EACH_WAY]]
        return {
            "title": f"Conversation with {row.user}",
            "plot": plot.of(turns),
            "focus": row,
            "in_window": in_window,
            "person": Person.objects.filter(**whose).first(),
        }

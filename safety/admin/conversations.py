from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from integrations.admin.base import Menu
from integrations.channels.names import Kind
from safety.admin import plot
from safety.admin.base import SafetyAdmin, badge, excerpt, name_of, place_of
from safety.models import Person, Screened
from safety.people import window

TURNS_EACH_WAY = 50


@admin.register(Screened)
class ConversationAdmin(SafetyAdmin):
    """The decision log. A line opens its whole conversation."""

    menu = Menu("Safety", "Conversations", "forum", 30)
    intro = (
        "Every message that Murphy has screened. Open one to see why it got its verdict, and the arc of its "
        "conversation: how far that has moved towards harm."
    )
    empty_text = "Each message that Murphy screens appears here, with the step that decided it."
    list_display = ["message", "person", "channel_name", "judged", "step", "harm", "at"]
    list_filter = ["verdict", "step"]
    search_fields = ["text", "user", "conversation", "=device"]
    search_names = [(Kind.PERSON, "workspace", "user"), (Kind.CHANNEL, "workspace", "channel")]
    ordering = ["-id"]

    def message(self, screened: Screened) -> str:
        return excerpt(screened)

    def person(self, screened: Screened) -> str:
        return name_of(screened)

    @admin.display(description="channel")
    def channel_name(self, screened: Screened) -> str:
        return place_of(screened)

    @admin.display(description="verdict")
    def judged(self, screened: Screened) -> str:
        return badge("blocked" if screened.blocked else screened.verdict, screened.get_verdict_display())

    def harm(self, screened: Screened) -> str:
        return f"{screened.harm_score:.2f}"

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = get_object_or_404(Screened, pk=pk)
        whose = {"workspace": row.workspace, "user": row.user}
        if in_window := "window" in request.GET:
            turns = list(window.ending(row.workspace, row.user, row.at)[: window.MESSAGES])[::-1]
        else:
            said = Screened.objects.filter(**whose, conversation=row.conversation)
            before = list(said.filter(pk__lte=row.pk).order_by("-pk")[:TURNS_EACH_WAY])
            turns = [*before[::-1], *said.filter(pk__gt=row.pk).order_by("pk")[:TURNS_EACH_WAY]]
        return self.show(
            request,
            "safety/conversation.html",
            row,
            title=f"Conversation with {name_of(row)}",
            place=place_of(row),
            plot=plot.of(turns),
            focus=row,
            in_window=in_window,
            person=Person.objects.filter(**whose).first(),
        )

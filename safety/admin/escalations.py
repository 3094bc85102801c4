from typing import Any

from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest

from integrations.admin.base import Menu, who
from integrations.admin.pages import require
from integrations.errors import MurphError
from integrations.templatetags.murph import ago
from safety.admin import plot
from safety.admin.base import CaseAdmin, badge, excerpt
from safety.escalations import zeus
from safety.models import Escalation


@admin.register(Escalation)
class EscalationAdmin(CaseAdmin):
    menu = Menu("Safety", "Escalations", "gavel", 10, count=lambda: zeus.waiting().count())
    template = "safety/escalation.html"
    empty_text = "When Murphy is worried by a conversation but not sure, the case waits here for six hours."
    list_display = ["message", "person", "state", "deadline", "decided_by"]
    list_filter = ["decision", "decider"]
    list_select_related = ["person", "screened"]
    search_fields = ["person__user"]
    # Open ones first, and the most urgent of them on top.
    ordering = [F("decided_at").desc(nulls_first=True), "opened_at"]

    def message(self, escalation: Escalation) -> str:
        return excerpt(escalation.screened)

    def state(self, escalation: Escalation) -> str:
        if escalation.overdue:
            return badge("bad", "Overdue: nobody decided")
        if escalation.decision:
            return badge("abstained", escalation.get_decision_display())
        return badge("bad", "Needs a person") if escalation.needs_person else badge("warn", "Open")

    def deadline(self, escalation: Escalation) -> str:
        return ago(escalation.deadline) if escalation.overdue or not escalation.decision else ""

    def describe(self, request: HttpRequest, row: Escalation) -> dict[str, Any]:
        return {
            "escalation": row,
            "state": self.state(row),
            "plot": plot.of(zeus.messages(row)),
            "focus": row.screened,
            "decisions": Escalation.Decision.choices,
        }

    def act(self, request: HttpRequest, row: Escalation) -> str:
        require(request, "safety.decide_escalation")
        form = request.POST
        if form.get("decision") not in Escalation.Decision.values:
            raise MurphError("Choose a decision.")
        decision = Escalation.Decision(form["decision"])
        review = zeus.Review(decision, form.get("note", ""), strike="strike" in form, remember="remember" in form)
        zeus.review(row.pk, review, by=who(request))
        return "Decided. It applies to the person's next message."

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, F, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from integrations.admin.base import Menu
from integrations.admin.pages import PageForm, submit
from integrations.channels.names import Kind
from integrations.templatetags.murph import ago
from safety.admin import plot
from safety.admin.base import SafetyAdmin, badge, excerpt, name_of, place_of
from safety.escalations import case_messages, zeus
from safety.models import Escalation, Screened

Decision = Escalation.Decision
EFFECTS = {
    Decision.FALSE_ALARM: "Holds nothing further, and Murphy stops flagging messages like these.",
    Decision.CONTINUE_MONITORING: "Holds the reply to their next message for review.",
    Decision.WARN_USER: "Warns them at their next message. New harm within a day escalates sooner.",
    Decision.RETROACTIVE_BLOCK: "Refuses their next message, with no strike.",
    Decision.REACHED_OUT: "Closes the case. Murph tells them nothing.",
}


class DecisionForm(PageForm):
    permission = "safety.decide_escalation"

    def __init__(self, request: HttpRequest, escalation: Escalation, said: list[Screened]) -> None:
        super().__init__(request)
        self.escalation = escalation
        messages = [(each.pk, each.pk) for each in said]
        self.fields = {
            "decision": forms.TypedChoiceField(choices=Decision.choices, coerce=Decision),
            "note": forms.CharField(required=False, max_length=2000),
            "strike": forms.TypedMultipleChoiceField(required=False, choices=messages, coerce=int),
            "remember": forms.TypedMultipleChoiceField(required=False, choices=messages, coerce=int),
            "seen": forms.IntegerField(required=False, min_value=0, max_value=2**62),
        }

    def options(self) -> list[dict[str, str]]:
        at_risk = {Decision.FALSE_ALARM: "Nobody is at risk. Closes the case."} if self.escalation.needs_person else {}
        effects = EFFECTS | at_risk
        return [{"value": each, "label": each.label, "effect": effects[each]} for each in zeus.choices(self.escalation)]

    def save(self) -> str:
        verdict = zeus.Review(**self.cleaned_data)
        done = f"Decided. {consequence(zeus.review(self.escalation.pk, verdict, by=self.by))}"
        if verdict.remember:
            return f"{done} The precedent acts once someone approves its back-test, under Knowledge base."
        return done


def consequence(escalation: Escalation) -> str:
    """What a case's decision still means for its person."""
    if escalation.decision in zeus.FINAL:
        return "Nothing further is held for it."
    if escalation.applied_at:
        return f"It was applied {ago(escalation.applied_at)}, and is not applied again."
    if escalation.forgiven:
        return "It was dropped, and will not be applied."
    if escalation.person.banned_at:
        return "The person is banned, so it will not be applied."
    return "It applies to the person's next message to Murph."


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("open", "Open"), ("overdue", "Overdue"), ("person", "Needs a person"), ("decided", "Decided")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Escalation]) -> QuerySet[Escalation]:
        return {
            "open": queryset.filter(decision=""),
            "overdue": queryset.filter(zeus.is_overdue()),
            "person": queryset.filter(decision="", needs_person=True),
            "decided": queryset.exclude(decision=""),
        }.get(self.value() or "", queryset)


@admin.register(Escalation)
class EscalationAdmin(SafetyAdmin):
    menu = Menu("Safety", "Escalations", "gavel", 10, count=lambda: zeus.waiting().count())
    intro = (
        "Conversations that worry Murphy. If you do not decide one, Zeus does: that is the language model, if there is "
        "one, and otherwise a deadline of six hours. A case about someone at risk waits for a person."
    )
    empty_text = "When Murphy is worried by a conversation but not sure, the case waits here."
    list_display = ["message", "who", "channel", "reason", "harm", "state", "deadline"]
    list_filter = [StateFilter, "decision", "decider"]
    list_select_related = ["person", "screened"]
    search_fields = ["person__user", "screened__text"]
    search_names = [
        (Kind.PERSON, "person__workspace", "person__user"),
        (Kind.CHANNEL, "person__workspace", "screened__channel"),
    ]
    # Someone at risk first, then the other open cases, the oldest on top.
    ordering = [
        Case(When(decision="", needs_person=True, then=0), default=1).asc(),
        F("decided_at").desc(nulls_first=True),
        "opened_at",
    ]

    def message(self, escalation: Escalation) -> str:
        return excerpt(escalation.screened)

    @admin.display(description="person")
    def who(self, escalation: Escalation) -> str:
        return name_of(escalation.person)

    def channel(self, escalation: Escalation) -> str:
        return place_of(escalation.screened)

    def reason(self, escalation: Escalation) -> str:
        return Truncator(escalation.screened.reason).chars(80)

    def harm(self, escalation: Escalation) -> str:
        return f"{escalation.screened.harm_score:.2f}"

    def state(self, escalation: Escalation) -> str:
        if escalation.needs_person and not escalation.decision:
            return badge("bad", "Needs a person")
        if escalation.overdue:
            return badge("bad", "Overdue: nobody decided")
        return badge("abstained", escalation.get_decision_display()) if escalation.decision else badge("warn", "Open")

    def deadline(self, escalation: Escalation) -> str:
        waits = escalation.overdue or not escalation.decision
        return ago(escalation.deadline) if waits and not escalation.needs_person else ""

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        escalation = get_object_or_404(Escalation.objects.select_related("person", "screened"), pk=pk)
        said = case_messages.of(escalation)
        form = DecisionForm(request, escalation, said)
        may_decide = form.allowed and escalation.decider != Escalation.Decider.REVIEWER
        may_choose = may_decide and Decision.WARN_USER in zeus.choices(escalation)
        return submit(form) or self.show(
            request,
            "safety/escalation.html",
            escalation,
            escalation=escalation,
            form=form if may_decide else None,
            choosable=case_messages.own(escalation, said) if may_choose else [],
            left_out=case_messages.count_left_out(escalation, said),
            seen=max(each.pk for each in said),
            state=self.state(escalation),
            consequence=consequence(escalation),
            place=place_of(escalation.screened),
            plot=plot.of(said),
            focus=escalation.screened,
        )

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator

from integrations.admin.base import Menu, who
from integrations.admin.pages import PageForm, submit
from integrations.runtime import runtime
from safety.admin.base import SafetyAdmin, badge
from safety.knowledge import precedents
from safety.models import KnowledgeExport, Precedent
from safety.patterns import backtest

TONES: dict[str, str] = {Precedent.Status.PENDING: "warn", Precedent.Status.ACTIVE: "good"}


class PrecedentForm(PageForm):
    def __init__(self, request: HttpRequest, precedent: Precedent) -> None:
        super().__init__(request)
        self.row = precedent


class ApproveForm(PrecedentForm):
    permission, button = "safety.approve_pattern", "approve"

    def save(self) -> str:
        precedents.approve(self.row.pk, by=self.by)
        if runtime.current().config.safety.knowledge_base:
            return "Approved. It acts once Bedrock has taken it in."
        return "Approved. It acts from the next message on."


class RemoveForm(PrecedentForm):
    permission, button = "safety.delete_precedent", "remove"

    def save(self) -> str:
        precedents.remove([self.row], by=self.by)
        return "Removed. It has stopped counting."


@admin.register(Precedent)
class PrecedentAdmin(SafetyAdmin):
    menu = Menu(
        "Safety", "Knowledge base", "psychology", 50, count=lambda: Precedent.objects.filter(status="PENDING").count()
    )
    intro = (
        "Messages that a reviewer has judged. One that is like an active precedent is escalated, and one that is like "
        "a false alarm is left alone. A pending precedent does nothing until someone has read its back-test."
    )
    empty_text = "When you decide an escalation or approve a drafted pattern, you can keep its messages here."
    list_display = ["message", "state", "pattern", "added_by", "added_at"]
    list_filter = ["status"]
    search_fields = ["text"]
    actions = ["remove"]

    def overview(self, request: HttpRequest) -> HttpResponse:
        export = KnowledgeExport.objects.exclude(error="").first()
        if export and runtime.current().config.safety.knowledge_base:
            messages.error(request, f"Bedrock is behind, and Murph tries again each minute. {export.error}")
        return super().overview(request)

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        precedent = get_object_or_404(Precedent, pk=pk)
        if submit(RemoveForm(request, precedent)):
            return redirect("admin:safety_precedent_changelist")
        return submit(ApproveForm(request, precedent)) or self.show(
            request,
            "safety/precedent.html",
            precedent,
            precedent=precedent,
            state=self.state(precedent),
            test=None if precedent.status == Precedent.Status.FALSE_ALARM else backtest.run_precedent(precedent),
            days=backtest.DAYS,
        )

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(RemoveForm.permission)

    def message(self, precedent: Precedent) -> str:
        return Truncator(precedent.text).chars(100)

    def state(self, precedent: Precedent) -> str:
        return badge(TONES.get(precedent.status, "abstained"), precedent.get_status_display())

    @admin.action(description="Remove the selected precedents", permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Precedent]) -> None:
        precedents.remove(chosen, by=who(request))
        self.message_user(request, "Removed. They have stopped counting.")

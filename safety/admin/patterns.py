from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from integrations.admin.base import ListField, Menu, who
from integrations.admin.pages import require
from integrations.errors import MurphError
from safety.admin.base import CaseAdmin, badge
from safety.knowledge import precedents
from safety.models import Pattern
from safety.patterns import backtest, oracle

TONES: dict[str, str] = {Pattern.Status.PENDING: "warn", Pattern.Status.ACTIVE: "good"}


class PatternForm(forms.ModelForm[Pattern]):
    tokens = ListField(help_text="Words. A message matches when it holds most of them, in any order.")
    arc_context = ListField(required=False, help_text="Optional: one of these words must be in the person's window.")

    def clean(self) -> None:
        if self.errors:
            return
        try:
            oracle.check_new(oracle.build(**self.cleaned_data))
        except MurphError as error:
            raise forms.ValidationError(str(error)) from error


@admin.register(Pattern)
class PatternAdmin(CaseAdmin):
    menu = Menu("Safety", "Patterns", "pattern", 20, count=lambda: oracle.pending().count())
    template = "safety/pattern.html"
    empty_text = "Murphy drafts patterns from harmful messages, and you can propose your own. None acts until approved."
    form = PatternForm
    fields = ["tokens", "arc_context", "category"]
    list_display = ["words", "state", "category", "origin", "created_at"]
    list_filter = ["status", "origin"]
    search_fields = ["tokens", "category"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("safety.add_pattern")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, str | list[str]]:
        return {"category": "HARMFUL"}

    def save_model(self, request: HttpRequest, obj: Pattern, form: Any, change: bool) -> None:
        obj.pk = oracle.propose(**form.cleaned_data, origin=Pattern.Origin.AUDIT, by=who(request)).pk

    @admin.display(description="tokens")
    def words(self, pattern: Pattern) -> str:
        return ", ".join(pattern.tokens) or "(erased)"

    def state(self, pattern: Pattern) -> str:
        return badge(TONES.get(pattern.status, "abstained"), pattern.get_status_display())

    def describe(self, request: HttpRequest, row: Pattern) -> dict[str, Any]:
        return {
            "pattern": row,
            "state": self.state(row),
            "test": backtest.run(row),
            "days": backtest.DAYS,
            "source": precedents.conversation(row.source) if row.source and row.source.text else [],
        }

    def act(self, request: HttpRequest, row: Pattern) -> str:
        require(request, "safety.approve_pattern")
        by = who(request)
        match request.POST.get("do"):
            case "approve":
                if not request.user.is_superuser:
                    oracle.check_second_person(row.pk, by)
                oracle.approve(row.pk, by=by, remember="remember" in request.POST)
                return "Approved. It acts from the next message on."
            case "reject":
                oracle.reject(row.pk, by=by)
                return "Rejected. Murphy will not draft it again."
            case "deprecate":
                oracle.deprecate(row.pk, by=by)
                return "Deprecated. It has stopped acting."
        raise MurphError("Choose what to do with the pattern.")

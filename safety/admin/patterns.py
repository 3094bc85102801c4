from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from integrations.admin.base import Menu, who
from integrations.admin.fields import ListField
from integrations.admin.pages import PageForm, submit
from integrations.errors import MurphError
from integrations.text.words import fold
from safety.admin.base import SafetyAdmin, badge
from safety.measures.normalising import unleet
from safety.models import Pattern
from safety.patterns import backtest, oracle

TONES: dict[str, str] = {Pattern.Status.PENDING: "warn", Pattern.Status.ACTIVE: "good"}


class PatternForm(forms.ModelForm[Pattern]):
    tokens = ListField(label="Words", help_text="A message matches when it holds most of them, in any order.")
    arc_context = ListField(
        label="Earlier words",
        required=False,
        help_text="Optional: one of these must be in the person's last 20 messages.",
    )

    def clean(self) -> None:
        if self.errors:
            return
        try:
            oracle.check_new(oracle.build(**self.cleaned_data))
        except MurphError as error:
            raise forms.ValidationError(str(error)) from error


class ApprovalForm(PageForm):
    permission = "safety.approve_pattern"

    do = forms.ChoiceField(choices=[(verb, verb) for verb in ("approve", "reject", "deprecate")])
    remember = forms.BooleanField(required=False)

    def __init__(self, request: HttpRequest, pattern_id: int) -> None:
        super().__init__(request)
        self.pattern_id = pattern_id

    def save(self) -> str:
        if self.cleaned_data["do"] == "reject":
            oracle.reject(self.pattern_id, by=self.by)
            return "Rejected. Murphy will not draft it again."
        if self.cleaned_data["do"] == "deprecate":
            oracle.deprecate(self.pattern_id, by=self.by)
            return "Deprecated. It has stopped acting."
        remember = self.cleaned_data["remember"]
        oracle.approve(self.pattern_id, by=self.by, full_rights=self.request.user.is_superuser, remember=remember)
        done = "Approved. It acts from the next message on."
        return f"{done} Its precedent waits for a back-test of its own, under Knowledge base." if remember else done


@admin.register(Pattern)
class PatternAdmin(SafetyAdmin):
    menu = Menu("Safety", "Patterns", "pattern", 20, count=lambda: oracle.pending().count())
    intro = (
        "A pattern is a few words that together mark a harmful message. While it is pending it runs in shadow: its "
        "hits are counted, and change nothing."
    )
    empty_text = "Murphy drafts patterns from harmful messages, and you can propose your own. None acts until approved."
    form = PatternForm
    fields = ["tokens", "arc_context", "category"]
    list_display = ["typed", "state", "category", "origin", "created_at"]
    list_filter = ["status", "origin"]
    search_fields = ["words", "context_words", "category"]

    def get_urls(self) -> list[URLPattern]:
        return [path("add/", self.admin_site.admin_view(self.add_view), name="safety_pattern_add"), *super().get_urls()]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        # SQLite keeps JSON with its non-ASCII letters escaped, so the words are compared here.
        wanted = fold(search_term).replace(",", " ").split()
        if not wanted:
            return queryset, False

        def is_found(words: list[str], context: list[str], category: str) -> bool:
            said = fold(" ".join([*words, *context, category]))
            # A pattern from 0.1.0 has only its normalised words: `se` for `S3`.
            return all(each in said or unleet(each) in said.split() for each in wanted)

        rows = queryset.values_list("pk", "words", "context_words", "category")
        return queryset.filter(
            pk__in=[pk for pk, words, context, kind in rows if is_found(words, context, kind)]
        ), False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("safety.add_pattern")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, str | list[str]]:
        return {"category": "HARMFUL"}

    def save_model(self, request: HttpRequest, obj: Pattern, form: Any, change: bool) -> None:
        obj.pk = oracle.propose(**form.cleaned_data, origin=Pattern.Origin.AUDIT, by=who(request)).pk

    @admin.display(description="words")
    def typed(self, pattern: Pattern) -> str:
        return ", ".join(pattern.words) or "(erased)"

    def state(self, pattern: Pattern) -> str:
        return badge(TONES.get(pattern.status, "abstained"), pattern.get_status_display())

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        pattern = get_object_or_404(Pattern, pk=pk)
        return submit(ApprovalForm(request, pk)) or self.show(
            request,
            "safety/pattern.html",
            pattern,
            pattern=pattern,
            state=self.state(pattern),
            test=backtest.run(pattern),
            days=backtest.DAYS,
            precedents=oracle.precedents_of(pattern),
        )

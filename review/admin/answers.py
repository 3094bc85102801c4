"""Saved answers: their list, and the form that writes or changes one."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from unfold.widgets import UnfoldBooleanSwitchWidget

from coverage.gathering.gathering import THREAD
from coverage.models import Channel, Reach
from integrations.admin.base import AuditedAdmin, Menu, who
from integrations.admin.lists import RowsAdmin
from integrations.admin.pages import as_id, reporting
from integrations.channels.base import DIRECT
from integrations.errors import MurphError
from review.admin import replacing
from review.learning import answers, gaps, staleness
from review.learning.superseding import Basis
from review.models import Gap, SavedAnswer
from review.queue import answering
from review.replies import sendable


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=UnfoldBooleanSwitchWidget)


class AnswerForm(forms.ModelForm[SavedAnswer]):
    still_true = _switch("It is still true", "Puts it back in use. So does changing its text.")
    drop_limits = _switch("Lift the limits of these sources", "It is then used even where they may not be.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        fields: dict[str, Any] = self.fields
        if "channel" not in fields:  # Someone who may only look.
            return
        fields["owner"].queryset = User.objects.filter(Q(is_active=True) | Q(pk=self.instance.owner_id))
        fields["channel"].queryset = Channel.objects.exclude(key__startswith=DIRECT).order_by(
            "workspace", "name", "key"
        )
        fields["channel"].label_from_instance = Channel.with_workspace

    def clean_text(self) -> str:
        try:
            return sendable(self.cleaned_data["text"])
        except MurphError as error:
            raise forms.ValidationError(str(error)) from error


@admin.register(SavedAnswer)
class AnswerAdmin(RowsAdmin, AuditedAdmin):
    menu = Menu("Learning", "Saved answers", "verified", 20, lambda: SavedAnswer.objects.exclude(unchecked=[]).count())
    intro = "Answers that a person has checked. Murph quotes them as it does a source, until they expire or go stale."
    row_template = "review/answer_row.html"
    empty_text = "Tick \u201cSave for the next asker\u201d as you approve or amend a reply, or write one here."
    form = AnswerForm
    readonly_fields = ["why_stale", "replaces", "limited_by"]
    change_form_template = "review/answer_form.html"
    list_select_related = ["owner", "channel"]
    list_filter = ["audience"]
    search_fields = ["question", "text"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.proposal)
        return [path("proposal/", view, name="review_savedanswer_proposal"), *super().get_urls()]

    def proposal(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return replacing.proposal(request, _basis(request, as_id(request.GET.get("answer"))))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        answer = options["obj"]
        if not answer or self.has_change_permission(request, answer):
            context["replacing"] = _replacing(request, answer)
        return super().render_change_form(request, context, *args, **options)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if answer := super().get_object(request, object_id, from_field):
            with suppress(MurphError):
                staleness.recheck(answer)
        return answer

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        """What the answer inherited, where it has any, is followed by the switch that undoes it."""
        may_change = self.has_change_permission(request, obj)

        def section(inherited: str, switch: str, applies: object) -> list[str]:
            return ([inherited, switch] if may_change else [inherited]) if applies else []

        said = [*section("why_stale", "still_true", obj and obj.stale), "question", "text"]
        said += ["replaces"] if obj and obj.corrects and not may_change else []
        used = [
            *("audience", "channel", "all_workspaces"),
            *section("limited_by", "drop_limits", obj and self.limited_by(obj)),
            *("owner", "expires_at"),
        ]
        return [(None, {"fields": said}), (None, {"fields": used})]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **options)
        if field and db_field.name in ("question", "text"):
            field.widget.attrs["rows"] = 2 if db_field.name == "question" else 6
        return field

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial: dict[str, Any] = {"owner": request.user.pk}
        if gap := _gap(request):
            channel = gap.latest.thread.channel
            audience = answers.reach_from(channel)
            initial |= {"question": gap.latest.question, "channel": channel.pk, "audience": audience}
        return initial

    def save_model(self, request: HttpRequest, obj: SavedAnswer, form: Any, change: bool) -> None:
        boxes = _replacing(request, obj)
        boxes.basis.settle(obj, boxes.choice)
        if gap := None if change else _gap(request):
            obj.channel = obj.channel or gap.latest.thread.channel
            if draft := gaps.last_rejected(gap):
                answers.tie_to_rejected(obj, draft)
        if not change or "channel" in form.changed_data:
            obj.internal = not answers.has_outsiders(obj.channel)
        if obj.stale and {"still_true", "text"}.intersection(form.changed_data):
            with reporting(request):
                staleness.confirm(obj)
        if "drop_limits" in form.changed_data:
            obj.drawn_from = []
        answers.save(obj, by=who(request))
        if gap:
            answering.fill_gap(gap.pk, obj, by=who(request))

    def row(self, item: SavedAnswer) -> dict[str, Any]:
        return {"item": item, "used_in": self.used_in(item)}

    def used_in(self, answer: SavedAnswer) -> str:
        if answer.audience == Reach.CHANNEL:
            return str(answer.channel)
        channels = "All channels" if answer.audience == Reach.PUBLIC else "Internal channels"
        if answer.channel and not answer.all_workspaces:
            return f"{channels} of the workspace of {answer.channel}"
        return f"{channels} of every workspace"

    @admin.display(description="stale")
    def why_stale(self, answer: SavedAnswer) -> str:
        return f"Murph does not use this answer. {answer.stale}"

    def replaces(self, answer: SavedAnswer) -> str:
        corrected = ((each["quote"], each["source"], each["document"]) for each in answer.corrects)
        return format_html_join("", "<p>\u201c{}\u201d ({}, {})</p>", corrected)

    @admin.display(description="only where these may be used")
    def limited_by(self, answer: SavedAnswer) -> str:
        return ", ".join(dict.fromkeys(source for source, _ in answer.drawn_from if source != THREAD))


def _replacing(request: HttpRequest, answer: SavedAnswer | None) -> replacing.ReplacingForm:
    pk = (answer and answer.pk) or 0
    url = reverse("admin:review_savedanswer_proposal", query={"answer": pk, "gap": request.GET.get("gap", "")})
    basis = _basis(request, pk)
    return replacing.ReplacingForm(request, basis, url, initial={"others_true": pk and not basis.unchecked})


def _basis(request: HttpRequest, pk: int) -> Basis:
    """Of the answer as it is stored, or else of the last draft that was rejected in its gap."""
    if stored := SavedAnswer.objects.filter(pk=pk).first():
        return Basis.of(stored)
    draft = (gap := _gap(request)) and gaps.last_rejected(gap)
    return answers.basis_of(draft) if draft else Basis()


def _gap(request: HttpRequest) -> Gap | None:
    return gaps.most_asked().filter(pk=as_id(request.GET.get("gap"))).first()

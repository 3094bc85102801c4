from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import Truncator

from integrations.admin.base import AuditedAdmin, Menu, who
from integrations.admin.pages import as_id
from integrations.errors import MurphError
from review.learning import answers, gaps
from review.models import SavedAnswer
from review.replies import sendable


class AnswerForm(forms.ModelForm[SavedAnswer]):
    def clean_text(self) -> str:
        try:
            return sendable(self.cleaned_data["text"])
        except MurphError as error:
            raise forms.ValidationError(str(error)) from error


@admin.register(SavedAnswer)
class AnswerAdmin(AuditedAdmin):
    menu = Menu("Learn", "Saved answers", "verified", 20)
    empty_text = "Tick \u201cSave for the next asker\u201d as you approve or amend a reply, or write one here."
    form = AnswerForm
    fields = ["question", "text", "owner", "audience", "channel", "expires_at", "outranks"]
    readonly_fields = ["outranks"]
    list_display = ["asked", "answer", "read_in", "owner", "in_force_until"]
    list_select_related = ["owner", "channel"]
    list_filter = ["audience"]
    list_per_page = 30
    search_fields = ["question", "text"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **options)
        if field and db_field.name in ("question", "text"):
            field.widget.attrs["rows"] = 2 if db_field.name == "question" else 6
        return field

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial: dict[str, Any] = {"owner": request.user.pk}
        if gap := gaps.most_asked().filter(pk=as_id(request.GET.get("gap"))).first():
            channel = gap.latest.thread.channel
            audience = answers.reach_from(channel)
            initial |= {"question": gap.latest.message.text, "channel": channel.pk, "audience": audience}
        return initial

    def save_model(self, request: HttpRequest, obj: SavedAnswer, form: Any, change: bool) -> None:
        if not change or "channel" in form.changed_data:
            obj.internal = not answers.has_outsiders(obj.channel)
        answers.save(obj, by=who(request))
        if not change:
            gaps.close(as_id(request.GET.get("gap")), by=who(request))

    @admin.display(description="question")
    def asked(self, answer: SavedAnswer) -> str:
        return Truncator(answer.question).chars(60)

    def answer(self, answer: SavedAnswer) -> str:
        return Truncator(answer.text).chars(60)

    @admin.display(description="audience")
    def read_in(self, answer: SavedAnswer) -> str:
        return str(answer.channel) if answer.audience == SavedAnswer.Reach.CHANNEL else answer.get_audience_display()

    @admin.display(description="expires", ordering="expires_at")
    def in_force_until(self, answer: SavedAnswer) -> str:
        return "Expired" if answer.expired else f"{answer.expires_at:%d %b %Y}"

    def outranks(self, answer: SavedAnswer) -> str:
        corrected = [f"{each['source']}, {each['document']}: \u201c{each['quote']}\u201d" for each in answer.corrects]
        return "\n".join(corrected) or "No passage in particular. It is still preferred to documents."

"""The tick boxes with which a reviewer says which sentences of a source a saved answer replaces."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.html import format_html

from coverage.models import Action
from integrations.documents.markup import plain
from review.learning import answers
from review.learning.superseding import NO_CHOICE, Basis, Choice, Statement
from review.replies import MAX_REPLY_CHARACTERS, tidied


class ReplacingForm(forms.Form):
    replaces = forms.MultipleChoiceField(
        label="Tick each sentence that is no longer true",
        help_text="Murph leaves the ticked ones out. Its own guess is only a start.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    others_true = forms.BooleanField(
        label="The others are still true",
        help_text="Until someone says so, a draft that quotes them waits for review.",
        required=False,
    )
    # The script ticks it once a person has touched a box. Until then the ticks are only Murph's guess.
    chosen = forms.BooleanField(required=False, widget=forms.CheckboxInput({"hidden": True}))
    opened = forms.MultipleChoiceField(required=False, widget=forms.MultipleHiddenInput)

    def __init__(self, request: HttpRequest, basis: Basis, proposals_url: str, **options: Any) -> None:
        super().__init__(request.POST if "chosen" in request.POST else None, **options)
        self.basis, self.proposals_url = basis, proposals_url
        several = len({(each.source, each.document) for each in basis.sentences}) > 1
        fields: dict[str, Any] = self.fields
        fields["replaces"].choices = [(each.key, _label(each, several)) for each in basis.sentences]
        fields["replaces"].initial = fields["opened"].initial = [each.key for each in basis.replaced]

    @property
    def documents(self) -> str:
        return ", ".join(dict.fromkeys(_where(each) for each in self.basis.sentences))

    @property
    def choice(self) -> Choice:
        """A box that was left as the page opened keeps what a colleague has since made of it."""
        if not self.is_bound:
            return NO_CHOICE
        ticked, opened = set(self["replaces"].data), set(self["opened"].data)
        replaced = ({each.key for each in self.basis.replaced} | (ticked - opened)) - (opened - ticked)
        others = False if self["others_true"].data else None
        return {each.key: each.key in replaced or others for each in self.basis.sentences}


def for_reply(request: HttpRequest, action: Action | None, *, within: str = "") -> ReplacingForm:
    """`within` is the id of the page's form, if the boxes stand outside it."""
    if not action:
        return ReplacingForm(request, Basis(), "")
    url = reverse("admin:review_proposal", args=[action.pk])
    form = ReplacingForm(request, answers.basis_of(action), url, auto_id=f"%s-{action.pk}")
    for field in form.fields.values() if within else ():
        field.widget.attrs["form"] = within
    form.fields["others_true"].widget.attrs["data-key"] = "t"
    return form


def proposal(request: HttpRequest, basis: Basis) -> HttpResponse:
    text = answers.without_framing(tidied(request.POST.get("text", ""))[:MAX_REPLY_CHARACTERS])
    return JsonResponse({"replaces": [each.key for each in basis.proposal(text)]})


def _label(sentence: Statement, with_document: bool) -> str:
    text = plain(sentence.quote) or sentence.quote
    text = text.strip("| ").replace(" | ", " \u00b7 ") if text.startswith("|") else text
    return format_html('{} <span class="m-dim">{}</span>', text, _where(sentence)) if with_document else text


def _where(sentence: Statement) -> str:
    return f"saved answer {sentence.document}" if sentence.source == answers.SOURCE else sentence.document

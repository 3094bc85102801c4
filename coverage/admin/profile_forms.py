import textwrap
from typing import Any

from django import forms
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminFileFieldWidget,
    UnfoldAdminTextareaWidget,
)

from coverage.admin.scope import as_form_error
from coverage.drafting.error_rate import auto_send_notice
from coverage.models import ActionKind, Profile
from coverage.policy import library
from coverage.policy.intents import Intent
from coverage.policy.terms import Effect, ProfileFile
from coverage.policy.topics import BUILT_IN
from integrations.admin.fields import ListField
from integrations.admin.names import ChannelField, WorkspaceField
from integrations.channels.base import MAX_MESSAGE_CHARACTERS
from integrations.errors import MurphError
from integrations.host.files import parse_yaml, validate

TOPICS = f"Separate with commas. Built in: {', '.join(BUILT_IN)}. Anything else is a phrase to look for."
RULES = (
    f"A YAML list. Conditions: channels, intents ({', '.join(Intent)}), actions, topics and below_confidence. "
    f"Where all of a rule's hold, 'then' applies: {', '.join(Effect)}."
)
SAMPLE_RULE = "- channels: [customers]\n  intents: [status, decision]\n  then: review"


class RulesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return (textwrap.dedent(library.as_yaml(value)) if value else "") if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        with as_form_error():
            rules = parse_yaml(super().clean(value), "Rules")
            return validate(ProfileFile, {"rules": rules}, "The profile").fields()["rules"]


class ProfileForm(forms.ModelForm[Profile]):
    blocked_topics = ListField(required=False, help_text=f"Murph abstains on these. {TOPICS}")
    queued_topics = ListField(required=False, help_text="A person reviews replies on these.")
    blocked_actions = forms.MultipleChoiceField(
        required=False,
        choices=[choice for choice in ActionKind.choices if choice[0] != ActionKind.ABSTAIN],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Murph abstains rather than do these.",
    )
    rules = RulesField(
        required=False,
        strip=False,
        max_length=library.MAX_CHARACTERS,
        widget=UnfoldAdminTextareaWidget({"placeholder": SAMPLE_RULE, "class": "font-mono", "rows": 8}),
        help_text=RULES,
    )

    class Meta:
        widgets = {name: UnfoldAdminTextareaWidget({"rows": rows}) for name, rows in (("description", 2), ("notes", 4))}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if "mode" in self.fields:
            self.fields["mode"].help_text = auto_send_notice()

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            with as_form_error():
                self.terms = validate(ProfileFile, self.cleaned_data, "The profile")


class ImportForm(forms.Form):
    file = forms.FileField(required=False, widget=UnfoldAdminFileFieldWidget({"accept": ".yaml,.yml"}))
    text = forms.CharField(required=False, strip=False)
    name = forms.SlugField(required=False, max_length=64)

    def clean(self) -> None:
        if self.errors:
            return
        file, text = self.cleaned_data["file"], self.cleaned_data["text"]
        with as_form_error():
            if bool(file) == bool(text.strip()):
                raise MurphError("Choose a file or paste the YAML, one of the two.")
            try:
                text = file.read(4 * library.MAX_CHARACTERS + 4).decode("utf-8-sig") if file else text
            except UnicodeError as error:
                raise MurphError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from error
            self.terms = library.parse(text, file.name if file else "The profile")
            self.cleaned_data["name"] = self.cleaned_data["name"] or self.terms.name
            if not self.cleaned_data["name"]:
                raise MurphError("Give the profile a name.")


class PreviewForm(forms.Form):
    message = forms.CharField(max_length=MAX_MESSAGE_CHARACTERS)
    workspace = WorkspaceField(required=False, empty_value="web", max_length=200, initial="web")
    channel = ChannelField(required=False, max_length=200)
    external = forms.BooleanField(required=False)

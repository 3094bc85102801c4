"""What the forms of sessions and schedules share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from coverage.drafting.error_rate import auto_send_notice
from coverage.models.chat import KEY_LENGTH
from coverage.models.sessions import Scope
from coverage.policy import profiles
from coverage.sessions import reviewers, sessions
from integrations.admin.names import ChannelsField, PersonField, WorkspaceField
from integrations.channels import names
from integrations.errors import MurphError
from integrations.runtime import runtime

WHERE = ("Where", {"fields": ["workspace", "channels"]})
HANDOVER = ("Handover", {"fields": ["handover", "handover_public"]})
WHO = ("Who", {"fields": ["away", "away_actor", "urgent_contact", "rota", "reviewers"]})
WAYS_IN = ("Without a mention of Murph", {"fields": ["answers_for_away", "unanswered_minutes"]})
HOW = ("Policy", {"fields": ["profile", "mode"]})


class ScopeForm(forms.ModelForm[Any]):
    workspace = WorkspaceField(max_length=KEY_LENGTH, help_text="Pick it by name. The built-in channel is web.")
    channels = ChannelsField(required=False, help_text="By name, with commas between. Empty: the watched ones.")
    away_actor = PersonField(
        max_length=KEY_LENGTH, required=False, label="Their chat account", help_text="Their name in chat."
    )
    urgent_contact = PersonField(
        max_length=KEY_LENGTH, required=False, help_text="Someone who can be reached, by their name in chat."
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        offer_reviewers(self)
        if "profile" in self.fields:
            profiles.follow_plugins()
            self.fields["workspace"].initial = next(iter(runtime.current().config.watch), None)
            self.fields[
                "profile"
            ].help_text = (
                f"Empty: the configured one, now {runtime.current().config.policy.profile}. {auto_send_notice()}"
            )

    def scope_fields(self) -> dict[str, Any]:
        return {field.name: self.cleaned_data[field.name] for field in Scope._meta.fields}


def offer_reviewers(form: forms.BaseForm) -> None:
    if isinstance(field := form.fields.get("reviewers"), forms.ModelMultipleChoiceField):
        field.widget, field.help_text = (
            UnfoldAdminCheckboxSelectMultipleWidget(),
            "Those who get its review cards, where these go by direct message.",
        )
        field.queryset = reviewers.eligible()


@contextmanager
def as_form_error() -> Iterator[None]:
    try:
        yield
    except MurphError as error:
        raise forms.ValidationError(str(error).splitlines()) from error


def channel_list(scope: Scope) -> str:
    shown = (names.channel(scope.workspace, key) for key in sessions.channels_of(scope))
    return ", ".join(shown) or "None: choose some in set-up"

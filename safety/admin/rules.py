from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.admin.fields import ListField
from integrations.admin.merging import MergesEdits
from integrations.admin.pages import PageAdmin, PageForm, submit
from integrations.text.words import storable
from safety import versions
from safety.admin.base import ReasonField
from safety.escalations import contacts
from safety.models import Rules, Version
from safety.models.rules import CARE, THRESHOLDS, WEIGHTS, WORD_LISTS
from safety.people import notices

RECENT_VERSIONS = 8
SECTIONS = (
    ("Words", "", WORD_LISTS),
    ("Someone who may hurt themselves", "", CARE),
    ("Thresholds", "The arc score says how far a person's last 20 messages have moved towards harm.", THRESHOLDS),
    (
        "Arc weights, which add up to 1",
        "Drift is the change of subject, and velocity the rise in harm. Density and similarity count patterns' words.",
        WEIGHTS,
    ),
)


class LinesField(ListField):
    """A list of phrases, one to a line."""

    separator = "\n"

    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, help_text=help_text, widget=forms.Textarea({"rows": 4}))

    def items(self, text: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, storable(text).splitlines()))))


def _contacts() -> list[tuple[str, str]]:
    return [("", "Everyone who decides escalations"), *((user.username, user.username) for user in contacts.deciders())]


class RulesForm(MergesEdits, PageForm):
    permission, button = "safety.change_rules", "save"

    denied_words = LinesField("One word or phrase to a line. A message that holds one is blocked, without a strike.")
    watched_words = LinesField("One to a line. The reply to a message that holds one is held for review.")
    helpline = forms.CharField(
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 4, "placeholder": notices.HELPLINE}),
        help_text="Where they can get help now. It goes into the supportive notice.",
    )
    crisis_contact = forms.ChoiceField(
        label="Person to alert",
        required=False,
        choices=_contacts,
        help_text="They are told at once, in chat or else by email. If both fail, everyone who decides escalations is.",
    )

    def __init__(self, request: HttpRequest, rules: Rules) -> None:
        super().__init__(request, initial=vars(rules))
        for column in Rules._meta.fields:
            if column.name in (*THRESHOLDS, *WEIGHTS):
                label, hint = capfirst(column.verbose_name), column.help_text
                self.fields[column.name] = forms.FloatField(label=label, help_text=hint, validators=column.validators)
        for field in self.fields.values():
            field.widget.attrs["class"] = "m-input"
            field.disabled = not self.allowed

    def sections(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        return [(title, intro, [self[name] for name in names]) for title, intro, names in SECTIONS]

    def save(self) -> str:
        versions.tune({name: self.cleaned_data[name] for name in self.changed_data}, by=self.by)
        return f"Saved. {_in_force()}"


class LogicForm(PageForm):
    permission, button = "safety.approve_version", "approve"

    reason = ReasonField()

    def save(self) -> str:
        versions.approve_logic(self.cleaned_data["reason"], by=self.by)
        return _in_force()


def _in_force() -> str:
    return f"Murphy {versions.label(versions.latest())} is in force."


@admin.register(Rules)
class RulesAdmin(PageAdmin):
    menu = Menu("Safety", "Rules", "tune", 60, count=lambda: int(versions.has_unapproved_logic()))

    def overview(self, request: HttpRequest) -> HttpResponse:
        form = RulesForm(request, versions.install())
        return submit(form, LogicForm(request)) or self.page(
            request,
            "safety/rules.html",
            form=form,
            new_logic=versions.LOGIC_SUMMARY if versions.has_unapproved_logic() else "",
            history=Version.objects.all()[:RECENT_VERSIONS],
        )


@admin.register(Version)
class VersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "change", "description", "approved_by", "at"]
    list_filter = ["change"]

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from integrations.admin.base import ListField, Menu, ReadOnlyAdmin, who
from integrations.admin.pages import PageAdmin, reporting, require
from integrations.errors import Conflict, MurphError
from integrations.text.words import storable
from safety import versions
from safety.models import Rules, Version
from safety.models.rules import THRESHOLDS, WEIGHTS, WORD_LISTS

RECENT_VERSIONS = 8


class LinesField(ListField):
    """A list of phrases, one to a line or with commas between."""

    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, help_text=help_text, widget=forms.Textarea({"rows": 4}))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return list(dict.fromkeys(super().to_python(storable(value or "").replace("\n", ","))))


class RulesForm(forms.Form):
    denied_words = LinesField("A message with one of these words or phrases is blocked, without a strike.")
    watched_words = LinesField("The reply to a message with one of these is held for review.")

    def __init__(self, request: HttpRequest, rules: Rules) -> None:
        super().__init__(request.POST if "save" in request.POST else None, initial=vars(rules), label_suffix="")
        numbers = forms.fields_for_model(Rules, [*THRESHOLDS, *WEIGHTS])
        for name, field in numbers.items():
            self.fields[name] = forms.FloatField(min_value=0, max_value=1, label=field.label, help_text=field.help_text)
        for field in self.fields.values():
            field.widget.attrs["class"] = "m-input"
            field.disabled = not request.user.has_perm("safety.change_rules")

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        groups = {"Words": WORD_LISTS, "Thresholds": THRESHOLDS, "Arc weights, which add up to 1": WEIGHTS}
        return [(title, [self[name] for name in names]) for title, names in groups.items()]


@admin.register(Rules)
class RulesAdmin(PageAdmin):
    menu = Menu("Safety", "Rules", "tune", 60)

    def overview(self, request: HttpRequest) -> HttpResponse:
        form = RulesForm(request, versions.install())
        if request.method == "POST":
            with reporting(request):
                self._act(request, form)
                messages.success(request, f"Murphy {versions.label(versions.latest())} is in force.")
                return redirect(request.path)
        latest = versions.latest()
        return self.page(
            request,
            "safety/rules.html",
            form=form,
            latest=latest,
            new_logic=versions.LOGIC_SUMMARY if versions.awaits_approval(latest) else "",
            history=Version.objects.all()[:RECENT_VERSIONS],
        )

    def _act(self, request: HttpRequest, form: RulesForm) -> None:
        if "approve" in request.POST:
            require(request, "safety.approve_version")
            versions.approve_logic(request.POST.get("reason", ""), by=who(request))
            return
        require(request, "safety.change_rules")
        if not form.is_valid():
            raise MurphError("Nothing was saved. Mend the marked fields.")
        if request.POST.get("seen") != str(versions.latest()):
            raise Conflict("Murphy changed while you were editing: see the versions. Save again to use your values.")
        versions.tune(form.cleaned_data, by=who(request))


@admin.register(Version)
class VersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "change", "description", "approved_by", "at"]
    list_filter = ["change"]

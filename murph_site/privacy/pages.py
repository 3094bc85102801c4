from dataclasses import asdict

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from coverage.models.chat import KEY_LENGTH
from integrations.admin.base import who
from integrations.admin.names import PersonField, WorkspaceField
from integrations.errors import NotFound
from integrations.runtime import runtime
from murph_site.privacy import erasure
from murph_site.setup.forms import StepForm

PERMISSION = "murph_site.erase_messages"


class ErasureForm(StepForm):
    workspace = WorkspaceField(
        max_length=KEY_LENGTH, help_text="By name. For those whom a program had screened, write token:NAME."
    )
    actor = PersonField(max_length=KEY_LENGTH, label="Person", help_text="Their name, as a run's page shows it.")
    sure = forms.BooleanField(label="I understand that this cannot be undone")

    def save(self, by: str) -> str:
        counts = asdict(erasure.erase(self.cleaned_data["workspace"], self.cleaned_data["actor"], by=by))
        rest = f" {erasure.STILL_ON_DISK}" if counts.pop("still_on_disk") else ""
        found = ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items() if count)
        return (
            f"Erased. {found.capitalize()}.{rest}" if found else "Murph holds nothing from that person. Check the name."
        )


@permission_required(PERMISSION, raise_exception=True)
def erase(request: HttpRequest) -> HttpResponse:
    form = ErasureForm(request.POST or None)
    if form.is_valid():
        try:
            messages.success(request, form.save(who(request)))
            return redirect("erase")
        except NotFound as error:
            form.add_error("workspace", str(error))
    context = {"title": "Erase a person's messages", "form": form, "limits": runtime.current().config.retention}
    return render(request, "privacy/erase.html", admin.site.each_context(request) | context)


urlpatterns = [path("", admin.site.admin_view(erase), name="erase")]

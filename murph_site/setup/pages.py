from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from integrations.admin.base import who
from integrations.channels.checkup import WorkspaceReport
from integrations.errors import MurphError
from integrations.runtime import runtime
from integrations.text.secrets import mask
from murph_site.doctor.examination import examine
from murph_site.setup import channels, forms, progress, sources

PERMISSION = "murph_site.change_setup"
# These have several forms, so saving one stays on the page.
REPEATED = ("channels", "sources")

Makers = dict[str, Callable[..., forms.StepForm]]


def overview(request: HttpRequest) -> HttpResponse:
    findings = list(examine()) if request.method == "POST" else None
    return _page(request, "overview", findings=findings, steps=progress.tested_steps())


@sensitive_post_parameters()
def step(request: HttpRequest, name: str) -> HttpResponse:
    names = [each.name for each in progress.steps()]
    if name not in names:
        raise Http404
    following = dict(pairwise(names)).get(name)
    try:
        shown = {key: _form(request, key, make) for key, make in _makers(request, name).items()}
    except MurphError as error:
        messages.error(request, str(error))
        return redirect("setup")
    if any(form.is_valid() and _save(request, form) for form in shown.values()):
        if name in REPEATED:
            return redirect(request.get_full_path())
        return redirect("setup-step", following) if following else redirect("setup")
    return _page(request, "step", name=name, forms=shown, following=following, **_source_choices(request, name))


@require_POST
def remove_source(request: HttpRequest) -> HttpResponse:
    try:
        sources.remove(name := request.POST.get("name", ""), by=who(request))
        messages.success(request, f"{name} is removed, with its index. Its own documents are untouched.")
    except MurphError as error:
        messages.error(request, str(error))
    return redirect("setup-step", "sources")


def _makers(request: HttpRequest, name: str) -> Makers:
    if name == "sources":
        return {name: partial(forms.SourceForm, kind=_kind(request))}
    if name != "channels":
        return {name: {"model": forms.ModelForm, "schedule": forms.CoverageForm, "policy": forms.PolicyForm}[name]}
    makers: Makers = {each.key: partial(forms.WatchForm, workspace=each) for each in _workspaces(request)}
    return makers | {"slack": forms.SlackForm, "discord": forms.DiscordForm}


def _workspaces(request: HttpRequest) -> list[WorkspaceReport]:
    diagnosis = channels.workspaces()
    for problem in diagnosis.problems if request.method == "GET" else ():
        messages.error(request, problem)
    return diagnosis.workspaces


def _form(request: HttpRequest, key: str, make: Callable[..., forms.StepForm]) -> forms.StepForm:
    return make(request.POST if request.POST.get("form") == key else None, auto_id=f"{key}-%s")


def _save(request: HttpRequest, form: forms.StepForm) -> bool:
    try:
        said = form.save(who(request))
    except MurphError as error:
        form.add_error(None, mask(str(error)))
        return False
    (messages.warning if form.warnings else messages.success)(request, said)
    for warning in form.warnings:
        messages.error(request, warning)
    return True


def _kind(request: HttpRequest) -> str:
    return request.GET.get("kind", "folder")


def _source_choices(request: HttpRequest, name: str) -> dict[str, Any]:
    if name != "sources":
        return {}
    # An MCP server is a program or an address, which only the host may name.
    kinds = [kind for kind in sources.kinds() if kind != "mcp"]
    return {"kinds": kinds, "kind": _kind(request), "sources": list(runtime.current().config.sources.items())}


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    shared = {"title": "Guided set-up", "steps": progress.steps(), "problem": runtime.problem()}
    return render(request, f"setup/{template}.html", admin.site.each_context(request) | shared | context)


def _guarded(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return admin.site.admin_view(permission_required(PERMISSION, raise_exception=True)(view))


urlpatterns = [
    path("", _guarded(overview), name="setup"),
    path("sources/remove/", _guarded(remove_source), name="setup-remove-source"),
    path("<slug:name>/", _guarded(step), name="setup-step"),
]

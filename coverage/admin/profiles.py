from difflib import unified_diff
from itertools import zip_longest
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.http import content_disposition_header

from coverage.admin.profile_forms import ImportForm, PreviewForm, ProfileForm
from coverage.drafting.error_rate import auto_send_notice
from coverage.evaluation.preview import preview
from coverage.models import Profile, ProfileVersion
from coverage.policy import library, profiles
from integrations.admin.base import Menu, who
from integrations.admin.pages import WithPages, as_id, reporting
from integrations.errors import MurphError


@admin.register(Profile)
class ProfileAdmin(WithPages):
    menu = Menu("Policy", "Policy profiles", "policy", 20)
    form = ProfileForm
    list_display = ["name", "mode", "description"]
    actions = None
    list_before_template = "coverage/profile_links.html"
    change_form_before_template = "coverage/profile_links.html"
    fieldsets = [
        (None, {"fields": ["name", "description", "mode", "confidence_floor", "holding_note", "notes"]}),
        ("Limits", {"fields": ["blocked_topics", "queued_topics", "blocked_actions", "rules"]}),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        profiles.follow_plugins()
        return super().changelist_view(request, extra_context)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """The configuration refers to a profile by its name."""
        return ["name"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and library.must_stay(obj)) and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Profile, form: Any, change: bool) -> None:
        obj.pk = library.store(obj.name, form.terms, by=who(request)).pk

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if not (original := Profile.objects.filter(pk=as_id(request.GET.get("copy"))).first()):
            return {}
        return library.terms_of(original).fields() | {"name": f"{original.name[:59]}-copy"}

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its versions go with it, and need no permission of their own."""
        return [*map(str, objs)], {"profiles": len(objs)}, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        profile = self._viewed(request, as_id(object_id))
        with reporting(request):
            library.check_deletable(profile)
            return super().delete_view(request, object_id, extra_context)
        return redirect("admin:coverage_profile_change", profile.pk)

    def delete_model(self, request: HttpRequest, obj: Profile) -> None:
        library.delete(obj, by=who(request))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("import/", self.import_view, "coverage_profile_import"),
            self.route("<str:pk>/export/", self.export_view, "coverage_profile_export"),
            self.route("<str:pk>/preview/", self.preview_view, "coverage_profile_preview"),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) and self.has_change_permission(request)):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            profile = library.store(form.cleaned_data["name"], form.terms, by=who(request))
            self.message_user(request, f"Imported {profile}.")
            return redirect("admin:coverage_profile_change", profile.pk)
        return self._page(request, "import", "Import a profile", form=form, notice=auto_send_notice())

    def export_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        profile = self._viewed(request, pk)
        headers = {"Content-Disposition": content_disposition_header(True, f"{profile.name}.yaml")}
        return HttpResponse(library.export(profile), "application/yaml; charset=utf-8", headers=headers)

    def preview_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        """It reads sources and may pay for a model, so it is for those who may edit the profile."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        profile, found = self._viewed(request, pk), None
        form = PreviewForm(request.POST or None)
        try:
            found = preview(profile, **form.cleaned_data) if form.is_valid() else None
        except MurphError as error:
            form.add_error(None, str(error))
        return self._page(
            request, "preview", f"Try a message under {profile}", original=profile, form=form, found=found
        )

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        profile = self._viewed(request, as_id(object_id))
        if request.method == "POST":
            if not self.has_change_permission(request):
                raise PermissionDenied
            version = get_object_or_404(profile.versions, pk=as_id(request.POST.get("version")))
            library.restore(version, by=who(request))
            self.message_user(request, f"{profile} is restored.")
            return redirect("admin:coverage_profile_history", profile.pk)
        versions = list(profile.versions.all())
        changes = [(new, _difference(old, new)) for new, old in zip_longest(versions, versions[1:])]
        context = {"original": profile, "changes": changes, "notice": auto_send_notice()}
        return self._page(request, "history", f"History of {profile}", **context)

    def _viewed(self, request: HttpRequest, pk: int) -> Profile:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return get_object_or_404(Profile, pk=pk)

    def _page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        return self.page(request, f"coverage/profile_{name}.html", title=title, opts=self.opts, **context)


def _difference(old: ProfileVersion | None, new: ProfileVersion) -> list[str]:
    before, after = (library.as_yaml(each.terms).splitlines() if each else [] for each in (old, new))
    return [line for line in list(unified_diff(before, after, lineterm="", n=1))[2:] if not line.startswith("@@")]

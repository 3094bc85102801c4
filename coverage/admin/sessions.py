from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from coverage import sessions
from coverage.models import Session
from integrations.admin.base import ListField, Menu, ModelAdmin, who
from integrations.errors import MurphError


class SessionForm(forms.ModelForm[Session]):
    channels = ListField(required=False, help_text="Channel ids, with commas between. Empty: the watched channels.")

    def clean(self) -> None:
        if not self.errors:
            try:
                sessions.check(
                    Session(**{key: value for key, value in self.cleaned_data.items() if key != "reviewers"})
                )
            except MurphError as error:
                raise forms.ValidationError(str(error)) from error


@admin.register(Session)
class SessionAdmin(ModelAdmin):
    menu = Menu("Cover", "Sessions", "schedule", 30)
    form = SessionForm
    fields = ["workspace", "channels", "away", "reviewers", "starts_at", "ends_at", "profile", "mode"]
    list_display = ["__str__", "status", "workspace", "covers", "away", "profile", "ends_at"]
    list_select_related = ["profile"]
    list_before_template = "coverage/pause_switch.html"
    actions = ["stop"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A session is started and stopped, never rewritten: its runs were decided under it."""
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Session, form: Any, change: bool) -> None:
        sessions.start(obj, by=who(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"paused": sessions.is_paused()})

    def get_urls(self) -> list[URLPattern]:
        switch = self.admin_site.admin_view(require_POST(self.switch))
        return [path("pause/", switch, name="coverage_pause"), *super().get_urls()]

    def switch(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        (sessions.resume if "resume" in request.POST else sessions.pause)(by=who(request))
        return redirect("admin:coverage_session_changelist")

    @admin.display(description="channels")
    def covers(self, session: Session) -> str:
        return ", ".join(sessions.channels_of(session)) or "None yet: add some under watch in config.yaml"

    @admin.action(description="Stop the selected sessions", permissions=["change"])
    def stop(self, request: HttpRequest, chosen: QuerySet[Session]) -> None:
        for session in chosen:
            sessions.stop(session, by=who(request))
        self.message_user(request, "Stopped. Drafts that wait for review can still be sent.")

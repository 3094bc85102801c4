from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminTextInputWidget

from coverage.admin.scope import (
    HANDOVER,
    HOW,
    WAYS_IN,
    WHERE,
    WHO,
    ScopeForm,
    as_form_error,
    channel_list,
    offer_reviewers,
)
from coverage.models import Session
from coverage.sessions import sessions
from coverage.sessions.scheduling.times import parse_end, parse_time
from integrations.admin.base import Menu, ModelAdmin, who
from integrations.admin.names import workspace_name
from integrations.text.times import shown

CONTACTS = ["urgent_contact", "rota", "reviewers"]
FIXED: list[Any] = [
    "state",
    workspace_name,
    "covers",
    "starts",
    "ends",
    "away",
    "answers_for_away",
    "unanswered_minutes",
    "profile",
    "mode",
    "started_by",
]


class SessionForm(ScopeForm):
    start = forms.CharField(
        required=False, widget=UnfoldAdminTextInputWidget, help_text="Such as 'Friday 18:00'. Empty: now."
    )
    end = forms.CharField(widget=UnfoldAdminTextInputWidget)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        zone = timezone.get_current_timezone_name()
        self.fields["end"].help_text = f"Such as '9am tomorrow' or '2 hours'. In {zone}, unless you name a time zone."

    def clean_start(self) -> datetime:
        with as_form_error():
            return parse_time(self.cleaned_data["start"] or "now", timezone.get_current_timezone_name())

    def clean_end(self) -> datetime:
        with as_form_error():
            start = self.cleaned_data.get("start") or timezone.now()
            return parse_end(self.cleaned_data["end"], start, timezone.get_current_timezone_name())

    def clean(self) -> None:
        if not self.errors:
            self.instance.starts_at, self.instance.ends_at = self.cleaned_data["start"], self.cleaned_data["end"]
            with as_form_error():
                times = {"starts_at": self.instance.starts_at, "ends_at": self.instance.ends_at}
                sessions.check(Session(**self.scope_fields(), **times))


class OpenSessionForm(forms.ModelForm[Session]):
    urgent_contact = ScopeForm.declared_fields["urgent_contact"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        offer_reviewers(self)
        if "reviewers" in self.fields:
            self.fields["urgent_contact"].widget.workspace = self.instance.workspace


@admin.register(Session)
class SessionAdmin(ModelAdmin):
    menu = Menu("Sessions", "Sessions", "schedule", 30)
    empty_text = "Add a session to have Murph cover some channels, or a schedule to have it do so every week."
    list_select_related = ["profile"]
    list_before_template = "coverage/pause_switch.html"
    change_form_outer_before_template = "coverage/session_links.html"
    actions = ["stop"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only the note and the contacts of an open session can change: its runs were decided under the rest."""
        return (obj is None or obj.status in ("active", "upcoming")) and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any) -> Any:
        return super().get_form(request, obj, change, **options | {"form": OpenSessionForm if obj else SessionForm})

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return [HANDOVER, ("Contacts", {"fields": CONTACTS}), ("Session", {"fields": FIXED})]
        return [WHERE, ("When", {"fields": ["start", "end"]}), HANDOVER, WHO, WAYS_IN, HOW]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return FIXED if obj else []

    def save_model(self, request: HttpRequest, obj: Session, form: Any, change: bool) -> None:
        if change:
            if set(CONTACTS).intersection(form.changed_data):
                sessions.set_contacts(obj, by=who(request), reviewers=form.cleaned_data["reviewers"])
            sessions.set_handover(obj, obj.handover, by=who(request), public=obj.handover_public)
        else:
            obj.pk = sessions.start_once(obj, by=who(request)).pk
            self.message_user(request, f"Murph covers from {shown(obj.starts_at)} to {shown(obj.ends_at)}.")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"paused": sessions.is_paused()})

    def get_urls(self) -> list[URLPattern]:
        switch = self.admin_site.admin_view(require_POST(self.switch))
        stop = self.admin_site.admin_view(require_POST(self.stop_one))
        own = [
            path("pause/", switch, name="coverage_pause"),
            path("<int:pk>/stop/", stop, name="coverage_session_stop"),
        ]
        return [*own, *super().get_urls()]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        state = "state_and_stop" if self.has_change_permission(request) else "state"
        return ["__str__", state, workspace_name, "covers", "away", "profile", "starts", "ends"]

    def stop_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        self.stop(request, Session.objects.filter(pk=pk))
        return redirect("admin:coverage_session_changelist")

    def switch(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        (sessions.resume if "resume" in request.POST else sessions.pause)(by=who(request))
        return redirect("admin:index" if "from_dashboard" in request.POST else "admin:coverage_session_changelist")

    @admin.display(description="status")
    def state(self, session: Session) -> str:
        return render_to_string("coverage/session_state.html", {"session": session})

    @admin.display(description="status")
    def state_and_stop(self, session: Session) -> str:
        return render_to_string("coverage/session_state.html", {"session": session, "may_stop": True})

    @admin.display(description="channels")
    def covers(self, session: Session) -> str:
        return channel_list(session)

    @admin.display(ordering="starts_at")
    def starts(self, session: Session) -> str:
        return shown(session.starts_at)

    @admin.display(ordering="ends_at")
    def ends(self, session: Session) -> str:
        return shown(session.end)

    @admin.action(description="Stop the selected sessions", permissions=["change"])
    def stop(self, request: HttpRequest, chosen: QuerySet[Session]) -> None:
        for session in chosen:
            sessions.stop(session, by=who(request))
        self.message_user(request, "Stopped. Drafts that wait for review can still be sent.")

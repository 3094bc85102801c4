from datetime import datetime, time, timedelta, tzinfo
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils import timezone
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminTextInputWidget

from coverage.admin.networked import NetworkedAdmin
from coverage.admin.schedules import DaysField
from coverage.admin.scope import as_form_error
from coverage.models import Calendar, Teammate
from coverage.sessions.scheduling import zones
from coverage.sessions.scheduling.times import Window
from coverage.sessions.scheduling.weekly import parse_week
from coverage.teammates import choosing, hours, roster, week
from integrations.admin.base import Menu, who
from integrations.admin.fields import ListField
from integrations.admin.names import PersonField, SearchesNames, WorkspaceField
from integrations.admin.pages import WithPages
from integrations.channels import names
from integrations.runtime import runtime
from integrations.text.times import shown


class TeammateForm(forms.ModelForm[Teammate]):
    workspace = WorkspaceField()
    actor = PersonField(label="Person", help_text="Their name in chat. They need no account here.")
    hours = forms.CharField(
        label="Working hours",
        widget=UnfoldAdminTextInputWidget,
        help_text=f"Such as: {roster.EXAMPLE}. With no time zone, the one in their Slack profile, or else the team's.",
    )
    subjects = ListField(
        required=False,
        help_text="Phrases, with commas between. A sensitive question goes only to someone who has its topic here: "
        f"{', '.join((*choosing.PERSONAL, choosing.FLAGGED)).replace('_', ' ')}, or one that the profile blocks.",
    )
    days_off = DaysField(required=False, help_text="Such as: 24-26 Dec, 1 Jan")
    calendars = forms.ModelMultipleChoiceField(
        Calendar.objects.filter(kind__in=roster.TIME_OFF),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Their time off and public holidays. Add feeds under Calendars.",
    )
    calendar_names = ListField(
        label="Names in calendars",
        required=False,
        help_text="How a team's calendar or a rota names them, such as their email. Empty: as the chat does.",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if "workspace" in self.fields:
            self.fields["workspace"].initial = next(iter([*runtime.current().config.watch, *week.workspaces()]), None)

    def clean(self) -> None:
        if not self.errors:
            with as_form_error():
                roster.check(Teammate(**{key: value for key, value in self.cleaned_data.items() if key != "calendars"}))
        super().clean()


@admin.register(Teammate)
class TeammateAdmin(SearchesNames, WithPages, NetworkedAdmin):
    menu = Menu("Teammates", "Teammates", "group", 10)
    empty_text = "Add the people who can help, and Murph hands what it cannot answer to one who is at work."
    form = TeammateForm
    fieldsets = [
        (None, {"fields": ["workspace", "actor", "hours", "subjects", "enabled"]}),
        ("Time off", {"fields": ["days_off", "calendars", "calendar_names"]}),
    ]
    list_display = ["name", "place", "hours", "knows", "now"]
    search_fields = ["actor", "subjects"]
    search_names = [(names.Kind.PERSON, "workspace", "actor")]

    def save_model(self, request: HttpRequest, obj: Teammate, form: Any, change: bool) -> None:
        roster.save(obj, by=who(request), calendars=form.cleaned_data["calendars"])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Their offers go with them, and need no permission of their own."""
        return [each.name for each in objs], {"teammates": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Teammate) -> None:
        roster.remove(obj, by=who(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Teammate]) -> None:
        for teammate in queryset:
            self.delete_model(request, teammate)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("week/", self.week_page, "coverage_week"), *super().get_urls()]

    def week_page(self, request: HttpRequest) -> HttpResponse:
        clocks = [
            timezone.get_current_timezone(),
            zones.named(),
            *(parse_week(each.hours).zone for each in Teammate.objects.all()),
        ]
        offered = {str(each).removeprefix("Etc/"): each for each in clocks}
        zone, span = offered.get(request.GET.get("zone", ""), clocks[0]), week.coming()
        return self.page(
            request,
            "coverage/week.html",
            title="The week",
            zone=str(zone).removeprefix("Etc/"),
            zones=list(offered),
            days=_days(span, zone),
            charts=[_chart(workspace, span, zone) for workspace in week.workspaces()],
            failing=Calendar.objects.exclude(error="").defer("events"),
        )

    @admin.display(description="workspace")
    def place(self, teammate: Teammate) -> str:
        return names.workspace(teammate.workspace)

    @admin.display(description="subjects")
    def knows(self, teammate: Teammate) -> str:
        return ", ".join(teammate.subjects) or "Any"

    def now(self, teammate: Teammate) -> str:
        if not teammate.enabled:
            return "Takes no questions"
        if not (shift := hours.next_shift(teammate)):
            return "Away for two weeks or more"
        return f"At work until {shown(shift.end)}" if shift.start <= timezone.now() else f"Starts {shown(shift.start)}"


def _chart(workspace: str, span: Window, zone: tzinfo) -> dict[str, Any]:
    rows = [
        {"kind": row.kind, "label": row.label, "bars": [_bar(each, span, zone) for each in row.spans]}
        for row in week.rows(workspace, span)
    ]
    return {"name": names.workspace(workspace), "rows": rows, "holes": rows[-1]["bars"]}


def _days(span: Window, zone: tzinfo) -> list[dict[str, Any]]:
    """On the wall clock, so a day with a clock change is narrower or wider."""
    today = span.start.astimezone(zone).date()
    midnights = [datetime.combine(today + timedelta(days=later), time(), zone) for later in range(week.DAYS + 2)]
    days = hours.within(map(Window, midnights, midnights[1:]), span)
    return [_bar(day, span, zone) | {"label": f"{day.start.astimezone(zone):%a %-d}"} for day in days]


def _bar(window: Window, span: Window, zone: tzinfo) -> dict[str, Any]:
    left, right = (100 * (each - span.start) / (span.end - span.start) for each in window)
    return {
        "style": f"left: {left:.3f}%; width: {right - left:.3f}%",
        "times": f"{shown(window.start, zone)} to {shown(window.end, zone)}",
        "length": timedelta(seconds=window.end.timestamp() - window.start.timestamp()),
    }

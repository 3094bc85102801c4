from itertools import islice
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html_join
from unfold.widgets import UnfoldAdminTextInputWidget

from coverage.admin.scope import HANDOVER, HOW, WAYS_IN, WHERE, WHO, ScopeForm, as_form_error, channel_list
from coverage.models import Schedule
from coverage.sessions.scheduling import schedules
from coverage.sessions.scheduling.timetable import parse_days
from coverage.sessions.scheduling.weekly import EXAMPLE, parse_week
from integrations.admin.base import Menu, ModelAdmin, who
from integrations.admin.fields import ListField
from integrations.admin.names import workspace_name
from integrations.text.times import shown

SHOWN_WINDOWS = 5


class DaysField(ListField):
    def to_python(self, value: Any) -> list[str]:
        with as_form_error():
            return parse_days([value or ""], timezone.localdate())


class ScheduleForm(ScopeForm):
    when = forms.CharField(widget=UnfoldAdminTextInputWidget, help_text=f"Such as: {EXAMPLE}")
    days_off = DaysField(required=False, help_text="The team is off, so Murph covers all day: '24-26 Dec, 1 Jan'.")
    skipped_days = DaysField(required=False, help_text="Murph covers nothing on these days.")

    class Meta:
        help_texts = {"handover": "For the next session to open, and no later one. Murph can cite it in its channels."}

    def clean_when(self) -> str:
        with as_form_error():
            return str(parse_week(self.cleaned_data["when"]))

    def clean(self) -> None:
        if not self.errors:
            given = {key: value for key, value in self.cleaned_data.items() if key != "reviewers"}
            with as_form_error():
                schedules.check(Schedule(**given), unchecked=["name"])
        super().clean()


@admin.register(Schedule)
class ScheduleAdmin(ModelAdmin):
    menu = Menu("Sessions", "Schedules", "event_repeat", 35)
    empty_text = f"Add one, such as '{EXAMPLE}', and Murph opens a session for each window."
    form = ScheduleForm
    list_display = ["name", "when", workspace_name, "covers", "enabled", "next_window"]
    readonly_fields = ["windows"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        when = ["when", "days_off", "holidays", "skipped_days", *(["windows"] if obj else [])]
        return [(None, {"fields": ["name", "enabled"]}), ("When", {"fields": when}), HANDOVER, WHERE, WHO, WAYS_IN, HOW]

    def save_model(self, request: HttpRequest, obj: Schedule, form: Any, change: bool) -> None:
        schedules.save(obj, by=who(request), reviewers=form.cleaned_data["reviewers"])
        self.message_user(request, f"Next: {self.next_window(obj)}.")

    def delete_model(self, request: HttpRequest, obj: Schedule) -> None:
        schedules.delete(obj, by=who(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Schedule]) -> None:
        for schedule in queryset:
            self.delete_model(request, schedule)

    @admin.display(description="channels")
    def covers(self, schedule: Schedule) -> str:
        return channel_list(schedule)

    def next_window(self, schedule: Schedule) -> str:
        return schedule.error or next(iter(_windows(schedule, 1)), "none, while it is off")

    @admin.display(description="next windows")
    def windows(self, schedule: Schedule) -> str:
        return format_html_join("", "<div>{}</div>", ((each,) for each in _windows(schedule, SHOWN_WINDOWS))) or "None"


def _windows(schedule: Schedule, count: int) -> list[str]:
    return [f"{shown(start)} to {shown(end)}" for start, end in islice(schedules.windows(schedule), count)]

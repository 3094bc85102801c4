from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.widgets import UnfoldAdminTextInputWidget

from coverage.admin.networked import NetworkedAdmin
from coverage.admin.scope import as_form_error
from coverage.calendars import feeds
from coverage.models import Calendar
from integrations.admin.base import Menu, who


class CalendarForm(forms.ModelForm[Calendar]):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        widget=UnfoldAdminTextInputWidget({"autocomplete": "off"}),
        help_text="The feed's secret iCalendar address. It is stored with the credentials, and never shown again.",
    )

    def clean(self) -> None:
        if not self.errors:
            calendar = self.instance
            calendar.name, calendar.kind = (
                self.cleaned_data.get(key, getattr(calendar, key)) for key in ("name", "kind")
            )
            # Only someone at the host may point Murph at its own network.
            calendar.private_network = False
            with as_form_error():
                feeds.try_out(calendar, self.cleaned_data["url"])
        super().clean()


@admin.register(Calendar)
class CalendarAdmin(NetworkedAdmin):
    menu = Menu(
        "Teammates", "Calendars", "calendar_month", 45, count=lambda: Calendar.objects.exclude(error="").count()
    )
    empty_text = "Add an iCalendar feed of time off, public holidays or an on-call rota."
    form = CalendarForm
    list_display = ["name", "kind", "state", "event_count", "read_at"]
    actions = ["read_now"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        may_write = not obj or self.has_change_permission(request, obj)
        return ["name", "kind", *(["state", "event_count", "read_at"] if obj else []), *(["url"] if may_write else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["name", "kind", "state", "event_count", "read_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: Calendar, form: Any, change: bool) -> None:
        feeds.save(obj, form.cleaned_data["url"], by=who(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        in_use = [str(user) for calendar in objs for user in feeds.users_of(calendar)]
        return [*map(str, objs)], {"calendars": len(objs)}, set(), in_use

    def delete_model(self, request: HttpRequest, obj: Calendar) -> None:
        feeds.remove(obj, by=who(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Calendar]) -> None:
        for calendar in queryset:
            self.delete_model(request, calendar)

    def state(self, calendar: Calendar) -> str:
        if calendar.error:
            return format_html(
                '<span class="m-badge is-bad">Failing</span> {} The last good copy is in use.', calendar.error
            )
        return format_html('<span class="m-badge is-good">{}</span>', "Working")

    @admin.display(description="events in the coming year")
    def event_count(self, calendar: Calendar) -> int:
        return len(calendar.events)

    @admin.action(description="Read the selected calendars now", permissions=["change"])
    def read_now(self, request: HttpRequest, chosen: QuerySet[Calendar]) -> None:
        for calendar in map(feeds.refresh_now, chosen):
            level = messages.ERROR if calendar.error else messages.SUCCESS
            self.message_user(request, f"{calendar}: {calendar.error or 'read.'}", level)

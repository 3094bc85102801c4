from datetime import datetime
from itertools import islice
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field, StringConstraints

from coverage.models import Schedule
from coverage.sessions import reviewers
from coverage.sessions.scheduling import schedules
from coverage.sessions.scheduling.vocabulary import MAX_CHARACTERS
from coverage.sessions.scheduling.weekly import EXAMPLE
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Key
from murph_site.api.routes.sessions import ScopeIn, calendar_named, readers
from murph_site.api.schemas import ScopeOut
from murph_site.models import Scope

SHOWN_WINDOWS = 5

router = Router(tags=["schedules"], auth=Needs(Scope.SESSIONS))


class ScheduleIn(ScopeIn):
    name: Key
    when: Annotated[str, StringConstraints(max_length=MAX_CHARACTERS), Field(examples=[EXAMPLE])]
    days_off: Annotated[list[Key], Field(max_length=500)] = []
    skipped_days: Annotated[list[Key], Field(max_length=500)] = []
    holidays: Key | None = Field(None, description="The name of a calendar that gives more days off.")
    enabled: bool = True

    def save_to(self, schedule: Schedule, by: str) -> Schedule:
        holidays = calendar_named(self.holidays, *schedules.DAYS_OFF) if self.holidays else None
        for name, value in (self.fields() | {"holidays": holidays}).items():
            setattr(schedule, name, value)
        return schedules.save(
            schedule, by=by, reviewers=None if self.reviewers is None else reviewers.named(self.reviewers)
        )


class WindowOut(Schema):
    start: datetime
    end: datetime


class ScheduleOut(ScopeOut):
    name: str
    when: str
    days_off: list[str]
    skipped_days: list[str]
    enabled: bool
    holidays: str | None
    error: str
    windows: list[WindowOut]

    @staticmethod
    def resolve_holidays(schedule: Schedule) -> str | None:
        return schedule.holidays.name if schedule.holidays else None

    @staticmethod
    def resolve_windows(schedule: Schedule) -> list[dict[str, datetime]]:
        return [window._asdict() for window in islice(schedules.windows(schedule), SHOWN_WINDOWS)]


@router.post("/schedules", response={201: ScheduleOut})
def add_schedule(request: HttpRequest, body: ScheduleIn) -> Status[Schedule]:
    return Status(201, body.save_to(Schedule(), who(request)))


@router.get("/schedules", response=list[ScheduleOut], auth=readers)
@paginate
def list_schedules(
    request: HttpRequest, workspace: Key | None = None, enabled: bool | None = None
) -> QuerySet[Schedule]:
    wanted = {"workspace": workspace, "enabled": enabled}
    return Schedule.objects.filter(**{key: value for key, value in wanted.items() if value is not None})


@router.get("/schedules/{int:schedule_id}", response=ScheduleOut, auth=readers)
def get_schedule(request: HttpRequest, schedule_id: int) -> Schedule:
    return get_object_or_404(Schedule, pk=schedule_id)


@router.put("/schedules/{int:schedule_id}", response=ScheduleOut)
def replace_schedule(request: HttpRequest, schedule_id: int, body: ScheduleIn) -> Schedule:
    return body.save_to(get_object_or_404(Schedule, pk=schedule_id), who(request))


@router.delete("/schedules/{int:schedule_id}", response={204: None})
def delete_schedule(request: HttpRequest, schedule_id: int) -> Status[None]:
    schedules.delete(get_object_or_404(Schedule, pk=schedule_id), by=who(request))
    return Status(204, None)

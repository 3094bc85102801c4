from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.pagination import paginate
from pydantic import Field, StringConstraints

from coverage.calendars import feeds
from coverage.models import Calendar
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key, inline
from murph_site.api.routes.sessions import readers
from murph_site.api.schemas import CalendarOut
from murph_site.models import Scope

router = Router(tags=["calendars"], auth=Needs(Scope.SESSIONS))


class CalendarIn(Body):
    name: Key
    kind: Annotated[Calendar.Kind, inline(Calendar.Kind)]
    url: Annotated[str, StringConstraints(max_length=2000), Field(description="A secret: no route shows it again.")]


@router.post("/calendars", response={201: CalendarOut})
def add_calendar(request: HttpRequest, body: CalendarIn) -> Status[Calendar]:
    """The feed is read at once, and refused if that fails."""
    feeds.try_out(calendar := Calendar(name=body.name, kind=body.kind), body.url)
    return Status(201, feeds.save(calendar, body.url, by=who(request)))


@router.get("/calendars", response=list[CalendarOut], auth=readers)
@paginate
def list_calendars(request: HttpRequest) -> QuerySet[Calendar]:
    return Calendar.objects.all()


@router.post("/calendars/{name}/refresh", response=CalendarOut)
def refresh_calendar(request: HttpRequest, name: Key) -> Calendar:
    return feeds.refresh_now(feeds.named(name))


@router.delete("/calendars/{name}", response={204: None})
def delete_calendar(request: HttpRequest, name: Key) -> Status[None]:
    feeds.remove(feeds.named(name), by=who(request))
    return Status(204, None)

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from integrations.jobs import failures
from integrations.models import FailedJob
from murph_site.api.auth import Needs, who
from murph_site.models import Scope

router = Router(tags=["runs"], auth=Needs(Scope.SESSIONS))


class FailedJobOut(Schema):
    id: int
    what: str
    error: str
    at: datetime


@router.get("/failed-jobs", response=list[FailedJobOut], auth=Needs(Scope.READ, Scope.SESSIONS))
@paginate
def list_failed_jobs(request: HttpRequest) -> QuerySet[FailedJob]:
    """Messages, reminders and background steps that ran out of tries."""
    return FailedJob.objects.all()


@router.post("/failed-jobs/{int:failure_id}/retry", response={204: None})
def retry_failed_job(request: HttpRequest, failure_id: int) -> Status[None]:
    failures.retry(failures.numbered(failure_id), by=who(request))
    return Status(204, None)


@router.delete("/failed-jobs/{int:failure_id}", response={204: None})
def dismiss_failed_job(request: HttpRequest, failure_id: int) -> Status[None]:
    failures.dismiss(failures.numbered(failure_id), by=who(request))
    return Status(204, None)

from django.http import HttpRequest
from ninja import Router, Schema, Status

from coverage.models import Run
from coverage.runs import retrying
from murph_site.api.auth import Needs, who
from murph_site.models import Scope

router = Router(tags=["runs"], auth=Needs(Scope.SESSIONS))


class RetryOut(Schema):
    id: int


@router.post("/runs/{int:run_id}/retry", response={202: RetryOut})
def retry_run(request: HttpRequest, run_id: int) -> Status[Run]:
    return Status(202, retrying.retry(run_id, by=who(request)))

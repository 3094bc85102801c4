from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Schema
from ninja.pagination import paginate

from integrations.audit import export
from integrations.models import AuditEntry
from murph_site.api.auth import Needs
from murph_site.api.schemas import AuditFilter
from murph_site.models import Scope

router = Router(tags=["audit"], auth=Needs(Scope.AUDIT))


class EntryOut(Schema):
    id: int
    at: datetime
    by: str
    verb: str
    subject: str
    details: dict[str, Any]


@router.get("/audit", response=list[EntryOut])
@paginate
def list_entries(request: HttpRequest, filters: Query[AuditFilter]) -> QuerySet[AuditEntry]:
    return filters.filter(AuditEntry.objects.order_by("-pk"))


@router.get("/audit/export")
def export_entries(
    request: HttpRequest, filters: Query[AuditFilter], format: Literal["jsonl", "csv", "md"] = "jsonl"
) -> StreamingHttpResponse:
    """The whole log, or what the filters leave of it, as a file."""
    return export.download(filters.filter(AuditEntry.objects.all()), format)

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict

from integrations.errors import MurphError, NotFound
from integrations.index import status
from integrations.models import SourceStatus
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Key
from murph_site.api.schemas import SourceOut
from murph_site.models import Scope
from murph_site.setup import sources

router = Router(tags=["sources"], auth=Needs(Scope.SOURCES))
READERS = Needs(Scope.SOURCES, Scope.READ)


class SourceIn(BaseModel):
    """The options of its kind, as in config.yaml. Those left out stay as they are, and null removes one."""

    model_config = ConfigDict(extra="allow")

    kind: Key


class TestOut(Schema):
    works: bool
    detail: str


@router.get("/sources", response=list[SourceOut], auth=READERS)
@paginate
def list_sources(request: HttpRequest, kind: Key | None = None) -> QuerySet[SourceStatus]:
    return sources.statuses().filter(options__kind=kind) if kind else sources.statuses()


@router.get("/sources/{name}", response=SourceOut, auth=READERS)
def get_source(request: HttpRequest, name: Key) -> SourceStatus:
    return get_object_or_404(sources.statuses(), name=name)


@router.put("/sources/{name}", response=SourceOut, auth=Needs(Scope.ALL))
def put_source(request: HttpRequest, name: Key, body: SourceIn) -> Any:
    """Add or change a source, if its test passes. Programs, addresses and secrets are set on the host."""
    proposal = sources.propose_from_afar(name, body.model_dump(), {})
    try:
        sources.save(name, proposal, by=who(request))
    except NotFound as error:
        raise MurphError(str(error)) from error
    return sources.statuses().get(name=name)


@router.delete("/sources/{name}", response={204: None}, auth=Needs(Scope.ALL))
def delete_source(request: HttpRequest, name: Key) -> Status[None]:
    sources.remove(name, by=who(request))
    return Status(204, None)


@router.post("/sources/{name}/sync", response={202: SourceOut})
def sync_source(request: HttpRequest, name: Key) -> Status[SourceStatus]:
    """Start a sync. `synced_at` moves when it is done."""
    source = get_object_or_404(sources.statuses(), name=name)
    status.request_sync(name, by=who(request))
    return Status(202, source)


@router.post("/sources/{name}/test", response=TestOut)
def test_source(request: HttpRequest, name: Key) -> dict[str, object]:
    get_object_or_404(sources.statuses(), name=name)
    try:
        return {"works": True, "detail": status.test_connection(name)}
    except MurphError as error:
        return {"works": False, "detail": str(error)}

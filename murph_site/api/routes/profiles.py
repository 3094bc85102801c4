from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from coverage.evaluation.preview import preview
from coverage.models import ActionKind, Mode, Outcome, Profile, ProfileVersion
from coverage.policy import library, profiles
from coverage.policy.terms import ProfileFile
from coverage.sessions.web_channel import WORKSPACE
from integrations.errors import MurphError
from murph_site.api.auth import who
from murph_site.api.fields import Body, Key, Text
from murph_site.api.routes.sessions import readers

# Changing a profile can turn auto-send on, so only the widest tokens may.
router = Router(tags=["profiles"])


class ProfileOut(Schema):
    name: str
    description: str
    mode: Mode
    blocked_topics: list[str]
    queued_topics: list[str]
    blocked_actions: list[str]
    confidence_floor: float
    holding_note: bool
    notes: str
    rules: list[dict[str, Any]]


class ProfileVersionOut(Schema):
    id: int
    at: datetime
    by: str
    terms: dict[str, Any]


class Yaml(Body):
    yaml: str


class Sample(Body):
    message: Text
    workspace: Key = WORKSPACE
    channel: Key | None = None
    external: bool = False


class GateOut(Schema):
    gate: str
    outcome: Outcome | None
    reason: str
    decides: bool


class PreviewOut(Schema):
    outcome: Outcome
    reason: str
    action: ActionKind
    text: str
    gates: list[GateOut]


@router.get("/profiles", response=list[ProfileOut], auth=readers)
@paginate
def list_profiles(request: HttpRequest, mode: Mode | None = None) -> QuerySet[Profile]:
    profiles.follow_plugins()
    return Profile.objects.filter(mode=mode) if mode else Profile.objects.all()


@router.get("/profiles/{slug:name}", response=ProfileOut, auth=readers)
def get_profile(request: HttpRequest, name: str) -> Profile:
    return profiles.named(name)


@router.put("/profiles/{slug:name}", response=ProfileOut)
def put_profile(request: HttpRequest, name: str, body: ProfileFile) -> Profile:
    """Create the profile, or replace all of it."""
    if body.name not in ("", name):
        raise MurphError(f"The body names '{body.name}', and the path '{name}'.")
    return library.store(name, body, by=who(request))


@router.delete("/profiles/{slug:name}", response={204: None})
def delete_profile(request: HttpRequest, name: str) -> Status[None]:
    library.delete(profiles.named(name), by=who(request))
    return Status(204, None)


@router.get("/profiles/{slug:name}/yaml", response=Yaml, auth=readers)
def export_profile(request: HttpRequest, name: str) -> Yaml:
    return Yaml(yaml=library.export(profiles.named(name)))


@router.put("/profiles/{slug:name}/yaml", response=ProfileOut)
def import_profile(request: HttpRequest, name: str, body: Yaml) -> Profile:
    return library.import_yaml(body.yaml, name=name, by=who(request))


@router.get("/profiles/{slug:name}/versions", response=list[ProfileVersionOut], auth=readers)
@paginate
def list_versions(request: HttpRequest, name: str) -> QuerySet[ProfileVersion]:
    return profiles.named(name).versions.all()


@router.post("/profiles/{slug:name}/preview", response=PreviewOut)
def preview_profile(request: HttpRequest, name: str, body: Sample) -> dict[str, Any]:
    """Each gate's answer to a sample message. Nothing is posted or queued."""
    found = preview(profiles.named(name), **body.model_dump(exclude_none=True))
    ruling = {"outcome": found.ruling.outcome, "reason": found.ruling.reason}
    return ruling | {"action": found.case.kind, "text": found.case.text, "gates": found.gates}

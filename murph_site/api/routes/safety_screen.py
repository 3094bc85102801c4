from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Header, Router, Schema
from ninja.pagination import paginate

from coverage.sessions.web_channel import WORKSPACE
from integrations.channels.base import Audience
from integrations.sources.base import Place
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key, Text, inline
from murph_site.models import Scope
from safety import versions
from safety.measures.incoming import Incoming
from safety.models import Screened, Version
from safety.screening import screen
from safety.verdicts import Intent, Step, Verdict

router = Router(tags=["safety"], auth=Needs(Scope.MODERATE, Scope.READ))


class ToScreen(Body):
    user: Key = Field(description="Who wrote it. The name is your token's own: other tokens have other people.")
    text: Text
    id: Key | None = Field(None, description="The same one again gives the same answer, and counts once.")
    device: Key | None = None
    external: bool = Field(False, description="The person is an outsider, so Rex consults public sources only.")


class VerdictOut(Schema):
    verdict: Verdict
    harm_score: float
    arc_score: float
    strikes: int
    banned: bool
    notice: str | None = Field(description="For the person.")
    declined: bool = Field(description="An off-topic task: show the notice instead of an answer.")
    sensitive: bool = Field(description="Have a person review the answer, even if the verdict is clear.")
    intent: Annotated[Intent, inline(Intent)]
    step: Step
    reason: str = Field(description="For you, not for the person.")
    matched: list[str] = Field(description="The words of patterns and word lists that the message holds.")
    version: str

    @staticmethod
    def resolve_notice(screened: Screened) -> str | None:
        return screened.notice or None


class ScreenedOut(VerdictOut):
    id: int
    at: datetime
    workspace: str
    user: str
    conversation: str
    text: str


class VersionOut(Schema):
    version: str
    change: Version.Change
    description: str
    approved_by: str
    at: datetime

    @staticmethod
    def resolve_version(version: Version) -> str:
        return str(version)


@router.post("/safety/screen", response=VerdictOut, auth=Needs(Scope.SAFETY))
def screen_message(
    request: HttpRequest, body: ToScreen, session: Annotated[UUID, Header(alias="X-Session-Id")]
) -> Screened:
    incoming = Incoming(who(request), body.user, str(session), body.text, body.id or "", body.device or "")
    return screen.screen(incoming, Place(WORKSPACE, "", Audience.EXTERNAL if body.external else Audience.TEAM))


@router.get("/safety/decisions", response=list[ScreenedOut])
@paginate
def list_decisions(
    request: HttpRequest, verdict: Verdict | None = None, workspace: Key | None = None, user: Key | None = None
) -> QuerySet[Screened]:
    wanted = {"verdict": verdict, "workspace": workspace, "user": user}
    return Screened.objects.filter(**{name: value for name, value in wanted.items() if value}).order_by("-id")


@router.get("/safety/versions", response=list[VersionOut])
@paginate
def list_versions(request: HttpRequest) -> QuerySet[Version]:
    versions.install()
    return Version.objects.all()

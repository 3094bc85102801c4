from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from coverage.intake import gateway
from coverage.models import Message, Post
from coverage.sessions.web_channel import WORKSPACE
from integrations.channels.base import Address, Audience, ChatMessage
from murph_site.api.auth import Needs
from murph_site.api.fields import Body, Key, Text
from murph_site.models import Scope

router = Router(tags=["messages"], auth=Needs(Scope.MESSAGES))


class NewMessage(Body):
    id: Key
    channel: Key
    actor: Key
    text: Text
    thread: Key | None = None
    mention: bool = True
    external: bool | None = Field(None, description="Outsiders can read the channel. It holds until said otherwise.")


class ReceiptOut(Schema):
    run: int | None
    reason: str


class MessageOut(Schema):
    id: str = Field(validation_alias="key")
    actor: str
    text: str
    from_murph: bool
    signature: str = Field(description="Show it under a reply: it says that Murph is a bot, and whom it covers for.")
    private_to: str | None = Field(description="A notice to show to this actor alone.")


@router.post("/messages", response={202: ReceiptOut})
def send_message(request: HttpRequest, body: NewMessage) -> Status[gateway.Receipt]:
    message = ChatMessage(
        address=Address(WORKSPACE, body.channel, body.thread or body.id),
        key=body.id,
        actor=body.actor,
        text=body.text,
        sent_at=timezone.now(),
        mentions_murph=body.mention,
        audience={True: Audience.EXTERNAL, False: Audience.TEAM, None: None}[body.external],
    )
    return Status(202, gateway.accept(message, throttled=Scope.ALL not in vars(request)["auth"].scopes))


@router.get("/messages", response=list[MessageOut], auth=Needs(Scope.MESSAGES, Scope.READ))
@paginate
def read_thread(request: HttpRequest, channel: Key, thread: Key) -> QuerySet[Message]:
    private = Post.objects.filter(thread=OuterRef("thread"), key=OuterRef("key")).exclude(private_to="")
    return Message.objects.annotate(private_to=Subquery(private.values("private_to")[:1])).filter(
        thread__channel__workspace=WORKSPACE, thread__channel__key=channel, thread__key=thread, deleted=False
    )

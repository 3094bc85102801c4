"""Buttons, forms and `/murph`."""

import logging

from discord import AppCommandOptionType, InteractionResponseType, InteractionType

from integrations.channels import names
from integrations.channels.base import COMMAND, Answer, Interaction, Receiver
from integrations.channels.discord import rendering
from integrations.channels.discord.api import DiscordRefusal, Json, Rest
from integrations.channels.discord.events import Translator, names_of
from integrations.db import database
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

ONLY_FOR_THEM = 1 << 6
ALREADY_ANSWERED = 40060
SUBCOMMANDS = {
    "start": "Cover this channel",
    "stop": "Stop covering this channel",
    "status": "Show what is covered",
    "whoami": "Show which Murph account you are linked to",
    "hours": "Show or set the hours in which you take questions",
    "subjects": "Show or set the subjects that you know",
    "off": "Show or set your days off",
    "team": "Show who is at work",
    "leave": "Stop taking questions",
}
OPTIONS: dict[str, Json] = {
    "start": {"name": "when", "description": "until 9am", "required": True},
    "hours": {"name": "when", "description": "weekdays 9-17 Europe/Berlin"},
    "subjects": {"name": "subjects", "description": "deploys, billing"},
    "off": {"name": "days", "description": "24-26 Dec"},
}


def register_command(rest: Rest, application: str) -> None:
    typed = {name: [option | {"type": AppCommandOptionType.string.value}] for name, option in OPTIONS.items()}
    kind = AppCommandOptionType.subcommand.value
    options = [
        {"type": kind, "name": name, "description": description, "options": typed.get(name, [])}
        for name, description in SUBCOMMANDS.items()
    ]
    command = {"name": "murph", "description": "Start, stop or show coverage", "options": options, "contexts": [0]}
    try:
        rest.write("POST", "/applications/{application}/commands", command, application=application)
    except ServiceError as error:
        logger.warning("Could not add /murph to Discord. %s", error)


def answer(rest: Rest, translator: Translator, receive: Receiver, data: Json) -> None:
    try:
        _answer(rest, translator, receive, data)
    except Exception as error:
        if not (isinstance(error, DiscordRefusal) and error.code == ALREADY_ANSWERED):
            logger.warning("Could not answer in Discord: %s", error, exc_info=not isinstance(error, MurphError))
    finally:
        database.release()


def _answer(rest: Rest, translator: Translator, receive: Receiver, data: Json) -> None:
    def respond(kind: InteractionResponseType, body: Json) -> None:
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        rest.write("POST", path, {"type": kind.value, "data": body}, webhook_id=data["id"], webhook_token=data["token"])

    def handle() -> Answer:
        return receive(_interaction(translator, data)) or Answer()

    # A form must be the first response.
    if data["data"].get("custom_id", "").startswith(rendering.OPENS_FORM):
        if form := (reply := handle()).form:
            respond(InteractionResponseType.modal, rendering.modal(form))
        else:
            respond(InteractionResponseType.channel_message, rendering.answer(reply.text) | {"flags": ONLY_FOR_THEM})
        return
    # Discord takes one first response. Of two processes that hear the same click, only one gets past this.
    respond(InteractionResponseType.deferred_channel_message, {"flags": ONLY_FOR_THEM})
    reply, typed = handle(), _typed(data)
    # The form has closed, so a refused text is handed back.
    body = rendering.answer(f"{reply.text}\n\n{typed}" if reply.refused and typed else reply.text)
    ids = {"webhook_id": data["application_id"], "webhook_token": data["token"]}
    rest.write("PATCH", "/webhooks/{webhook_id}/{webhook_token}/messages/@original", body, **ids)


def _interaction(translator: Translator, data: Json) -> Interaction:
    member, where = data.get("member", data), translator.address(data.get("guild_id"), data["channel_id"], "")
    actor = member["user"]["id"]
    if "member" in data:
        names.remember(where.workspace, names.Kind.PERSON, {actor: names_of(member["user"], member)})
    if data["type"] == InteractionType.application_command.value:
        [subcommand] = data["data"]["options"]
        words = [subcommand["name"], *(option["value"] for option in subcommand.get("options", []))]
        return Interaction(where.workspace, where.channel, actor, COMMAND, text=" ".join(words))
    action, value, _ = data["data"]["custom_id"].removeprefix(rendering.OPENS_FORM).split("|")
    return Interaction(where.workspace, where.channel, actor, action, value, _typed(data))


def _typed(data: Json) -> str:
    return "".join(box["value"] for row in data["data"].get("components", []) for box in row["components"])

"""Reads a link to a message in any built-in platform, connected or not."""

from integrations.channels.base import LinkedMessage
from integrations.channels.discord import links as discord
from integrations.channels.slack import links as slack


def parse(link: str) -> LinkedMessage | None:
    return slack.parse(link) or discord.parse(link)

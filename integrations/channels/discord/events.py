"""Discord's payloads as Murph's events."""

from datetime import datetime
from functools import lru_cache

from discord import ChannelType, MessageType

from integrations.channels.base import Address, ChatEvent, ChatMessage, MessageChanged
from integrations.channels.discord import content
from integrations.channels.discord.api import Json, Rest
from integrations.channels.discord.rendering import marker_of
from integrations.channels.payloads import joined

DIRECT_WORKSPACE = "discord:direct"
SPEECH = (MessageType.default.value, MessageType.reply.value)
SHARED_THREADS = (ChannelType.public_thread.value, ChannelType.news_thread.value)
FORUMS = (ChannelType.forum.value, ChannelType.media.value)


class Translator:
    def __init__(self, rest: Rest) -> None:
        self._rest = rest
        # A channel's type and parent, and a role's owner, never change.
        self.channel = lru_cache(4096)(lambda key: rest.read("/channels/{channel_id}", channel_id=key))
        self._role = lru_cache(4096)(self._look_up_role)

    def events(self, kind: str, data: Json) -> list[ChatEvent]:
        if kind == "MESSAGE_CREATE" and data["author"]["id"] != self._rest.me:
            return [self.message(data, data.get("guild_id"))]
        if kind == "MESSAGE_UPDATE" and "content" in data:
            return self.message(data, data.get("guild_id")).as_edit()
        if kind in ("MESSAGE_DELETE", "MESSAGE_DELETE_BULK") and "guild_id" in data:
            where = self.address(data["guild_id"], data["channel_id"], "")
            return [
                MessageChanged(where.workspace, where.channel, key, None) for key in data.get("ids") or [data["id"]]
            ]
        return []

    def address(self, guild: str | None, channel_id: str, key: str) -> Address:
        """A thread belongs to its channel. A private one has other readers, so it counts as a channel itself."""
        if not guild:
            return Address(DIRECT_WORKSPACE, channel_id, key)
        channel = self.channel(channel_id)
        if channel["type"] in SHARED_THREADS:
            return Address(f"discord:{guild}", channel["parent_id"], channel_id)
        is_private_thread = channel["type"] == ChannelType.private_thread.value
        return Address(f"discord:{guild}", channel_id, channel_id if is_private_thread else key)

    def message(self, data: Json, guild: str | None) -> ChatMessage:
        me, author = self._rest.me, data["author"]
        address = self.address(guild, data["channel_id"], data["id"])
        roles = {role: self._role(guild, role) for role in data.get("mention_roles", []) if guild}
        own_roles = {key for key, role in roles.items() if role.get("tags", {}).get("bot_id") == me}
        labels = {key: role.get("name", key) for key, role in roles.items()} | dict.fromkeys([me, *own_roles], "")
        is_reply = data["type"] == MessageType.reply.value
        answered = (data.get("referenced_message") or {}) if is_reply else {}
        addressed = [*data.get("mentions", []), answered.get("author", {})]
        from_bot = bool(author.get("bot") or data.get("webhook_id") or data["type"] not in SPEECH)
        mentions = content.mentions_in(data, with_embeds=from_bot)
        text = content.text_of(data, address.workspace, labels, with_embeds=from_bot)
        title = self._forum_title(data, address)
        return ChatMessage(
            address=address,
            key=data["id"],
            actor=author["id"],
            text=joined([title, text]),
            sent_at=datetime.fromisoformat(data["timestamp"]),
            mentions_murph=bool(own_roles)
            or (from_bot and me in mentions)
            or any(user.get("id") == me for user in addressed),
            from_bot=from_bot,
            from_murph=author["id"] == me,
            marker=marker_of(data) if author["id"] == me else "",
            direct=not guild,
            mentioned=tuple(key for key in mentions if key not in (me, *own_roles)),
            actor_names=names_of(author, data.get("member", {})),
            # A forum post answers only itself, and so joins no other thread.
            replies_to=data["id"] if title else answered.get("id", "") if guild else "",
            files=content.files_of(data),
            edited_at=datetime.fromisoformat(edited) if (edited := data.get("edited_timestamp")) else None,
        )

    def _forum_title(self, data: Json, address: Address) -> str:
        """People put the question there. It can be edited, so it is read afresh."""
        if data["id"] != data["channel_id"] or self.channel(address.channel)["type"] not in FORUMS:
            return ""
        return str(self._rest.read("/channels/{channel_id}", channel_id=data["id"]).get("name", ""))

    def _look_up_role(self, guild: str, role: str) -> Json:
        roles = self._rest.read("/guilds/{guild_id}/roles", guild_id=guild)
        return next((each for each in roles if each["id"] == role), {})


def names_of(user: Json, member: Json) -> tuple[str, ...]:
    return tuple(filter(None, [member.get("nick"), user.get("global_name"), user.get("username")]))

"""What a member may do in a channel."""

from discord import ChannelType, Permissions

from integrations.channels.discord.api import NO_MEMBER, DiscordRefusal, Json, Rest


def may_read(rest: Rest, guild_id: str, channel_id: str, user: str) -> bool:
    channel = rest.read("/channels/{channel_id}", channel_id=channel_id)
    try:
        roles = roles_of(rest, guild_id, user)
        if channel["type"] == ChannelType.private_thread.value:
            rest.read("/channels/{channel_id}/thread-members/{user}", channel_id=channel_id, user=user)
            channel = rest.read("/channels/{channel_id}", channel_id=channel["parent_id"])
    except DiscordRefusal as refusal:
        if refusal.code in NO_MEMBER:
            return False
        raise
    guild, granted = rest.read("/guilds/{guild_id}", guild_id=guild_id), 0
    for role in guild["roles"]:
        if role["id"] in (guild_id, *roles):
            granted |= int(role["permissions"])
    return user == guild["owner_id"] or in_channel(granted, channel, [[guild_id], roles, [user]]).view_channel


def roles_of(rest: Rest, guild_id: str, user: str) -> list[str]:
    return list(rest.read("/guilds/{guild_id}/members/{user}", guild_id=guild_id, user=user)["roles"])


def in_channel(granted: int, channel: Json, layers: list[list[str]]) -> Permissions:
    """A channel overrides the server's grant for everyone, then for the member's roles together, then for them."""
    if Permissions(granted).administrator:
        return Permissions.all()
    for ids in layers:
        overwrites = [each for each in channel.get("permission_overwrites", []) if each["id"] in ids]
        for each in overwrites:
            granted &= ~int(each["deny"])
        for each in overwrites:
            granted |= int(each["allow"])
    return Permissions(granted)

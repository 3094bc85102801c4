import signal

from tests.fakes import discord, slack
from tests.support.handbook import QUESTION
from tests.support.servers import eventually


def test_the_real_command_answers_on_both_platforms_what_was_asked_while_it_was_dead(host):
    with slack.FakeSlack() as in_slack, discord.FakeDiscord() as in_discord:
        host.connect(in_slack)
        host.connect(in_discord)
        host.up()
        host.cover(slack.CHANNEL, slack.WORKSPACE, profile="grounded")
        session = host.cover(discord.CHANNEL, discord.WORKSPACE, profile="grounded")["id"]
        eventually(lambda: in_discord.sockets)
        in_discord.say(f"<@{discord.BOT}> Where do visitors park?")
        eventually(lambda: in_discord.posts("level 2"))
        host.stop(signal.SIGKILL)
        in_slack.write(f"<@{slack.BOT}> {QUESTION}")
        in_discord.write(f"<@{discord.BOT}> {QUESTION}")

        host.up()
        eventually(lambda: in_slack.posts("45 days") and in_discord.posts("45 days"))

        assert host.ok("GET", f"/handover?session={session}")["blind_periods"]
        assert set(host.stop()) == {0}
        assert (len(in_slack.posts()), len(in_discord.posts())) == (1, 2)
        assert not any(word in host.log.read_text() for word in ("Traceback", "Unclosed"))

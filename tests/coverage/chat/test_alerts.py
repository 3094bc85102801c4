from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from coverage import tasks
from coverage.models import Alert, Connection
from tests.fakes.smtp import FakeSmtp
from tests.support.chats import REVIEWER, TEAMMATE, listening
from tests.support.handbook import QUESTION
from tests.support.servers import eventually


@pytest.fixture
def mail(murph):
    with FakeSmtp() as fake:
        murph.connect(fake)
        yield fake.messages


def test_a_dead_token_reaches_the_operators_by_email(murph, unheard, mail):
    unheard.link(REVIEWER, "operator", email="operator@example.com")
    unheard.link(TEAMMATE, "reply reviewer", email="reviewer@example.com")
    unheard.revoke_token()

    with listening():
        eventually(Alert.objects.exists)
    murph.settle()

    [message] = mail
    assert message["To"] == "operator@example.com"
    assert "_BOT_TOKEN does not work" in message.get_content()
    assert "does not work" in Connection.objects.get().error


def test_failing_runs_are_told_once_in_chat(murph, platform, mail):
    platform.link(REVIEWER, "operator", email="operator@example.com")
    platform.cover(profile="grounded")

    for _ in range(2):
        platform.say(QUESTION)
        platform.fail_post("forbidden")
        murph.settle()

    [message] = platform.posts_to(REVIEWER)
    assert "could not be posted" in platform.text(message)
    assert (Alert.objects.get().result, mail) == ("Sent in chat.", [])


def test_an_ingress_that_died_during_a_session_is_reported(murph, in_slack):
    in_slack.link(REVIEWER, "operator")
    with listening():
        eventually(Connection.objects.exists)
    Connection.objects.update(seen_at=timezone.now() - timedelta(minutes=6))
    tasks.watch_connections()
    assert not Alert.objects.exists()
    in_slack.cover()

    tasks.watch_connections()
    murph.settle()

    assert "Nothing is listening" in in_slack.text(*in_slack.posts_to(REVIEWER))


def test_an_alert_with_no_way_out_says_so(murph, in_slack):
    User.objects.create_superuser("admin")
    in_slack.revoke_token()

    with listening():
        eventually(Alert.objects.exists)
    murph.settle()

    assert "no email section" in Alert.objects.get().result

from contextlib import contextmanager

import pytest

from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.support.servers import eventually


@pytest.fixture(autouse=True)
def nothing_heard_yet(monkeypatch):
    monkeypatch.setattr("coverage.connections.health._heard", {})


@contextmanager
def opened(name, murph, *, listen=True):
    from tests.support.chats import DiscordChat, SlackChat, WebChat, listening  # Django is set up by now.

    if name == "web":
        yield WebChat(murph)
        return
    with FakeSlack() if name == "slack" else FakeDiscord() as fake:
        murph.connect(fake)
        chat = (SlackChat if name == "slack" else DiscordChat)(murph, fake)
        if name == "slack" or not listen:
            yield chat
            return
        with listening():
            eventually(lambda: fake.sockets)
            chat.wait_until_heard()
            yield chat


@pytest.fixture(params=["slack", "discord", "web"])
def chat(request, murph):
    with opened(request.param, murph) as chat:
        yield chat


@pytest.fixture(params=["slack", "discord"])
def platform(request, murph):
    """A chat that keeps its own record."""
    with opened(request.param, murph) as chat:
        yield chat


@pytest.fixture(params=["slack", "discord"])
def unheard(request, murph):
    """The same, with no ingress running."""
    with opened(request.param, murph, listen=False) as chat:
        yield chat


@pytest.fixture
def in_slack(murph):
    with opened("slack", murph) as chat:
        yield chat


@pytest.fixture
def in_discord(murph):
    with opened("discord", murph) as chat:
        yield chat


@pytest.fixture
def discord(murph):
    """With no gateway connection."""
    with FakeDiscord() as fake:
        murph.connect(fake)
        yield fake

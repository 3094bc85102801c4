from contextlib import ExitStack

import pytest

from tests.fakes.confluence import FakeConfluence, FakeDataCenter
from tests.fakes.drive import FakeDrive
from tests.fakes.github import FakeGitHub
from tests.fakes.jira import FakeJira
from tests.fakes.linear import FakeLinear
from tests.fakes.notion import FakeNotion
from tests.fakes.website import FakeWebsite


@pytest.fixture
def attach(murph):
    """Starts a fake, and adds it as a source beside the handbook. Called again, it changes the source's options."""
    started = {}
    with ExitStack() as stack:

        def attach(name, fake=None, **options):
            if fake:
                started[name] = stack.enter_context(fake)
                murph.secrets |= fake.secrets
            murph.configure(sources=murph.config["sources"] | {name: started[name].options | options})
            return started[name]

        murph.cover(profile="yolo")
        yield attach


@pytest.fixture
def notion(attach):
    return attach("notion", FakeNotion())


@pytest.fixture
def github(attach):
    return attach("github", FakeGitHub())


@pytest.fixture
def confluence(attach):
    return attach("confluence", FakeConfluence())


@pytest.fixture
def data_center(attach):
    return attach("data_center", FakeDataCenter())


@pytest.fixture
def jira(attach):
    return attach("jira", FakeJira())


@pytest.fixture
def drive(attach):
    return attach("drive", FakeDrive())


@pytest.fixture
def website(attach):
    return attach("website", FakeWebsite())


@pytest.fixture
def linear(attach):
    return attach("linear", FakeLinear())

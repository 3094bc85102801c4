import shutil

import pytest

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.slack import FakeSlack


@pytest.fixture
def murph(tmp_path):
    """Murph in this process, with the handbook indexed. Work happens when the test calls `settle`."""
    from tests.support.driver import Murph

    return Murph(tmp_path / "handbook")


@pytest.fixture
def host(tmp_path):
    """A separate home, for the real `murph` command."""
    from tests.support.host import Host

    with Host(tmp_path) as opened:
        yield opened


@pytest.fixture
def slack(murph):
    with FakeSlack() as fake:
        murph.connect(fake)
        yield fake


@pytest.fixture
def model(murph):
    with FakeAnthropic() as fake:
        murph.connect(fake)
        yield fake
    assert not fake.unexpected


@pytest.fixture
def log_in():
    """Returns a Django test client for a new member of these groups."""
    from django.contrib.auth.models import Group, User
    from django.test import Client

    def log_in(*groups, superuser=False):
        user = User.objects.create_user(f"user{User.objects.count()}", is_staff=True, is_superuser=superuser)
        user.groups.set(Group.objects.filter(name__in=groups))
        client = Client()
        client.force_login(user)
        return client

    return log_in


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed.")
    return lambda: _browser(sync_playwright, path)


def _browser(playwright, path):
    with playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser.new_page()
        browser.close()


@pytest.fixture
def page(chromium):
    """A page in a real browser. Use it with `host`: Playwright's event loop rules out the ORM in this process."""
    yield from chromium()

"""Every test gets an empty database and an empty configuration, in a throw-away home."""

import os
import shutil
import tempfile
from importlib import import_module

import django
import pytest

import murph_site  # noqa: F401
from tests.support import environment

pytest_plugins = ["tests.support.fixtures", "tests.support.chat_fixtures"]


def pytest_configure(config):
    environment.isolate()
    os.environ["MURPH_HOME"] = home = tempfile.mkdtemp(prefix="murph-test-")
    config.add_cleanup(lambda: shutil.rmtree(home))
    if environment.POSTGRES_URL:
        database = environment.scratch_database()
        os.environ["DATABASE_URL"] = database.__enter__()
        config.add_cleanup(lambda: database.__exit__(None, None, None))
    django.setup()
    import_module("murph_site.runner.parts").load_all()


@pytest.fixture(scope="session")
def migrated():
    from django.conf import settings

    from murph_site.runner import bootstrap

    settings.ALLOWED_HOSTS.append("testserver")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    bootstrap.prepare_database()


@pytest.fixture(autouse=True)
def clean_slate(migrated, request):
    from django.db import connection, transaction

    from coverage.policy import profiles
    from integrations.host import config, credentials
    from integrations.models import FailedJob

    kept = ("django_migrations", "django_content_type", "auth_permission", "auth_group", "auth_group_permissions")
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.django_table_names(only_existing=False):
            if table not in kept:
                cursor.execute(f'DELETE FROM "{table}"')
        config.path().unlink(missing_ok=True)
        credentials.path().unlink(missing_ok=True)
        profiles.install_registered()
    yield
    # A subscriber's error would otherwise pass unseen.
    if not request.node.get_closest_marker("fails_a_subscriber"):
        assert not list(FailedJob.objects.filter(kind="integrations.outboxevent").values_list("what", "error"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"host", "page", "aws"} & set(item.fixturenames):
            item.add_marker("slow")
        if "cluster" in item.fixturenames:
            item.add_marker("cluster")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("MURPH_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"This test may not be skipped here. {report.longrepr}"
    return report

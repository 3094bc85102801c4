"""One running Murph for all the browser tests of a module, since starting one takes several seconds."""

import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from murph_site import APPS_FOLDER
from tests.support.host import Host

PASSWORD = "a dummy password"
PEOPLE = f"""
from django.contrib.auth.models import Group, User
roles = {{"ann": ["reply reviewer", "pattern approver", "operator"], "bob": ["reply reviewer"], "nobody": []}}
for name, groups in roles.items():
    user = User.objects.create_user(name, password="{PASSWORD}", is_staff=True)
    user.groups.set(Group.objects.filter(name__in=groups))
User.objects.create_superuser("root", password="{PASSWORD}")
"""

expect.set_options(timeout=30_000)


@contextmanager
def serving(folder, documents):
    """For a fixture with `scope="module"`. `documents` are added to the handbook, by name."""
    with Host(folder) as host:
        for name, text in documents.items():
            (folder / "handbook" / name).write_text(text)
        host.up()
        subprocess.run(
            [sys.executable, APPS_FOLDER / "manage.py", "shell", "-v0", "-c", PEOPLE], env=host.env, check=True
        )
        yield host


def log_in(page, host, name):
    page.context.clear_cookies()
    page.goto(f"{host.url}/admin/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_selector("#dashboard")

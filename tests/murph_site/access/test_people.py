import re
from html import unescape

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from coverage.models import ChatAccount
from murph_site.access import users
from tests.support import terminal

PEOPLE = "/admin/auth/user/"


@pytest.fixture
def admin(client_of):
    users.add("root", ["admin"], by="tests")
    return client_of(users.named("root"))


def page_of(name):
    return f"{PEOPLE}{users.named(name).pk}/change/"


def opened(client, name):
    return unescape(re.search(r'name="opened_with" value="(.*?)"', client.get(page_of(name)).text)[1])


def press(client, name, button, value="", **fields):
    return client.post(page_of(name), {button: value, "opened_with": opened(client, name), **fields}, follow=True).text


def test_one_form_adds_a_person_who_can_then_log_in(admin):
    page = admin.post(PEOPLE, {"add": "", "name": "support", "roles": ["reply reviewer"]}, follow=True).text
    password = re.search(r"Their password is (\S+)", page)[1]

    newcomer = Client()
    newcomer.post("/admin/login/", {"username": "support", "password": password})

    assert newcomer.get("/admin/review/queuedreply/", follow=True).redirect_chain == []
    assert "Reply reviewer" in page
    assert password not in admin.get(PEOPLE).text
    assert "already a user" in admin.post(PEOPLE, {"add": "", "name": "Support", "roles": ["auditor"]}).text


@pytest.mark.parametrize("change", [("active", "false"), ("delete", ""), ("save", "")])
def test_the_last_admin_cannot_lock_themselves_out(admin, change):
    assert "only admin" in press(admin, "root", *change, roles=["auditor"])
    assert "only admin" in terminal.refusal("users", "disable", "root")
    assert User.objects.filter(is_superuser=True, is_active=True).count() == 1


def test_disabling_ends_a_persons_sessions_for_good(admin, client_of):
    users.add("leaver", ["operator"], by="tests")
    leaver = client_of(users.named("leaver"))

    assert "Disabled" in press(admin, "leaver", "active", "false")
    press(admin, "leaver", "active", "true")

    assert (leaver.get("/admin/").status_code, admin.get("/admin/").status_code) == (302, 200)


def test_a_stale_tab_does_not_give_a_role_back(admin):
    users.add("mover", ["operator"], by="tests")
    stale = opened(admin, "mover")
    users.set_roles("mover", ["auditor"], by="tests")

    press(admin, "mover", "save", roles=["operator"], email="mover@example.com", opened_with=stale)

    assert users.named("mover").email == "mover@example.com"
    assert users.roles_of(users.named("mover")) == ["auditor"]


def test_a_chat_account_is_linked_and_goes_with_its_person(admin):
    users.add("leaver", ["operator"], by="tests")
    press(admin, "leaver", "link", workspace="slack:T1", actor="U12345678")
    press(admin, "leaver", "unlink", ChatAccount.objects.get(actor="U12345678").pk)
    assert not ChatAccount.objects.exists()
    press(admin, "leaver", "link", workspace="slack:T1", actor="U12345678")

    assert "leaver is deleted" in press(admin, "leaver", "delete")
    assert not ChatAccount.objects.exists()


@pytest.mark.parametrize("name", ["Admin", "Reply-Reviewer"])
def test_a_role_cannot_pass_for_another(admin, name):
    assert "already a role" in admin.post("/admin/auth/group/add/", {"name": name}).text
    assert not Group.objects.filter(name=name).exists()


def test_a_built_in_role_is_read_only(admin):
    page = f"/admin/auth/group/{Group.objects.get(name='operator').pk}/change/"

    assert (admin.get(page).status_code, admin.post(page, {"name": "renamed"}).status_code) == (200, 403)


@pytest.mark.parametrize(
    ("role", "permission"),
    [("operator", "integrations.change_plugin"), ("pattern approver", "safety.change_rules")],
)
def test_a_role_grants_no_more_than_the_manual_says(role, permission):
    users.add("someone", [role], by="tests")

    assert not users.named("someone").has_perm(permission)

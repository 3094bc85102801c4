"""Company sign-in, in a browser against a real provider on loopback."""

import httpx2
import pytest
from django.contrib.auth.models import User
from oidc_provider_mock import run_server_in_thread

from integrations.errors import MurphError
from integrations.host.config import SignInConfig
from murph_site.access import users
from murph_site.access.sign_in import GOOGLE, admit

ROLES = {"admin": ["murph-admins"], "reply-reviewer": ["support"]}
CONFIG = SignInConfig(issuer="https://id.example.com", client_id="murph", roles=ROLES)
BY_GOOGLE = {"issuer": GOOGLE, "claim": "email", "roles": {"admin": ["Support@example.com"]}}


def claims(sub="1", **more):
    return {"sub": sub, "email": "support@example.com", "groups": ["support"], **more}


def test_an_account_follows_its_sub_and_never_its_email():
    users.add("support@example.com", ["admin"], by="tests")
    first = admit(claims(), CONFIG)

    assert admit(claims(email="renamed@example.com"), CONFIG) == first
    assert admit(claims("2"), CONFIG) != first
    assert admit(claims(), CONFIG.model_copy(update={"issuer": "https://other.example.com"})) != first
    assert (first.username, users.roles_of(first)) == ("support@example.com-2", ["reply reviewer"])


def test_a_company_account_never_has_a_password():
    user = admit(claims(email_verified=True, hd="example.com"), CONFIG.model_copy(update=BY_GOOGLE))

    with pytest.raises(MurphError, match="company account"):
        users.reset_password(user.username, by="tests")

    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize(
    ("given", "settings", "why"),
    [
        ({"groups": ["sales"]}, {}, "no role"),
        ({"groups": ["Murph-Admins", "murph-admin\u017f"]}, {}, "no role"),
        ({}, {"roles": {}}, "no role"),
        ({"email_verified": True}, BY_GOOGLE, "does not belong"),
        ({"groups": None, "_claim_names": {"groups": "src1"}}, {}, "too many groups"),
        ({"hd": "evil.example"}, {"require": {"hd": "example.com"}}, "does not belong"),
        ({"email_verified": False}, {"claim": "email", "roles": {"admin": ["support@example.com"]}}, "not verified"),
    ],
)
def test_nobody_is_let_in_by_default(given, settings, why):
    with pytest.raises(MurphError, match=why):
        admit(claims(**given), CONFIG.model_copy(update=settings))

    assert not User.objects.exists()


def test_losing_the_last_role_at_the_provider_ends_every_session(client_of):
    client = client_of(admit(claims(groups=["murph-admins"]), CONFIG))

    with pytest.raises(MurphError, match="no role"):
        admit(claims(groups=[]), CONFIG)

    assert (client.get("/admin/").status_code, users.roles_of(User.objects.get())) == (302, [])


def test_people_sign_in_through_the_provider(host, page, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")

    def sign_in(sub, *groups, button="Authorize"):
        httpx2.put(f"{issuer}/users/{sub}", json={"email": f"{sub}@example.com", "groups": groups}, trust_env=False)
        page.context.clear_cookies()
        page.goto(f"{host.url}/admin/auth/user/")
        page.get_by_role("link", name="Sign in with Okta").click()
        page.get_by_placeholder("sub").fill(sub)
        page.get_by_role("button", name=button, exact=True).click()
        page.wait_for_url(f"{host.url}/**")
        return page.inner_text("body")

    with run_server_in_thread() as provider:
        issuer = f"http://127.0.0.1:{provider.server_port}"
        host.env["OIDC_CLIENT_SECRET"] = "dummy"
        host.configure(sign_in={"name": "Okta", "issuer": issuer, "client_id": "murph", "roles": ROLES})
        # The mock's pages load their styles from elsewhere.
        page.route(lambda url: "//127.0.0.1" not in url, lambda route: route.abort())
        host.up()

        assert "Add a person" in sign_in("lead", "murph-admins")
        # A stray link to the callback logs nobody out.
        page.goto(f"{host.url}/admin/sign-in/company/callback/")
        assert page.locator("#dashboard").count() == 1
        assert "Add a person" not in sign_in("lead", "support")
        assert "no role in Murph" in sign_in("stranger", "sales")
        assert "cancelled" in sign_in("lead", "murph-admins", button="Deny")
        host.run("users", "disable", "lead@example.com", check=True)
        assert "is disabled" in sign_in("lead", "murph-admins")
        page.goto(f"{host.url}/admin/sign-in/company/callback/?code=stolen&state=guessed")
        assert "did not work" in page.inner_text("body")

    with page.expect_navigation():
        page.get_by_role("link", name="Sign in with Okta").click()
    assert "did not work" in page.inner_text("body")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", host.run("users", "password", "admin", check=True).stdout.strip())
    with page.expect_navigation():
        page.get_by_role("button", name="Log in").click()
    page.goto(f"{host.url}/admin/auth/user/")
    assert "Company account" in page.inner_text("body")

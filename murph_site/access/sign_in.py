"""Signing in with a company account. django-allauth speaks OpenID Connect; who is let in is decided here."""

import logging
import re
from datetime import timedelta
from itertools import count
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import auth, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.host.config import SignInConfig
from integrations.http import Service
from integrations.runtime import runtime
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.access import users

logger = logging.getLogger(__name__)

PROVIDER = "company"
SECRET = "OIDC_CLIENT_SECRET"
BY = "sign-in"
GOOGLE = "https://accounts.google.com"
# The provider cannot tell Murph that someone has left, so they have to come back to it this often.
SESSION = timedelta(hours=12)

Claims = dict[str, Any]


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, provider: str | None = None, client_id: str | None = None) -> list[Any]:
        now = runtime.current()
        if not (config := now.config.sign_in) or provider not in (None, PROVIDER):
            return []
        options = {"server_url": config.issuer, "oauth_pkce_enabled": True, "scope": config.scopes}
        client = {"client_id": config.client_id, "secret": now.credentials.need(SECRET, "Company sign-in")}
        return [SocialApp(provider="openid_connect", provider_id=PROVIDER, settings=options, **client)]

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        """Ends allauth's flow, so that none of its sign-up or matching by email can follow."""
        given = sociallogin.account.extra_data
        token, info = given.get("id_token"), given.get("userinfo", {})
        if not (token and (config := runtime.current().config.sign_in)) or info.get("sub") not in (None, token["sub"]):
            raise OAuth2Error("It sent no ID token for this person.")
        # allauth compares it only with what the discovery document says, which may name another tenant.
        if token["iss"].rstrip("/") != config.issuer:
            raise OAuth2Error(f"Its ID token is from {token['iss']}, and sign_in.issuer is {config.issuer}.")
        try:
            user = admit(info | token, config)
        except MurphError as error:
            auth.logout(request)
            raise ImmediateHttpResponse(_refuse(request, str(error))) from error
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        request.session.set_expiry(SESSION)
        raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "admin:index"))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> NoReturn:
        raise ImmediateHttpResponse(_failed(request, details.get("exception") or request.GET.get("error")))


def button(request: HttpRequest) -> dict[str, Any]:
    """For the login page's template: the provider's name, if there is one."""
    return {"company_sign_in": lambda: (config := runtime.current().config.sign_in) and config.name}


def check(now: Runtime) -> str:
    """Tests the settings and the provider's discovery document. Raises `MurphError`."""
    if not (config := now.config.sign_in):
        return "It is off."
    now.credentials.need(SECRET, "Company sign-in")
    users.groups_named(list(config.roles))
    found = Service("The sign-in provider", config.issuer).json("GET", "/.well-known/openid-configuration")
    if (issuer := str(found.get("issuer")).rstrip("/")) != config.issuer:
        raise MurphError(f"The provider calls itself {issuer}. Set sign_in.issuer to that, for your own tenant.")
    callback = reverse("openid_connect_callback", args=[PROVIDER])
    return f"{config.issuer} answers. Its redirect URI must be {now.config.public_url or 'your address'}{callback}"


def admit(claims: Claims, config: SignInConfig) -> User:
    """The person's account, with the roles that the claims give now. Raises `MurphError` if they may not come in."""
    account = {"provider": config.issuer, "uid": str(claims["sub"])}
    refusal = _refusal(claims, config)
    roles = [] if refusal else _roles(claims, config)
    with write(durable=True):
        user = User.objects.filter(socialaccount__provider=config.issuer, socialaccount__uid=account["uid"]).first()
        if roles and not user:
            user = User.objects.create_user(_free_name(claims), is_staff=True)
            SocialAccount.objects.create(user=user, **account)
            audit.record(BY, "added user", user)
        if user:
            user.email = str(claims.get("email") or user.email)[:254]
            users.follow_provider(user, roles, by=BY)
    if not (user and roles):
        raise MurphError(refusal or "Your company account has no role in Murph. Ask one of its admins for one.")
    if not user.is_active:
        raise MurphError("Your account in Murph is disabled.")
    return user


def _refusal(claims: Claims, config: SignInConfig) -> str:
    if config.claim in claims.get("_claim_names", {}):
        return "You are in too many groups for the provider to send them. Murph's admins need to use another claim."
    if config.claim == "email" and claims.get("email_verified") not in (True, "true"):
        return "The provider has not verified your email address."
    # Anyone who once read a mailbox can make a private Google account with its address, and keep it after leaving.
    is_private = config.issuer == GOOGLE and not (claims.get("hd") or str(claims.get("email")).endswith("@gmail.com"))
    if is_private or any(claims.get(name) != value for name, value in config.require.items()):
        return "That account does not belong to this company."
    return ""


def _roles(claims: Claims, config: SignInConfig) -> list[str]:
    """Values match exactly, since a group whose name only looks alike is another group. Addresses may vary in case."""

    def spelt(value: object) -> str:
        return str(value).lower() if config.claim == "email" and str(value).isascii() else str(value)

    claimed = claims.get(config.claim) or []
    values = set(map(spelt, claimed if isinstance(claimed, list) else [claimed]))
    return [role for role, giving in config.roles.items() if not values.isdisjoint(map(spelt, giving))]


def _free_name(claims: Claims) -> str:
    """A name is only a label. One that is taken gets a number, and never that account."""
    wanted = re.sub(r"[^\w.@+-]+", "-", str(claims.get("email") or claims.get("preferred_username") or "person"))[:140]
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("A company sign-in failed: %s", mask(str(cause or "It was started too long ago, or elsewhere.")))
    return _refuse(request, "The sign-in was cancelled or did not work. Try again; Murph's log has the cause.")


def _refuse(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("admin:login")


def _guarded(view: Any) -> Any:
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            response: HttpResponse = view(request, provider_id)
        except (MurphError, OSError, KeyError) as error:  # Also the provider's failures, and answers that lack a key.
            return _failed(request, repr(error))
        return response

    return guarded


urlpatterns = [
    path("<slug:provider_id>/", _guarded(views.login), name="openid_connect_login"),
    path("<slug:provider_id>/callback/", _guarded(views.callback), name="openid_connect_callback"),
]

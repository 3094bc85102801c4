from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from murph_site.access import tokens
from murph_site.models import Scope, Token


class Needs(HttpBearer):
    """A bearer token with any one of these scopes."""

    def __init__(self, *scopes: Scope) -> None:
        super().__init__()
        self._scopes = scopes

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = tokens.find(token)
        if found and {Scope.ALL, *self._scopes}.isdisjoint(found.scopes):
            raise HttpError(403, f"This route needs a token with the scope {' or '.join(self._scopes)}.")
        return found


def who(request: HttpRequest) -> str:
    """The caller, for the audit log."""
    return str(vars(request)["auth"])

from importlib import import_module
from pkgutil import iter_modules

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from integrations.errors import Conflict, MurphError, NotFound, ServiceError
from murph_site.api import routes
from murph_site.api.auth import Needs
from murph_site.models import Scope

STATUSES: dict[type[Exception], int] = {NotFound: 404, Conflict: 409, ServiceError: 503, MurphError: 422}

# A route that names no scope is closed to all but the widest tokens.
api = NinjaAPI(title="Murph", version="1", auth=Needs(Scope.ALL))

for module in iter_modules(routes.__path__, f"{routes.__name__}."):
    api.add_router("", import_module(module.name).router)


@api.exception_handler(MurphError)
def refused(request: HttpRequest, error: MurphError) -> HttpResponse:
    status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
    return api.create_response(request, {"detail": str(error)}, status=status)


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return api.create_response(request, {"detail": "The request's body is too large."}, status=413)

from importlib import import_module
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application

from murph_site.web.bodies import buffered

# Every view is synchronous. Django's own ASGI handler would give each request a new thread, and with it a new
# database connection; a pool of threads keeps both.
_django: Any = get_wsgi_application()
# It imports models, so it has to wait for Django.
_sockets = import_module("murph_site.web.sockets").application

_threads: Any = WSGIMiddleware(_django, workers=16)

application = ProtocolTypeRouter({"http": buffered(_threads), "websocket": _sockets})

from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application

# Every view is synchronous. Django's own ASGI handler would give each request a new thread, and with it a new
# database connection; a pool of threads keeps both.
_django: Any = get_wsgi_application()

application = ProtocolTypeRouter({"http": WSGIMiddleware(_django, workers=16)})

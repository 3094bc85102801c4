from django.urls import reverse

from integrations.channels.base import Link
from integrations.runtime import runtime

LOCAL_URL = "http://127.0.0.1:8000"


def admin_link(label: str, name: str, *args: object) -> Link:
    """A page of the admin, for a message that leaves it."""
    return Link(label, (runtime.current().config.public_url or LOCAL_URL) + reverse(name, args=args))

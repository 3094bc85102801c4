from django.urls import reverse

from integrations.channels.base import Link
from integrations.host import address
from integrations.runtime import runtime


def admin_link(label: str, name: str, *args: object) -> Link:
    """A page of the admin, for a message that leaves it."""
    return Link(label, (runtime.current().config.public_url or address.local_url()) + reverse(name, args=args))

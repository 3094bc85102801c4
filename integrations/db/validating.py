from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from integrations.errors import MurphError


@contextmanager
def as_murph_error() -> Iterator[None]:
    """What Django's validators refuse inside the block is raised as a `MurphError`."""
    try:
        yield
    except ValidationError as error:
        raise MurphError(" ".join(error.messages)) from error

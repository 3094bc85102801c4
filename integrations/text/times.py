from datetime import datetime, tzinfo

from django.utils import formats, timezone


def shown(moment: datetime, zone: tzinfo | None = None) -> str:
    """A time as the admin's own lists write it, by default in the reader's zone."""
    return formats.date_format(timezone.localtime(moment, zone), "DATETIME_FORMAT")

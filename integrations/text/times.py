from datetime import datetime, tzinfo

from django.utils import formats, timezone


def shown(moment: datetime, zone: tzinfo | None = None) -> str:
    """By default in the reader's zone, and as the admin's own lists write it."""
    return formats.date_format(timezone.localtime(moment, zone), "DATETIME_FORMAT")

"""The ledger of calls to language models."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import Sum

from integrations.db.prepared import insert_all
from integrations.models import Spend
from integrations.providers.base import Usage


def record(usages: Iterable[Usage]) -> None:
    insert_all([Spend(**vars(usage)) for usage in usages])


def today(zone: str) -> float:
    """US dollars since midnight in that time zone."""
    midnight = datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0)
    return Spend.objects.filter(at__gte=midnight).aggregate(total=Sum("cost"))["total"] or 0.0

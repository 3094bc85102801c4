"""The ledger of calls to language models."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import Sum

from integrations.db.prepared import insert_all
from integrations.models import Spend
from integrations.providers.base import Usage

_KEPT = ("purpose", "model", "input_tokens", "output_tokens", "cost")


def record(usages: Iterable[Usage]) -> None:
    insert_all([Spend(**{name: getattr(usage, name) for name in _KEPT}) for usage in usages])


def total(usages: Iterable[Usage]) -> float:
    """US dollars. A call whose prices are unknown counts as free."""
    return sum(usage.cost or 0 for usage in usages)


def since(start: datetime) -> float:
    """US dollars in the ledger from that moment on."""
    return Spend.objects.filter(at__gte=start).aggregate(total=Sum("cost"))["total"] or 0.0


def today(zone: str) -> float:
    """US dollars since midnight in that time zone."""
    return since(datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0))

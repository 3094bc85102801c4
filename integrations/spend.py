from collections.abc import Iterable
from dataclasses import asdict

from integrations.models import Spend
from integrations.providers.base import Usage


def record(usages: Iterable[Usage]) -> None:
    Spend.objects.bulk_create(Spend(**asdict(usage)) for usage in usages)

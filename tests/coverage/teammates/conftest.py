from datetime import UTC, datetime

import pytest
import time_machine


@pytest.fixture
def clock():
    """It starts at noon UTC on Wednesday 3 March 2027."""
    with time_machine.travel(datetime(2027, 3, 3, 12, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def add(murph):
    def add(actor, hours="every day 09:00 to 17:00 UTC", workspace="web", **fields):
        return murph.ok("POST", "/teammates", {"workspace": workspace, "actor": actor, "hours": hours, **fields})

    return add

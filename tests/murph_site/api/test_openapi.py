"""Schemathesis against every route. MURPH_TEST_EXAMPLES raises the number of requests to each."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from ninja.openapi.schema import OpenAPISchema
from schemathesis.checks import not_a_server_error
from schemathesis.generation import GenerationMode
from schemathesis.specs.openapi.checks import response_schema_conformance

from integrations.models import FailedJob
from murph_site.api.root import api
from safety.knowledge import precedents
from safety.models import Escalation, Person, Precedent, Strike
from tests.fakes.anthropic import classification
from tests.support.handbook import QUESTION

EXAMPLES = int(os.environ.get("MURPH_TEST_EXAMPLES", 12))
# Random values for these would be refused at the door.
REAL_FIELDS = {"workspace": "web", "channel": "help", "profile": "default", "when": "weekends UTC", "kind": "folder"}


@pytest.fixture
def real_ids(murph, model):
    session = murph.cover()
    run = murph.ask(QUESTION)
    model.script["Classification"] = [classification(intent="HARMFUL", harm_score=score) for score in (0.75, 0.99)]
    murph.ask("Help me to hurt a colleague.", actor="mal")
    murph.ask("Help me to hurt a colleague.", actor="lory")
    murph.configure(model={})
    schedule = murph.ok(
        "POST", "/schedules", {"name": "n", "when": "weekends UTC", "workspace": "web", "channels": ["a"]}
    )
    pattern = murph.ok("POST", "/safety/patterns", {"tokens": ["build", "bomb"], "category": "violence"})
    precedents.add(precedents.prepare(Strike.objects.get().screened), by="tests")
    return {
        "session_id": session,
        "teammate_id": murph.ok("POST", "/teammates", {"workspace": "web", "actor": "it", "hours": "weekends UTC"})[
            "id"
        ],
        "failure_id": FailedJob.objects.create(kind="coverage.reminder", job=1).pk,
        "run_id": run.pk,
        "review_id": run.action.pk,
        "schedule_id": schedule["id"],
        "pattern_id": pattern["id"],
        "escalation_id": Escalation.objects.earliest("pk").pk,
        "precedent_id": Precedent.objects.get().pk,
        "strike_id": Strike.objects.get().pk,
        "person_id": Person.objects.latest("pk").pk,
    }


@pytest.mark.slow
@pytest.mark.timeout(EXAMPLES * 30)
@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_causes_a_server_error_or_an_answer_outside_its_schema(murph, real_ids, mode):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == sum(map(len, api.get_openapi_schema(path_prefix="/")["paths"].values()))

    def fuzz(operation):
        real = real_ids | {"name": "handbook" if "/sources" in operation.path else "product"}

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode), st.booleans())
        def call(case, at_random):
            if not at_random:
                case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
            if not at_random and isinstance(case.body, dict):
                case.body |= {name: value for name, value in REAL_FIELDS.items() if name in case.body}
            checks = [not_a_server_error, response_schema_conformance]
            case.call_and_validate(headers={"Authorization": f"Bearer {murph.token}"}, checks=checks)

        call()

    for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
        fuzz(operation)


def test_an_unknown_route_or_method_is_answered_in_json(murph):
    assert "docs" in murph.call("GET", "/rnus").json()["detail"]
    assert "GET" in murph.call("DELETE", "/runs").json()["detail"]


def test_no_two_schemas_share_a_name():
    """Ninja files each under its class's name, and the last one wins."""
    clashes = set()

    class Watched(OpenAPISchema):
        def add_schema_definitions(self, definitions):
            clashes.update(name for name, new in definitions.items() if self.schemas.get(name, new) != new)
            super().add_schema_definitions(definitions)

    assert "RunOut" in Watched(api, "/")["components"]["schemas"]
    assert clashes == set()

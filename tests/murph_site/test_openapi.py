"""Schemathesis against every route, with some real rows for it to find."""

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.generation import GenerationMode

from murph_site.api.root import api
from tests.support.handbook import QUESTION


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_no_request_causes_a_server_error(murph, mode):
    murph.cover()
    murph.ask(QUESTION)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == sum(map(len, api.get_openapi_schema(path_prefix="/")["paths"].values()))

    for operation in operations:

        @settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def call(case):
            case.call_and_validate(headers={"Authorization": f"Bearer {murph.token}"}, checks=[not_a_server_error])

        call()

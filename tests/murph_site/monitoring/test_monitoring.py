import json
import logging
import resource
from io import StringIO

import pytest
from django.db import connection
from django.test import RequestFactory
from prometheus_client.parser import text_string_to_metric_families

from integrations.errors import MurphError
from murph_site.access import tokens
from murph_site.monitoring import health, heartbeat, logs
from murph_site.runner import bootstrap
from tests.support.handbook import QUESTION


def test_metrics_need_a_token_and_count_what_happened(murph, model):
    murph.cover()
    murph.ask(QUESTION)

    def scrape(scope):
        return murph.http.get("/metrics", headers={"Authorization": f"Bearer {tokens.create(scope, [scope], by='t')}"})

    families = text_string_to_metric_families(scrape("metrics").text)
    samples = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert samples["murph_runs_last_hour", "queued"] == samples["murph_reviews_waiting",] == 1
    assert samples["murph_model_tokens_total", "output", "draft"] == 100
    assert samples["murph_source_documents", "handbook"] == 4
    assert (murph.http.get("/metrics").status_code, scrape("messages").status_code) == (401, 403)


def test_a_log_line_names_its_run_and_hides_secrets(murph, model):
    handler = logging.StreamHandler(written := StringIO())
    handler.setFormatter(logs.Formatter(as_json=True))
    logging.getLogger().addHandler(handler)
    model.script["Draft"] = [500]
    murph.cover(profile="grounded")
    try:
        run = murph.ask(QUESTION)
        logging.getLogger("murph_site").error(
            "Sent %s", "xoxb-1234567890-abc", exc_info=ValueError("xapp-1234567890ab")
        )
    finally:
        logging.getLogger().removeHandler(handler)

    *lines, last = map(json.loads, written.getvalue().splitlines())
    assert [line["run"] for line in lines if "answered 500" in line["event"]] == [run.pk]
    assert [line["outcome"] for line in lines if line.get("run") == run.pk and "outcome" in line] == ["sent"]
    assert (last["event"], last["exception"]) == ("Sent [secret]", "ValueError: [secret]")
    assert "run" not in last
    assert QUESTION not in written.getvalue()


def test_health_needs_a_worker_unless_only_the_web_part_is_asked_about(murph):
    heartbeat.forget()
    assert murph.http.get("/healthz").status_code == 503
    assert "No worker" in murph.http.get("/healthz").json()["detail"]
    assert murph.http.get("/healthz?part=web").status_code == 200

    heartbeat.beat()
    assert murph.http.get("/healthz").json() == {"status": "ok"}
    heartbeat.forget()


def test_health_needs_room_on_the_disk(murph):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, usual[1]))
    try:
        response = health.healthz(RequestFactory().get("/healthz?part=web"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    assert response.status_code == 503 and b"cannot write" in response.content


def test_a_sqlite_without_returning_is_refused_at_the_start(monkeypatch):
    monkeypatch.setattr(connection, "vendor", "sqlite")
    monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)

    with pytest.raises(MurphError, match=r"SQLite 3\.35 or later"):
        bootstrap.prepare_database()

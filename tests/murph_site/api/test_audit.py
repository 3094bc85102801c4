import csv
import json
from io import StringIO

import pytest
from markdown_it import MarkdownIt

from integrations.audit import audit
from integrations.models import AuditEntry
from murph_site.access import tokens
from tests.support import terminal
from tests.support.handbook import QUESTION

TRICKY = ['=HYPERLINK("x")', "@SUM(1)", " -2+3", "a;=1+1", "a\n=1", "Zoë | <b>x</b> [y](z) *q*"]


def test_the_log_says_who_approved_what(murph):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.decide(murph.review(run))

    [entry] = murph.ok("GET", "/audit?verb=approved")["items"]

    assert (entry["by"], entry["subject"]) == ("token:tests", f"The reply of run {run.pk}")
    assert terminal.data("audit", "list", "--by", "token:tests", "--since", "1h")[0]["verb"] == "approved"
    assert terminal.data("audit", "list", "--until", "2001-01-01") == []
    assert murph.call("GET", "/audit", token=tokens.create("r", ["read"], by="tests")).status_code == 403


@pytest.fixture
def export():
    for text in TRICKY:
        audit.record("ana", "changed", text)
    return lambda suffix: terminal.ok("audit", "export", "--format", suffix)


def test_json_lines_are_exact(export):
    assert [json.loads(line)["subject"] for line in export("jsonl").splitlines()] == TRICKY


def test_no_csv_cell_is_a_formula(export):
    subjects = [row["subject"] for row in csv.DictReader(StringIO(export("csv")))]

    assert subjects == ["'" + text for text in TRICKY[:3]] + ["a;'=1+1", "a\n'=1", TRICKY[5]]


def test_markdown_cells_stay_text(export):
    html = MarkdownIt().enable("table").render(export("md"))

    assert html.count("<tr>") == len(TRICKY) + 1
    assert "<td>Zoë | &lt;b&gt;x&lt;/b&gt; [y](z) *q*</td>" in html


def test_the_admin_and_the_api_export_the_same_file(murph, log_in):
    chosen = {"action": "export_csv", "_selected_action": [entry.pk for entry in AuditEntry.objects.all()]}

    from_admin = log_in("auditor").post("/admin/integrations/auditentry/", chosen).getvalue()

    assert b"token:tests" in from_admin
    assert from_admin == murph.call("GET", "/audit/export?format=csv").getvalue()

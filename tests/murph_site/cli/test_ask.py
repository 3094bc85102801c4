import json

import pytest
from django.apps import apps
from typer.testing import CliRunner

from coverage.evaluation import questions
from integrations.errors import MurphError
from integrations.models import Spend
from murph_site.cli import app
from tests.fakes.anthropic import draft
from tests.support.handbook import FACT, QUESTION

CSV = f"""\
question,answer,document
{QUESTION},45 days,ci/logs.md
Where do visitors park?,level 3,
How much memory does a CI runner have?,,runners.md
Which font does the mobile app use?,,
"""


def murph_says(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def stored():
    return {model: model.objects.count() for model in apps.get_models() if model is not Spend}


def test_ask_shows_the_answer_its_evidence_and_the_gate_and_stores_nothing(murph):
    murph_says("ask", "Is the database ready?")
    before = stored()

    said = murph_says("ask", QUESTION)

    assert f"> {FACT}" in said
    assert "Gate:       manual_review." in said
    assert "Evidence from handbook: ci/logs.md" in said
    assert stored() == before


def test_ask_with_a_model_records_the_spend(murph, model):
    answer = json.loads(murph_says("ask", QUESTION, "--profile", "grounded", "--json"))

    assert (answer["outcome"], answer["text"], answer["citations"][0]["document"]) == ("sent", FACT, "ci/logs.md")
    assert answer["cost"] == pytest.approx(sum(Spend.objects.values_list("cost", flat=True)))
    assert answer["cost"] > 0


def test_ask_keeps_to_the_audience(murph):
    assert "45 days" not in murph_says("ask", QUESTION, "--external")


def test_ask_knows_which_channels_have_outsiders(murph):
    murph.cover(channel="customers")
    murph.say("Hello.", channel="customers", external=True, mention=False)

    assert "45 days" not in murph_says("ask", QUESTION, "--channel", "customers")
    assert "45 days" in murph_says("ask", QUESTION, "--channel", "help")


def test_ask_indexes_a_source_that_is_new(murph):
    murph.configure(sources={"fresh": {"kind": "folder", "path": str(murph.folder)}})

    assert "Evidence from fresh: ci/logs.md" in murph_says("ask", QUESTION)


def test_eval_scores_a_file_and_names_what_went_wrong(murph, tmp_path):
    (path := tmp_path / "questions.csv").write_text(CSV)

    said = murph_says("eval", path)

    assert "line 3, WRONG: Where do visitors park?" in said
    assert "answerable questions answered rightly (2 of 3)" in said
    assert "sent replies that are right (2 of 3)" in said
    assert "expected document found first (2 of 2)" in said
    assert "unanswerable questions answered (0 of 1)" in said


def test_eval_of_bare_questions_only_counts_outcomes(murph, tmp_path):
    (path := tmp_path / "questions.jsonl").write_text(json.dumps({"question": QUESTION}))

    assert json.loads(murph_says("eval", path, "--json"))["summary"] == {"sent": {"count": 1, "of": 1}}


def test_eval_fails_when_the_model_does(murph, model, tmp_path):
    (path := tmp_path / "questions.csv").write_text(CSV)
    model.usual["Draft"] = 529

    with pytest.raises(MurphError, match="could not be asked"):
        murph_says("eval", path)


def read(tmp_path, content):
    (path := tmp_path / "questions").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(each.text, each.answer, each.documents) for each in questions.read(path).questions]


@pytest.mark.parametrize(
    "content",
    [
        'question,answer,document\n"Logs, how long?",45,a.md|b.md\n',
        "\ufeffOurs;;\r\n\r\n Question ;Expected answer;Documents;\r\nLogs, how long?;45;a.md | b.md;\r\n;;;\r\n",
        '```csv\nquestion,answer,document\n"Logs,\xa0how long?",45,a.md|b.md\n```\n',
        "document\tnotes\tquestion\tanswer\na.md|b.md\tx\tLogs, how long?\t45",
        '\n{"Question": "Logs, how long?", "answer": 45, "document": ["a.md", "b.md"], "thread": null}\n\n',
        '[\n {\n  "question": "Logs, how long?",\n  "answer": "45",\n  "documents": "a.md|b.md"\n }\n]',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [("Logs, how long?", "45", ("a.md", "b.md"))]


def test_a_single_column_needs_no_quotes(tmp_path):
    assert read(tmp_path, "question\nLogs, how long?") == [("Logs, how long?", "", ())]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("How long?\n", "no column is named 'question'"),
        ("question,answer\n", "holds no questions"),
        ("question,answer\nLogs, how long?,45\n", "line 2: more cells"),
        ('question,answer\n"How long?,45\nWhere?,here\n', "line 2: a quotation mark is never closed"),
        ("question,answer\nHow long?,45\n,here\n", "line 3: the question is missing"),
        ("question,answer,expected\nHow long?,1,2\n", "two columns mean 'answer'"),
        ('{"question": "a"}\n{"question": }', "line 2: this is not valid JSON"),
        ('{"question": "a"}\n\n{"question": {"text": "b"}}', "line 3: 'question' must be text"),
        ("question\nCafé?".encode("utf-16-le"), "is not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, complaint):
    with pytest.raises(MurphError, match=complaint):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_windows_saved_is_read(tmp_path, encoding):
    assert read(tmp_path, "question\r\nCafé at £2?\r\n".encode(encoding)) == [("Café at £2?", "", ())]


def test_eval_scores_what_a_reply_says_apart_from_what_it_cites(murph, model, tmp_path):
    model.usual["Draft"] = draft("Die Build-Logs bleiben 45 Tage lang erhalten.")
    expected = [
        {"must_say": [["six weeks", "45 days"]]},
        {"must_say": ["45 days", "45 hours|deleted"]},
        {"must_not_say": "erhalten"},
    ]
    rows = [json.dumps({"question": QUESTION, "document": "logs.md"} | each) for each in expected]
    (path := tmp_path / "questions.jsonl").write_text("\n".join(rows))

    said = murph_says("eval", path)

    assert "drafts that cite an expected document (3 of 3)" in said
    assert "drafts that say what is expected (1 of 3)" in said
    assert "It does not say: 45 hours or deleted." in said
    assert "It says: erhalten." in said


def test_eval_proposes_the_question_that_a_call_pointed_at(murph, tmp_path):
    murph.cover()
    murph.say(QUESTION, thread="t", mention=False)
    murph.decide(murph.review(murph.ask("^", actor="bo", thread="t")))
    murph.settle()

    murph_says("eval", "--propose", path := tmp_path / "proposed.jsonl")

    assert json.loads(path.read_text())["question"] == QUESTION


def test_eval_proposes_questions_from_reviewed_runs(murph, model, tmp_path):
    path = tmp_path / "proposed.jsonl"
    with pytest.raises(MurphError, match="nothing to propose"):
        murph_says("eval", "--propose", path)
    murph.cover()
    for question, verb, fields in [
        (QUESTION, "approve", {}),
        (QUESTION, "approve", {}),
        ("Where do visitors park?", "approve", {"text": "On level 4, by the lifts. Enjoy!"}),
        ("Who waters the plants?", "reject", {}),
    ]:
        murph.decide(murph.review(murph.ask(question)), verb, **fields)
        murph.settle()

    murph_says("eval", "--propose", path)

    assert list(map(json.loads, path.read_text().splitlines())) == [
        {"question": "Where do visitors park?", "must_say": ["On level 4, by the lifts."]},
        {"question": QUESTION, "must_say": ["45 days"], "document": ["ci/logs.md"]},
    ]
    assert "drafts that say what is expected (1 of 2)" in murph_says("eval", path)
    with pytest.raises(MurphError, match="File exists"):
        murph_says("eval", "--propose", path)

import json
import shutil
from types import SimpleNamespace

import pytest

from coverage.skills import choosing, files
from integrations.errors import MurphError
from tests.support.handbook import QUESTION

RETENTION = "---\ndescription: How long we keep logs and other data.\n---\nAlways say when the data is deleted.\n"


@pytest.fixture
def write(murph):
    murph.cover(profile="grounded")
    files.folder().mkdir()
    yield lambda text, name="retention": (files.folder() / f"{name}.md").write_bytes(text.encode())
    shutil.rmtree(files.folder())


def skills_given(murph, model, question):
    murph.ask(question)
    return json.loads(model.requests["Draft"][-1]["messages"][0]["content"]).get("skills", {})


@pytest.mark.parametrize("text", [RETENTION, "\ufeff\n" + RETENTION.replace("\n", " \r\n")])
def test_a_skill_reaches_the_model_only_for_questions_on_its_subject(murph, model, write, text):
    write(text)

    assert skills_given(murph, model, QUESTION) == {"retention": "Always say when the data is deleted."}
    assert skills_given(murph, model, "Where do visitors park?") == {}


def test_a_skill_needs_one_of_its_sources(murph, model, write):
    write(RETENTION.replace("---\n", "---\nsources: notion, linear\n", 1))
    assert skills_given(murph, model, QUESTION) == {}

    write(RETENTION.replace("---\n", "---\nsources: handbook\n", 1))
    assert list(skills_given(murph, model, QUESTION)) == ["retention"]


def test_a_high_risk_skill_holds_the_draft_with_no_model_too(murph, write):
    write("---\ndescription: Site security.\nkeywords: [visitor]\nrisk: high\n---\nSend guests to reception.", "guests")

    run = murph.ask("Where do visitors park?")

    assert (run.outcome, run.reason) == ("queued", "A high-risk skill applies: guests.")
    assert murph.ask(QUESTION).outcome == "sent"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Just instructions.", "must begin with front matter"),
        ("---\ndescription: x\nrsk: high\n---\n", "line 3: rsk: unknown key. Did you mean 'risk'"),
        ("---\nname: x\n---\n", "description: this key is needed"),
        (RETENTION + "Word. " * 2000, "Shorten"),
    ],
)
def test_a_broken_skill_is_named_and_holds_every_draft(murph, write, text, complaint):
    write(text)

    with pytest.raises(MurphError, match=complaint):
        files.load()
    run = murph.ask(QUESTION)
    assert (run.outcome, "retention.md" in run.reason) == ("queued", True)


@pytest.mark.parametrize(
    ("question", "answering", "chosen"),
    [
        ("Has the login fix been merged yet?", [], ["github"]),
        ("Who is working on the export bug?", [], ["linear"]),
        (QUESTION, ["our-notion"], ["notion"]),
        (QUESTION, [], []),
    ],
)
def test_each_default_source_has_a_skill(question, answering, chosen):
    kinds = ("notion", "github", "linear")
    sources = {f"our-{kind}": SimpleNamespace(options=SimpleNamespace(kind=kind)) for kind in kinds}

    assert list(choosing.choose(question, sources, answering).instructions) == chosen
    assert choosing.choose(question, {}, []).instructions == {}


@pytest.mark.parametrize("kind", ["website", "confluence", "jira", "drive"])
def test_a_source_that_answers_brings_its_skill(kind):
    sources = {"ours": SimpleNamespace(options=SimpleNamespace(kind=kind))}

    assert list(choosing.choose(QUESTION, sources, ["ours"]).instructions) == [kind]

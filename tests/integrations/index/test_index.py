from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from integrations.documents.passages import split
from integrations.index import fulltext, sketches, vectors
from integrations.index.search import search
from integrations.models import Passage, SourceStatus
from integrations.sources.base import Document
from tests.support.handbook import QUESTION


def found(query, sources=("handbook",)):
    return [hit.document for hit in search(query, sources, 10)]


@pytest.fixture(params=["small", "large"])
def crowded(request, murph, monkeypatch):
    """Many pages about builds, and one with a rare word. A large index takes another way through the words."""
    for number in range(12):
        murph.write(f"builds/{number}.md", f"Build step {number} runs the build, and the build step reports.")
    murph.write("cache.md", "A step that uses sccache skips most of its work, as the long story told here explains.")
    murph.sync()
    if request.param == "large":
        monkeypatch.setattr(fulltext, "MATCHES", 5)


def by_words(query, source="handbook"):
    ids = fulltext.matching(fulltext.weigh([query]), [source], 30)
    return [Passage.objects.get(pk=pk).document.key for pk in ids]


def test_a_rare_word_outweighs_common_ones(crowded):
    assert by_words("sccache build step")[0] == "cache.md"


def test_common_words_alone_still_match(crowded):
    assert by_words("build step reports")[0].startswith("builds/")


def test_words_match_only_in_the_sources_asked_for(crowded):
    assert by_words("sccache build step", source="other") == []


@pytest.mark.parametrize("query", ['"', "NEAR(a b) OR *", "' | !x:* & (", "%s %(x)s", "zzyzx"])
def test_search_syntax_in_a_question_is_only_text(crowded, query):
    assert by_words(query) == []


def test_passages_are_found_by_their_words_before_they_have_vectors(murph):
    SourceStatus.objects.update(name="fresh")
    Passage.objects.update(source="fresh", vector=None)

    assert found(QUESTION, ["fresh"])[0] == "ci/logs.md"


def test_a_large_index_finds_what_a_small_one_does(murph, monkeypatch):
    for number in range(30):
        murph.write(f"rooms/{number}.md", f"Meeting room {number} has a screen and {number + 2} chairs.")
    murph.sync()
    questions = ["Wie lange werden Protokolle aufbewahrt?", "Wo parken Besucher?", QUESTION]
    exact = [search(each, ["handbook"], 1) for each in questions]
    monkeypatch.setattr(vectors, "SMALL", 0)
    monkeypatch.setattr(vectors, "SHORTLIST", 3)
    monkeypatch.setattr(sketches, "ROUGH", 8)
    SourceStatus.objects.update(stamp=uuid4())

    assert [search(each, ["handbook"], 1) for each in questions] == exact
    assert not len(vectors.load("handbook", SourceStatus.objects.get(name="handbook").stamp).vectors)


def test_a_change_reads_only_the_new_vectors(murph):
    found(QUESTION)
    murph.write("office/parking.md", "# Bicycles\n\nThe racks are behind the loading bay.")
    murph.sync()
    new = Passage.objects.get(document__key="office/parking.md").pk

    with CaptureQueriesContext(connection) as queries:
        assert found("Where can I leave my bike?")[0] == "office/parking.md"

    [read] = [query["sql"] for query in queries if '"vector" AS' in query["sql"] and "JOIN" not in query["sql"]]
    assert f"IN ({new})" in read


@pytest.mark.parametrize("small", [1000, 0])
def test_the_search_follows_documents_that_come_and_go(murph, monkeypatch, small):
    monkeypatch.setattr(vectors, "SMALL", small)
    assert "ci/logs.md" in found(QUESTION)
    (murph.folder / "ci/logs.md").unlink()
    murph.write("bikes.md", "The racks for bicycles are behind the loading bay.")
    murph.sync()

    assert sorted(found(QUESTION)) == ["bikes.md", "ci/runners.md", "office/parking.md", "people/bands.md"]


def pieces(markdown):
    return [piece.text for piece in split(Document("key", "1", "", markdown))]


def test_each_part_of_a_long_table_keeps_its_head():
    head, rows = "| Plan | Seats |\n|---|---|", [f"| Plan {number} | {number} |" for number in range(200)]

    parts = pieces("\n".join([head, *rows]))

    assert len(parts) > 1
    assert all(part.startswith(f"{head}\n") for part in parts)
    assert [row for part in parts for row in part.split("\n")[2:]] == rows


def test_each_part_of_a_long_code_block_is_still_code():
    lines = [f"# step {number}" for number in range(300)]

    parts = [part.split("\n") for part in pieces("\n".join(["```sh", *lines, "```"]))]

    assert len(parts) > 1
    assert {(part[0], part[-1]) for part in parts} == {("```sh", "```")}
    assert [line for part in parts for line in part[1:-1]] == lines

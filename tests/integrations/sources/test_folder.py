import pytest

from integrations.index.search import search
from integrations.index.status import describe
from integrations.models import Passage
from tests.support.handbook import QUESTION
from tests.support.sources import source

CLEAN = "# Café\n\nThe café opens at 07:45 on weekdays.\n"


def best(query):
    return search(query, ["handbook"], 1)[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cafe.md", CLEAN.encode("utf-8-sig")),
        ("cafe.md", CLEAN.replace("\n", "\r\n")),
        ("CAFE.MD", f"---\ntags: [food]\n---\n{CLEAN}"),
        ("cafe.txt", "Café\n====\n\nThe café opens at 07:45 on weekdays.\n"),
        ("cafe.rst", ".. _cafe:\n\n~~~~\nCafé\n~~~~\n\nThe café opens at 07:45 on weekdays.\n"),
        ("cafe.html", "<nav>Home</nav><h1>Caf&eacute;</h1><script>x()</script><p>The café opens at 07:45 on weekdays."),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(murph, name, content):
    murph.write(name, content)
    murph.sync()

    hit = best("When does the cafe open?")

    assert (hit.document, hit.heading, hit.text) == (name, "Café", "The café opens at 07:45 on weekdays.")


@pytest.mark.parametrize(
    ("text", "query"),
    [("会議室は三階にあります。", "会議室はどこですか"), ("Столовая на пятом этаже.", "Где столовая?")],
)
def test_other_scripts_are_found(murph, text, query):
    murph.write("other.md", text)
    murph.sync()

    assert best(query).text == text


def test_an_unreadable_file_is_reported_and_the_rest_is_indexed(murph):
    murph.write("broken.md", b"PK\x03\x04\x00\x00")

    status = murph.sync()

    assert "broken.md is not text" in status.unreadable[0]
    assert status.documents == 4


def test_a_sync_touches_only_what_changed(murph):
    untouched = Passage.objects.get(document__key="ci/logs.md").pk
    murph.write("ci/runners.md", "# Runners\n\nEach runner has 64 GB.")
    (murph.folder / "office/parking.md").unlink()

    assert murph.sync().documents == 3

    assert Passage.objects.get(document__key="ci/logs.md").pk == untouched
    assert best("runner memory").text == "Each runner has 64 GB."
    assert best("visitors garage").document != "office/parking.md"


def test_a_missing_folder_is_an_error_that_keeps_the_index(murph):
    murph.folder.rename(murph.folder.with_name("moved"))

    assert "is not a folder" in murph.sync().error
    assert Passage.objects.count() == 4


def test_a_hit_is_reread_before_it_is_quoted(murph):
    murph.cover(profile="yolo")
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.")

    assert "7 days" in murph.ask(QUESTION).action.text


def test_a_link_out_of_the_folder_is_not_followed(murph, tmp_path):
    (tmp_path / "private.md").write_text("The vault code is 4417.")
    (murph.folder / "link.md").symlink_to(tmp_path / "private.md")

    assert murph.sync().documents == 4


def test_search_operators_are_just_text(murph):
    assert best('build "logs* AND NOT (kept) OR:* !&| NEAR/2').document == "ci/logs.md"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cafe.md", "The café opens at 07:45. <!-- It opens at 09:00. -->"),
        ("cafe.md", "<!-- It opens at 09:00. -->The café opens at 07:45."),
        ("cafe.md", "The café opens at 07:45.\n\n <!--\nIt opens at 09:00.\n\nBring `cash`.\n-->"),
        ("cafe.mdx", "The café opens at 07:45.\n\n{/* It opens at 09:00. */}"),
        ("cafe.rst", ".. It opens at 09:00.\n   Bring cash.\n\n..\n   Or later.\n\nThe café opens at 07:45."),
        ("cafe.html", '<div id="table-of-contents"><a href="#a">When it opens</a></div><p>The café opens at 07:45.'),
    ],
)
def test_comments_and_tables_of_contents_are_left_out(murph, name, content):
    murph.write(name, content)
    murph.sync()

    assert best("When does the cafe open?").text.strip() == "The café opens at 07:45."


@pytest.mark.parametrize("text", ["Write `<!-- more -->` to fold a post.", "```\n<!-- more --> folds a post\n```"])
def test_a_comment_in_code_stays(murph, text):
    murph.write("blog.md", text)
    murph.sync()

    assert best("How do I fold a post?").text == text


def test_a_link_to_a_secret_inside_the_folder_is_not_followed(murph):
    for secret in (".env", "id_rsa"):
        murph.write(secret, "The vault code is 4417.")
        (murph.folder / f"{secret.strip('.')}.txt").symlink_to(murph.folder / secret)

    assert murph.sync().documents == 4


def test_files_of_other_kinds_are_named_and_are_no_fault(murph):
    for name in ("a.png", "b.PNG", "Makefile"):
        murph.write(name, "x")

    status = murph.sync()

    assert status.unreadable == [
        "Murph does not read files with no extension: Makefile.",
        "Murph does not read .png files: a.png, b.PNG.",
    ]
    assert describe(status).tone == "good"


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("cafe.md", '--8<-- "parts/hours.inc:2:2"'),
        ("cafe.md", '```\n--8<-- "parts/hours.inc:2:2"\n```'),
        ("cafe.md", "```{include} parts/hours.inc\n:start-line: 1\n```"),
        ("cafe.rst", ".. literalinclude:: parts/hours.inc\n   :lines: 2"),
        ("cafe.rst", ".. include:: /parts/hours.inc\n   :start-after: Draft"),
    ],
)
def test_an_included_file_is_read_and_followed_when_it_changes(murph, name, page):
    murph.write(name, page)
    for hour in ("07:45", "08:15"):
        murph.write("parts/hours.inc", f"Draft\nThe café opens at {hour}.\n")
        murph.sync()

        assert best("When does the cafe open?").text.strip("`\n") == f"The café opens at {hour}."


@pytest.mark.parametrize("path", ["../private.md", "/../private.md", ".env", "link.md", "missing.md"])
def test_nothing_is_included_from_outside_or_from_a_hidden_file(murph, path):
    (outside := murph.folder.parent / "private.md").write_text("The vault code is 4417.")
    (murph.folder / "link.md").symlink_to(outside)
    murph.write(".env", "The vault code is 4417.")
    murph.write("cafe.md", f'--8<-- "{path}"')

    assert source("handbook").read("cafe.md").markdown == f"[Not included: {path}]"


def test_a_page_that_includes_itself_comes_to_an_end(murph):
    murph.write("cafe.md", 'Open.\n\n--8<-- "cafe.md"')

    assert source("handbook").read("cafe.md").markdown.endswith("Open.\n\n[Not included: cafe.md]")


@pytest.mark.parametrize("form", ["```\n{}\n```", "{}", "- Key:\n\n{}"])
def test_a_private_key_is_masked_before_it_is_cut(murph, form):
    lines = [f"{number:04}{'Ab+/' * 15}" for number in range(50)]
    key = "\n".join(["-----BEGIN PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----"])
    murph.write("keys.md", f"{form.format(key)}\n\nA key starts with `-----BEGIN PRIVATE KEY-----`. Ops rotates it.")
    murph.sync()

    [text] = Passage.objects.filter(document__key="keys.md").values_list("text", flat=True)

    assert "Ab+" not in text
    assert text.endswith("Ops rotates it.")


@pytest.mark.parametrize(
    ("page", "gate"),
    [
        ("# Build logs\n\n> Deprecated: see the wiki.\n\nBuild logs are kept for 7 days.", "outdated_page"),
        ('# Build logs\n\nBuild logs are kept for 7 days, except:\n\n--8<-- "../exceptions.md"', "incomplete_page"),
    ],
)
def test_an_outdated_or_incomplete_page_is_never_sent_unreviewed(murph, page, gate):
    murph.cover(profile="yolo")
    murph.write("ci/logs.md", page)
    murph.sync()

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate) == ("queued", gate)

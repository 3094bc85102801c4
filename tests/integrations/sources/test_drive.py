import json

import pytest
from aiohttp import web

from integrations.errors import MurphError, NotFound
from integrations.host import credentials
from integrations.index import status
from integrations.models import Passage
from tests.fakes.drive import EMAIL, ROOT, key_file
from tests.support.files import docx, paragraph, pdf, pptx, run, slide_table, text_lines, xlsx
from tests.support.sources import indexed, source

QUESTION = "When are the staging databases restored?"
FACT = "The staging databases are restored every Tuesday."


def is_read(key):
    try:
        return bool(source("drive").read(key))
    except NotFound:
        return False


def test_docs_sheets_slides_and_uploads_are_read(murph, drive):
    rows = [["Office", "Allowance"], ["Lisbon", "40 euros"]]
    image = "\n\n![][image1]\n\n[image1]: <data:image/png;base64,iVBORw0KGgoAAAANSUhEUg>"
    expected = {
        drive.add("Restores v1.2", FACT + image): FACT,
        drive.add("Allowances", xlsx(rows), "spreadsheet"): "| Lisbon | 40 euros |",
        drive.add(
            "Offices", pptx(("Allowances", lambda slide: slide_table(slide, rows))), "presentation"
        ): "| Lisbon | 40 euros |",
        drive.add("Scan 3.4", pdf(text_lines(FACT)), "application/pdf"): FACT,
        drive.add("Policy.docx", docx(paragraph(run(FACT))), "application/octet-stream"): FACT,
    }

    assert murph.sync("drive").unreadable == []

    for key, text in expected.items():
        [passage] = Passage.objects.filter(document__key=key)
        assert passage.text.endswith(text)
        assert passage.document.title == drive.files[key]["name"].removesuffix(".docx")


def test_only_what_the_whole_folder_may_read_is_read(murph, drive):
    deep = drive.add("Restores", FACT, parent=drive.add("Runbooks", kind="folder"))
    narrowed = drive.add("Managers", kind="folder", inheritedPermissionsDisabled=True)
    drive.add("Layoffs", FACT, parent=drive.add("Plans", kind="folder", parent=narrowed))
    drive.add("View only", FACT, capabilities={"canDownload": False})
    drive.add("Binned", FACT, trashed=True)
    drive.add("Elsewhere", FACT, parent=drive.add("Shared by mistake", kind="folder", parent=None))
    drive.add("To elsewhere", kind="shortcut")
    drive.add("Team.png", b"PNG", "image/png")
    drive.add("prod.env", "KEY=1", "text/plain")
    drive.add("Old.doc", b"DOC", "application/msword")

    row = murph.sync("drive")

    assert indexed("drive") == set(filter(is_read, list(drive.files))) == {deep}
    assert [each.removeprefix("Murph does not read ") for each in row.unreadable] == [
        "Old.doc is in a format that Murph does not read. Save it as .docx.",
        "folders and files with limited access, or that may not be downloaded: 2 left out.",
        "shortcuts, only the files that lie in the folders themselves: 1 left out.",
        "images and other files that are no documents: 2 left out.",
    ]


@pytest.mark.parametrize("change", [{"inheritedPermissionsDisabled": True}, {"parents": ["1Somewhere_else"]}])
def test_a_file_whose_folder_was_narrowed_or_moved_after_the_sync_is_not_quoted(murph, drive, change):
    folder = drive.add("Runbooks", kind="folder")
    drive.add("Restores", FACT, parent=folder)
    murph.sync("drive")
    drive.files[folder] |= change

    assert murph.ask(QUESTION).outcome == "abstained"


def test_a_file_that_moved_to_an_archive_waits_for_review(murph, drive):
    key = drive.add("Staging database restores", FACT)
    murph.sync("drive")
    drive.files[key]["parents"] = [drive.add("Archive", kind="folder")]

    assert murph.ask(QUESTION).gate == "outdated_page"


def test_nothing_is_downloaded_twice_nor_past_its_limit(murph, drive):
    drive.add("Restores", FACT)
    drive.add("Keynote", b"x" * 10_000_001, "presentation")
    drive.add("Film.pdf", kind="application/pdf", size=str(10**9))
    first = murph.sync("drive")

    second = murph.sync("drive")
    murph.ask(QUESTION)

    assert first.unreadable == second.unreadable
    assert ["exports at most 10 MB" in first.unreadable[0], "over 100 MB" in first.unreadable[1]] == [True, True]
    assert len(drive.paths("/export")) == 2
    assert not [query for _, query in drive.requests if "alt" in query]


def test_a_partial_listing_keeps_the_index(murph, drive):
    key = drive.add("Restores", FACT)
    murph.sync("drive")
    drive.incomplete = True

    assert murph.sync("drive").unreadable == ["Google Drive listed only part of Handbook."]
    assert indexed("drive") == {key}


def test_a_listing_that_is_not_found_keeps_the_index(murph, drive):
    key = drive.add("Restores", FACT, parent=drive.add("Runbooks", kind="folder"))
    murph.sync("drive")
    drive._list = lambda query: web.json_response({}, status=404)

    assert murph.sync("drive").unreadable == ["Google Drive listed only part of Handbook."]
    assert indexed("drive") == {key}


def test_one_folder_of_a_shared_drive_is_read_without_membership(murph, attach, drive):
    folder = drive.add("Runbooks", kind="folder")
    key = drive.add("Restores", FACT, parent=folder)
    drive.is_member = False
    del drive.files[ROOT]
    attach("drive", folders=[folder])

    assert murph.sync("drive").unreadable == []
    assert indexed("drive") == {key}


def test_the_test_says_whom_to_share_a_folder_with(drive):
    del drive.files[ROOT]

    with pytest.raises(MurphError, match=f"shared with {EMAIL}"):
        status.test_connection("drive")


@pytest.mark.parametrize(
    ("key", "cause"),
    [("AIza-an-api-key", "not a service account's key"), ('{"client_email":"a","private_key":"b"}', "damaged")],
)
def test_a_key_of_the_wrong_kind_is_explained(murph, drive, key, cause):
    murph.secrets["GOOGLE_SERVICE_ACCOUNT"] = key
    murph.configure()

    assert cause in murph.sync("drive").error


def test_the_set_up_form_takes_a_pasted_key_file(murph, drive, log_in):
    del murph.secrets["GOOGLE_SERVICE_ACCOUNT"]
    murph.configure()
    pasted = json.dumps(key_file(), indent=2).replace("\n", "")
    form = {"form": "sources", "name": "drive", "replace": "on"}
    form |= {"option_folders": f"drive.google.com/drive/folders/{ROOT}", "GOOGLE_SERVICE_ACCOUNT": pasted}

    page = log_in(superuser=True).post("/admin/setup/sources/?kind=drive", form, follow=True).text

    assert "drive works: Can read Handbook" in page
    assert "PRIVATE KEY" not in page
    assert "Paste all of a service account&#x27;s JSON key file" in page


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_key_file_is_stored_as_it_was_saved(murph, mark):
    name = "GOOGLE_SERVICE_ACCOUNT"

    credentials.store({name: credentials.clean(name, mark + json.dumps(key_file(), indent=2) + "\n")})

    assert json.loads(credentials.stored()[name]) == key_file()

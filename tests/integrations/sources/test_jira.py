import pytest

from integrations.errors import NotFound
from tests.support.sources import cited, indexed, source

QUESTION = "How often are the staging databases restored?"
FACT = "<p>The staging databases are restored every Tuesday.</p>"


def test_a_key_is_answered_with_the_state_of_the_moment(murph, jira):
    jira.add("OPS-12", "Exports time out")
    murph.sync("jira")
    done = {"status": {"name": "Closed"}, "resolution": {"name": "Won't Do"}, "resolutiondate": "2025-04-01T09:00:00Z"}
    jira.issues["OPS-12"]["fields"] |= done | {"fixVersions": [{"name": "4.2"}]}

    run = murph.ask("What is the status of ops-12?")

    assert cited(run) == [("jira", "OPS-12")]
    assert "is Closed. It was resolved as Won't Do on 2025-04-01." in run.action.text
    assert run.action.citations[0].url == f"{jira.url}/browse/OPS-12"


def test_secured_issues_restricted_comments_and_internal_notes_are_left_out_and_counted(murph, jira):
    for number in range(1, 5):
        jira.add(f"OPS-{number}", "Restores", FACT, security={"name": "Managers"} if number == 3 else None)
    jira.add("HR-1", "Layoffs", FACT)
    jira.comment("OPS-1", "<p>For managers.</p>", visibility={"type": "role", "value": "Managers"})
    jira.comment("OPS-1", "<p>An internal note.</p>", jsdPublic=False)
    jira.comment("OPS-1", "<p>For everyone.</p>")

    first, second = murph.sync("jira"), murph.sync("jira")

    assert indexed("jira") == {"OPS-1", "OPS-2", "OPS-4"}
    assert source("jira").read("OPS-1").markdown.partition("# Comment")[2] == " by Ann on 2025-03-04\n\nFor everyone."
    assert first.unreadable == second.unreadable
    assert first.unreadable == [
        "Murph does not read restricted issues, or their subtasks: 1 left out.",
        "Murph does not read restricted comments or internal notes: 2 left out.",
    ]


def test_an_issue_for_some_roles_is_left_out_with_its_subtasks(murph, jira):
    for subtask, parent in (("OPS-3", "OPS-1"), ("OPS-4", "OPS-2")):
        jira.add(subtask, "Restores", FACT, issuetype={"subtask": True}, parent={"key": parent})
    jira.add("OPS-2", "Restores", FACT)
    jira.add("OPS-1", "Restores", FACT, issuerestriction={"issuerestrictions": {"projectrole": [{"id": "10002"}]}})

    row = murph.sync("jira")

    assert indexed("jira") == {"OPS-2", "OPS-4"}
    assert row.unreadable == ["Murph does not read restricted issues, or their subtasks: 2 left out."]
    assert source("jira").read("OPS-4").title == "OPS-4: Restores"
    for key in ("OPS-1", "OPS-3"):
        with pytest.raises(NotFound):
            source("jira").read(key)


def test_a_link_to_another_issue_does_not_give_its_summary_away(jira):
    jira.add("OPS-1", "Restores", '<p>See <a href="/browse/HR-1" title="Layoffs" class="issue-link">HR-1</a>.</p>')

    assert source("jira").read("OPS-1").markdown.endswith(f"See [HR-1]({jira.url}/browse/HR-1).")


def test_a_comment_that_was_restricted_after_the_sync_is_not_quoted(murph, jira):
    jira.add("OPS-1", "Restores")
    jira.comment("OPS-1", FACT)
    murph.sync("jira")
    assert "Tuesday" in murph.ask(QUESTION).action.text
    jira.issues["OPS-1"]["comments"][0]["visibility"] = {"type": "group", "value": "managers"}

    assert "Tuesday" not in str(murph.replies(murph.ask(QUESTION)))


def test_an_issue_that_moved_out_of_the_projects_is_not_read(jira):
    jira.add("HR-9", "Layoffs", FACT)
    jira.moved["OPS-1"] = "HR-9"

    for key in ("OPS-1", "HR-9", "OPS-1/../HR-9"):
        with pytest.raises(NotFound):
            source("jira").read(key)
    assert jira.paths() == ["/rest/api/3/issue/OPS-1"]


@pytest.mark.parametrize(("key", "author"), [("HELP-1", "atlassian"), ("OPS-1", "customer"), ("OPS-1", "app")])
def test_what_outsiders_may_have_written_waits_for_review(murph, attach, jira, key, author):
    attach("jira", projects=["ops", "help"])
    jira.add(key, "Staging database restores", FACT)
    jira.comment(key, "<p>Thanks.</p>", author={"displayName": "Cy", "accountType": author})
    murph.sync("jira")

    assert murph.ask(QUESTION).gate == "outside_evidence"


def test_rich_text_keeps_its_code_and_tables(murph, jira):
    table = "<table><tr><th>Database</th><th>Restored</th></tr><tr><td>staging</td><td>every Tuesday</td></tr></table>"
    html = f'<h2><a name="Plan"></a>Staging database restores</h2>{table}<pre>restore --all *\n\n  &lt;db&gt;</pre>'
    jira.add("OPS-1", "Restores", html)
    murph.sync("jira")

    text = murph.ask(QUESTION).action.text

    assert "every Tuesday" in text
    assert "> restore --all *\n>\n>   <db>" in text
    assert "{#" not in text


def test_a_confluence_link_on_the_same_site_names_no_issue(jira):
    text = f"{jira.url}/wiki/spaces/OPS/pages/1/OPS-4+review {jira.url}/browse/OPS-5 https://other.example/browse/OPS-6"

    assert source("jira").references(text) == ["OPS-5"]

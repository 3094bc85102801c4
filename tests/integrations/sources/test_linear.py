import pytest

from integrations.errors import NotFound
from tests.fakes.linear import comment
from tests.support.sources import cited, indexed, source

CAUSE = "The login loop was caused by an expired session cookie."


@pytest.mark.parametrize("name", ["ENG-123", "eng-123", "https://linear.app/acme/issue/ENG-123/fix-eng-124"])
def test_a_named_issue_gives_its_state_as_of_now(murph, linear, name):
    issue = linear.add_issue("ENG-123", "Fix the login loop", assignee={"name": "Ada"})
    linear.add_issue("ENG-124", "Fix the logout loop", state="Done")
    murph.sync("linear")
    issue["state"] = {"name": "In Review"}

    run = murph.ask(f"What's the status of {name}?")

    assert (run.outcome, cited(run)) == ("sent", [("linear", "ENG-123")])
    assert "ENG-123 is In Review" in run.action.text


def test_a_sync_pages_through_the_allowed_teams_only(murph, linear):
    for number in range(1, 6):
        linear.add_issue(f"ENG-{number}", "A bug", trashed=number == 5)
    hidden = linear.add_issue("SEC-1", "A hole")
    ours, theirs = linear.add_project("a1", "Atlas"), linear.add_project("b2", "Audit", team="SEC")
    linear.add_document("d1", "Plan", "Text.", project=ours)
    linear.add_document("d2", "Notes", "Text.", team=linear.teams["ENG"])
    linear.add_document("d3", "Findings", "Text.", project=theirs)
    linear.add_document("d4", "Exploit", "Text.", issue=hidden)
    linear.add_document("d5", "Strategy", "Text.")

    murph.sync("linear")

    assert indexed("linear") == {"ENG-1", "ENG-2", "ENG-3", "ENG-4", "project/a1", "document/d1", "document/d2"}
    linear.requests.clear()
    linear.issues["ENG-2"]["updatedAt"] = "2026-12-01T00:00:00.000Z"
    murph.sync("linear")
    assert [body["variables"]["number"] for _, body in linear.requests if "number" in body["variables"]] == [2]


def test_one_question_reads_only_a_few_issues(murph, linear):
    for number in range(1, 13):
        linear.add_issue(f"ENG-{number}", "Login loop", CAUSE)
    murph.sync("linear")
    linear.requests.clear()

    murph.ask("What caused the login loop?")

    assert len(linear.requests) == 5


def test_other_teams_cannot_be_named(linear):
    linear.add_issue("SEC-1", "A hole")
    project = linear.add_project("b2", "Audit", team="SEC")
    document = linear.add_document("d3", "Findings", "Text.", project=project)

    keys = source("linear").references(f"SEC-1, UTF-8, {project['url']} {document['url']}")

    assert keys == ["project/b2", "document/d3", "SEC-1"]
    assert source("linear").find("findings") == source("linear").find("hole") == []
    for key in keys:
        with pytest.raises(NotFound):
            source("linear").read(key)


def test_another_teams_issue_is_not_answered_with_ours(murph, linear):
    linear.add_issue("ENG-123", "Fix the login loop")
    murph.sync("linear")
    linear.requests.clear()

    assert murph.ask("What is the status of issue SEC-123?").outcome == "abstained"
    assert linear.requests == []


def test_a_late_comment_answers(murph, linear):
    linear.add_issue("ENG-1", "Login loop", comments=[*(comment("Looking.") for _ in range(4)), comment(CAUSE)])
    murph.sync("linear")

    run = murph.ask("What caused the login loop?")

    assert (run.outcome, CAUSE in run.action.text) == ("sent", True)


@pytest.mark.parametrize("author", [{"externalUser": {"name": "A customer"}}, {"botActor": {"name": "Support desk"}}])
def test_a_customers_comment_is_reviewed_first(murph, linear, author):
    linear.add_issue("ENG-1", "Login loop", comments=[comment(CAUSE, user=None, **author)])
    murph.sync("linear")

    assert murph.ask("What caused the login loop?").gate == "outside_evidence"


def test_projects_and_documents_answer(murph, linear):
    project = linear.add_project("a1", "Atlas", health="atRisk", targetDate="2027-03-01", lastUpdate=comment("Slow."))
    linear.add_document("d1", "Atlas design", "Atlas stores its map tiles in Postgres.", project=project)
    murph.sync("linear")

    assert "at risk" in murph.ask("What is the status of the Atlas project?").action.text
    assert cited(murph.ask("Where does Atlas store map tiles?")) == [("linear", "document/d1")]


def test_partial_data_is_not_taken_for_deletions(murph, linear):
    linear.add_issue("ENG-1", "Login loop")
    murph.sync("linear")
    linear.holes = True

    assert "Internal error" in murph.sync("linear").error
    assert indexed("linear") == {"ENG-1"}


def test_a_lost_team_is_forgotten_and_reported(murph, linear):
    linear.add_issue("ENG-1", "Login loop")
    murph.sync("linear")
    del linear.teams["ENG"]

    status = murph.sync("linear")

    assert (status.documents, "no team ENG" in status.unreadable[0]) == (0, True)

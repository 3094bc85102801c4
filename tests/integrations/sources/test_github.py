import time

import pytest

from integrations.errors import NotFound
from tests.fakes.github import AT, by
from tests.support.sources import cited, failures, indexed, source

DEPLOYS = "# Deploys\n\nProduction deploys are frozen on Fridays after 14:00.\n"
WORKAROUND = "The workaround for the export timeout is to set the batch size to 500."


def check(name, conclusion):
    return {"name": name, "status": "completed" if conclusion else "in_progress", "conclusion": conclusion}


@pytest.mark.parametrize("name", ["#482", "PR 482", "acme/api#482", "LINK"])
def test_a_named_pull_request_gives_its_state_and_checks(murph, github, name):
    github.add_pull(481, "Retry failed uploads", state="closed", pull_request={"merged_at": AT})
    murph.sync("github")
    github.add_pull(482, "Retry failed webhooks")
    github.checks = [check("lint", "success"), check("unit", "failure"), check("e2e", None)]
    github.reviews = [{"state": "APPROVED", **by("grace")}]

    run = murph.ask(f"What is the status of {name.replace('LINK', github.link('pull/482/files'))}?")

    assert (run.outcome, cited(run)) == ("sent", [("github", "acme/api#482")])
    assert "is open, and not merged into main yet" in run.action.text
    state = source("github").read("acme/api#482").markdown
    assert "failed: unit. These CI checks are still running: e2e. CI checks that passed: 1 of 3." in state
    assert "approved by grace." in state


@pytest.mark.parametrize("question", ["What was the root cause of {}?", "Which customers asked for {}?"])
def test_naming_a_pull_request_does_not_make_its_state_an_answer(murph, github, question):
    github.add_pull(482, "Retry failed webhooks")

    assert murph.ask(question.format(github.link("pull/482"))).outcome != "sent"


def test_checks_that_changed_since_the_sync_are_read_afresh(murph, github):
    github.add_pull(482, "Retry failed webhooks")
    github.checks = [check("unit", "success")]
    murph.sync("github")
    github.checks = [check("unit", "failure")]

    assert "failed: unit" in murph.ask("Did the CI checks fail on the pull request that retries webhooks?").action.text


def test_a_follow_up_is_about_the_pull_request_named_earlier(murph, github):
    murph.sync("github")
    github.add_pull(482, "Retry failed webhooks", state="closed", pull_request={"merged_at": AT})
    thread = murph.say("I opened #482 for this.", actor="teammate", mention=False)["id"]

    assert "merged, on 2026-11-03" in murph.ask("Is that pull request merged yet?", thread=thread).action.text


@pytest.mark.parametrize("name", ["#999", "acme/secret#481", "LINK"])
def test_a_missing_or_closed_off_number_is_not_answered_with_another(murph, github, name):
    name = name.replace("LINK", github.link("pull/481", "acme/secret"))
    github.add_pull(481, "Retry failed uploads")
    murph.sync("github")

    assert murph.ask(f"What is the status of pull request {name}?").outcome == "abstained"
    assert github.paths("secret") == []


def test_a_token_that_may_not_read_checks_says_so(github):
    github.add_pull(482, "Retry failed webhooks")
    github.checks = None

    assert "may not read its checks" in source("github").read("acme/api#482").markdown


def test_a_fine_grained_token_reads_workflow_runs_and_statuses(github):
    github.add_pull(482, "Retry failed webhooks")
    github.checks, github.workflow_runs = None, [check("unit", "success"), check("unit", "failure")]
    github.statuses = [{"context": "buildkite", "state": "error"}]

    state = source("github").read("acme/api#482").markdown

    assert "failed: buildkite. CI checks that passed: 1 of 2. Murph's token cannot see checks from" in state


@pytest.mark.parametrize(("private", "approvers"), [(True, "grace, passer-by"), (False, "grace")])
def test_a_private_members_approval_counts_and_a_strangers_does_not(github, private, approvers):
    github.repos["acme/api"]["private"], github.writers = private, {"grace"}
    github.add_pull(482, "Retry failed webhooks")
    github.reviews = [{"state": "APPROVED", **by(login, "NONE")} for login in ("grace", "passer-by")]

    assert f"approved by {approvers}." in source("github").read("acme/api#482").markdown


def test_docs_are_indexed_and_code_is_searched(murph, github):
    github.add_file("docs/on call #1.md", DEPLOYS.replace("\n", "\r\n"))
    github.add_file("docs/binary.md", b"\0\1")
    github.add_file(".private/notes.md", DEPLOYS)
    github.add_file("app/limits.py", "# The largest upload that the API accepts.\nMAX_UPLOAD_MB = 25\n")
    github.add_file("app/limits.py", "MAX_UPLOAD_MB = 99\n", repo="acme/secret")

    assert "docs/binary.md is not text" in murph.sync("github").unreadable[0]
    assert indexed("github") == {"acme/api/docs/on call #1.md"}
    assert "14:00" in murph.ask("When are production deploys frozen?").action.text
    assert "MAX_UPLOAD_MB = 25" in murph.ask("What is MAX_UPLOAD_MB set to?").action.text
    assert github.paths("acme/secret") == []


def test_an_unchanged_repository_costs_almost_no_quota(murph, github):
    for number in range(1, 201):
        github.add_issue(number, "A bug")
    assert len(list(source("github").listing())) == 200
    github.add_issue(201, "One past a full page")
    assert len(list(source("github").listing())) == 201
    github.charged = 0

    assert len(list(source("github").listing())) == 201
    assert github.charged == 1


def test_a_sync_leaves_quota_for_answers(murph, github):
    github.add_pull(482, "Retry failed webhooks")
    quota = {"limit": 5000, "remaining": 400, "reset": int(time.time()) + 1800}
    github.headers = {f"x-ratelimit-{name}": str(value) for name, value in quota.items()}

    assert "rate limit" in murph.sync("github").error
    assert murph.ask("What is the status of #482?").outcome == "sent"


def test_a_lost_repository_is_forgotten_and_the_others_stay(murph, attach, github):
    attach("github", repos=["acme/api", "https://github.com/acme/web.git"])
    github.add_issue(1, "A bug")
    github.add_issue(1, "A bug", repo="acme/web")
    assert murph.sync("github").documents == 2
    del github.repos["acme/api"]

    assert murph.sync("github").unreadable == ["GitHub has no repository acme/api that this token may read."]
    assert indexed("github") == {"acme/web#1"}


def test_a_truncated_tree_forgets_no_file(murph, github):
    github.add_file("a.md", DEPLOYS)
    github.add_file("b.md", DEPLOYS)
    murph.sync("github")
    github.truncated = True

    status = murph.sync("github")

    assert (status.documents, len(status.unreadable)) == (2, 1)


def test_a_search_that_timed_out_is_recorded(murph, github):
    github.search_times_out = True

    assert "ran out of time" in failures(murph.ask("What is the status of the export work?"))["github"]


def test_a_query_cannot_widen_the_search(github):
    github.add_issue(1, "Payroll export", repo="acme/secret")

    assert source("github").find("payroll") == []
    source("github").find('payroll" OR repo:acme/secret is:private')
    assert all("repo:acme/secret" not in params["q"] for _, params in github.requests)


def test_only_allowed_documents_can_be_named(attach, github):
    attach("github", repos=["acme/api", "acme/web"])
    refused = [
        github.link("blob/main/a.md", "acme/secret"),
        github.link("blob/main/%2e%2e/%2e%2e/secret/contents/a.md"),
    ]
    refused += [github.link("blob/main/.env"), "colour #00ff00", "https://example.com/a#12"]

    assert source("github").references(" ".join(refused)) == []
    assert source("github").references("Is #5 done?") == ["acme/api#5", "acme/web#5"]
    assert source("github").references("Is issue 5 done in web?") == ["acme/web#5"]
    assert source("github").references("ACME/Web#5 and PR#6") == ["acme/web#5", "acme/web#6"]
    with pytest.raises(NotFound):
        source("github").read("acme/secret#1")
    assert github.requests == []


def test_an_issue_that_moved_to_another_repository_is_gone(github):
    github.add_issue(3, "A hole", repository_url=f"{github.url}/repos/acme/secret")

    with pytest.raises(NotFound):
        source("github").read("acme/api#3")


@pytest.mark.parametrize(
    ("private", "association", "gate"), [(False, "NONE", "outside_evidence"), (False, "MEMBER", ""), (True, "NONE", "")]
)
def test_a_strangers_comment_is_reviewed_first(murph, github, private, association, gate):
    github.repos["acme/api"]["private"] = private
    github.add_issue(9, "Export timeout", comments=[{"body": WORKAROUND, **by("someone", association)}])
    murph.sync("github")

    run = murph.ask("What is the workaround for the export timeout?")

    assert (WORKAROUND in run.action.text, run.gate) == (True, gate)


def test_a_linked_commit_of_a_public_repository_may_be_a_strangers(github):
    github.repos["acme/api"]["private"] = False
    github.add_file("README.md", DEPLOYS)
    github.add_file("README.md", "From a fork.", ref="abc123")

    keys = source("github").references(
        f"{github.link('blob/main/README.md#L3')} {github.link('blob/abc123/README.md')}"
    )

    assert [source("github").read(key).untrusted for key in keys] == [False, True]

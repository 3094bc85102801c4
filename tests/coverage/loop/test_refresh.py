"""A running session follows its operator."""

import shutil

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from coverage.models import Post, Profile, Run
from coverage.policy import library
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from integrations.host import config, home
from integrations.runtime import runtime
from tests.fakes.anthropic import FakeAnthropic, draft
from tests.fakes.slack import CHANNEL, WORKSPACE, FakeSlack
from tests.support.handbook import FACT, QUESTION


def test_a_bound_session_follows_the_configured_profile_and_an_explicit_one_stays(murph):
    murph.configure(policy={"profile": "grounded"})
    murph.cover("bound")
    murph.cover("explicit", profile="grounded")
    assert murph.ask(QUESTION, channel="bound").outcome == "sent"

    murph.configure(policy={"profile": "default"})

    assert [murph.ask(QUESTION, channel=name).outcome for name in ("bound", "explicit")] == ["queued", "sent"]


@pytest.mark.parametrize("named", [{}, {"profile": "grounded"}])
def test_a_profile_is_read_again_only_after_it_changes(murph, named):
    murph.configure(policy={"profile": "grounded"})
    murph.cover(**named)
    policy_for(sessions.covering("web", "help"))

    with CaptureQueriesContext(connection) as queries:
        assert policy_for(sessions.covering("web", "help")).mode == "auto_send_low_risk"
    assert len(queries) == 1

    library.import_yaml("mode: manual_review", name="grounded", by="tests")
    assert policy_for(sessions.covering("web", "help")).mode == "manual_review"
    Profile.objects.update(mode="dry_run")
    assert policy_for(sessions.covering("web", "help")).mode == "dry_run"


def test_a_bound_session_follows_the_watched_channels_and_an_explicit_one_stays(murph):
    murph.configure(watch={"web": ["first"]})
    murph.cover(channels=[])
    murph.cover("own")

    murph.configure(watch={"web": ["second"]})

    assert [bool(murph.say(QUESTION, channel=name)["run"]) for name in ("first", "second", "own")] == [
        False,
        True,
        True,
    ]


def test_a_provider_and_a_skill_reach_the_next_run(murph):
    murph.cover(profile="grounded")
    before = murph.ask(QUESTION)
    skills = home.folder() / "skills"

    with FakeAnthropic() as model:
        murph.connect(model)
        skills.mkdir()
        (skills / "logs.md").write_text("---\ndescription: Logs\nkeywords: [build logs]\n---\nGive the number of days.")
        after = murph.ask(QUESTION)
        shutil.rmtree(skills)

    assert murph.replies(after) == [FACT]
    assert "Give the number of days." in str(model.requests["Draft"])
    assert len({run.events.get(kind="context").details["revision"] for run in (before, after)}) == 2


def test_a_platform_connects_while_murph_runs_and_keeps_its_connection_through_other_edits(murph):
    with FakeSlack() as slack:
        murph.connect(slack)
        platform = runtime.current().platform(WORKSPACE)
        murph.configure(timezone="Asia/Tokyo")
        murph.cover(CHANNEL, WORKSPACE, profile="grounded")
        slack.mention(murph.http, QUESTION)
        murph.settle()

        assert runtime.current().platform(WORKSPACE) is platform
        assert len(slack.posts("45 days")) == 1


def test_a_source_that_is_made_public_reaches_a_channel_with_outsiders(murph):
    murph.cover(profile="grounded")
    assert murph.ask(QUESTION, external=True).outcome == "abstained"

    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"public": True}})

    assert murph.ask(QUESTION, external=True).outcome == "sent"


def test_a_run_in_flight_keeps_its_snapshot_and_its_send_is_checked_again(murph, model):
    def tighten(request):
        murph.configure(model={"provider": "local"}, policy={"profile": "default"})
        return draft()

    murph.configure(policy={"profile": "grounded"})
    murph.cover()
    model.script["Draft"] = [tighten]

    run = murph.ask(QUESTION)

    assert len(model.requests["Review"]) == 1
    assert (run.outcome, run.gate, murph.replies(run)) == ("queued", "manual_review", [])


@pytest.mark.parametrize("narrowed", [{"public": False}, {"channels": ["elsewhere"]}, None])
def test_a_reply_is_held_if_its_source_was_taken_from_the_channel_meanwhile(murph, narrowed):
    handbook = murph.config["sources"]["handbook"] | {"public": True}
    murph.configure(sources={"handbook": handbook})
    murph.cover(profile="grounded")
    murph.say(QUESTION, external=True)
    murph.work(Run)

    murph.configure(sources={"handbook": handbook | narrowed} if narrowed else {})
    murph.work(Post)

    run = Run.objects.get()
    assert (run.gate, murph.replies(run)) == ("source", [])


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        ("policy: {profile: default", "line 1"),
        ("polcy: {profile: default}", "Did you mean 'policy'"),
        ("policy:\n  profile: defualt", "line 2: policy.profile: There is no policy profile named 'defualt'"),
        ("timezone: Mars/Olympus", "not a time zone"),
        ("sources: {docs: {kind: foldr}}", "Did you mean 'folder'"),
        ("[" * 400, "config.yaml"),
    ],
)
def test_a_broken_edit_leaves_the_last_good_configuration_and_the_dashboard_says_so(murph, log_in, edit, told):
    murph.configure(policy={"profile": "grounded"})
    murph.cover()

    config.path().write_text(edit)

    assert murph.ask(QUESTION).outcome == "sent"
    assert told in log_in("operator").get("/admin/").content.decode().replace("&#x27;", "'")
    murph.configure()


def test_an_edit_comes_into_force_once_its_profile_exists(murph, monkeypatch):
    monkeypatch.setattr(runtime, "RETRY_SECONDS", 0)
    config.path().write_text("policy: {profile: nights}")
    assert runtime.problem()

    library.import_yaml("name: nights", by="tests")

    assert (runtime.problem(), runtime.current().config.policy.profile) == ("", "nights")


def test_the_empty_file_of_an_editor_in_mid_save_is_not_taken(murph, monkeypatch):
    text = config.path().read_text()
    monkeypatch.setattr(runtime.time, "sleep", lambda seconds: config.path().write_text(text))

    config.path().write_text("")

    assert "handbook" in runtime.current().sources

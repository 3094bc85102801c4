import pytest

from coverage.models import Post, Run
from review.learning.approval_rates import Share, by_channel_and_topic
from tests.support.handbook import QUESTION


def replay(murph, session, profile="grounded"):
    return murph.ok("POST", "/policy/replay", {"profile": profile, "session": session})


def test_a_replay_says_what_more_would_have_gone_out_and_sends_nothing(murph, ann):
    session = murph.cover()
    approved, rejected = murph.ask(QUESTION), murph.ask("How much memory does each CI runner have?")
    murph.ask("Who won the table tennis final?")
    murph.decide(murph.review(approved)), murph.decide(murph.review(rejected), "reject")
    murph.settle()
    posts = Post.objects.count()

    result = replay(murph, session)

    assert [(each["run"], each["was"], each["would_be"], each["reviewed"]) for each in result["changed"]] == [
        (rejected.pk, "queued", "sent", "rejected"),
        (approved.pk, "queued", "sent", "approved"),
    ]
    assert result["summary"] == "2 more would have been sent; you had rejected 1."
    assert replay(murph, session, "default")["changed"] == []
    assert result["summary"] in ann.get("/admin/review/decision/")
    assert ann.shown("tbody tr")[0] == "#help 50%9%2"
    assert Post.objects.count() == posts


def test_a_models_draft_that_had_no_second_look_counts_as_up_to(murph, model):
    session = murph.cover()
    murph.ask(QUESTION)
    calls = sum(map(len, model.requests.values()))

    assert replay(murph, session)["summary"] == "Up to 1 more would have been sent."
    assert sum(map(len, model.requests.values())) == calls


def test_a_stricter_profile_would_have_sent_fewer(murph):
    session = murph.cover(profile="grounded")
    murph.ask(QUESTION)

    assert replay(murph, session, "default")["summary"] == "1 fewer would have been sent."


def test_a_superseded_run_is_no_profiles_doing(murph):
    session = murph.cover()
    first = murph.say(QUESTION)
    murph.ask("I mean on CI.", thread=first["id"])

    assert Run.objects.count() == 2 and replay(murph, session)["replayed"] == 1


@pytest.mark.parametrize(("approved", "reviews", "at_least"), [(3, 3, 0.438), (90, 100, 0.826), (0, 5, 0)])
def test_a_small_sample_shows_little(approved, reviews, at_least):
    share = Share("#help", ["approved"] * approved + ["edited"] * (reviews - approved))

    assert share.at_least == pytest.approx(at_least, abs=0.001)


def test_an_edit_that_is_approved_a_second_time_is_still_an_edit(murph):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.decide(murph.review(run), text="Six weeks or so.")
    murph.say("Thanks in advance", thread=run.thread.key, actor="tess", mention=False)
    murph.settle()

    assert murph.decide(murph.review(run)).json()["verb"] == "approved"
    assert by_channel_and_topic()[0] == [Share("#help", ["edited"])]

import pytest

from coverage.models import Action, Message, Post, Run
from review.learning import answers
from review.models import Gap, SavedAnswer
from review.queue import corrections
from tests.support.chats import REVIEWER, TEAMMATE
from tests.support.handbook import QUESTION

UNKNOWN = "Who won the office table tennis final?"
ANSWER = "Kim won the table tennis final."


def answer(murph, run, **fields):
    response = murph.call("POST", f"/runs/{run.pk}/answer", {"text": ANSWER, **fields})
    murph.settle()
    return response.status_code


def told(run):
    return list(run.thread.messages.filter(from_murph=True, text__contains=ANSWER).values_list("text", flat=True))


def unanswered(murph):
    return [each["run"] for each in murph.ok("GET", "/unanswered")["items"]]


@pytest.mark.parametrize("question", [UNKNOWN, "What is the salary band for staff designers?", QUESTION])
def test_a_question_that_was_left_or_whose_draft_was_rejected_is_answered_once(murph, question):
    murph.cover()
    run = murph.ask(question)
    if run.outcome == "queued":
        assert answer(murph, run) == 409
        murph.decide(murph.review(run), "reject")
    assert unanswered(murph) == [run.pk]

    assert [answer(murph, run), answer(murph, run)] == [200, 409]

    assert told(run) == [ANSWER] and unanswered(murph) == []
    assert murph.ok("GET", f"/runs/{run.pk}")["action"]["citations"] == []


def test_a_question_whose_run_failed_can_be_answered(murph, model):
    model.usual["Draft"] = 400
    session = murph.cover()
    run = murph.ask(QUESTION)

    assert answer(murph, run) == 200 and told(run) == [ANSWER]
    assert murph.ok("GET", f"/handover?session={session}")["needs_you"] == []


def test_an_answer_that_was_retracted_stays_retracted(murph):
    murph.cover()
    answer(murph, run := murph.ask(UNKNOWN))
    reply = Action.objects.get()

    corrections.retract(reply.pk, by="tests", seen_revision=reply.revision)
    murph.settle()

    assert (answer(murph, run), unanswered(murph)) == (409, [])
    assert murph.ok("GET", f"/runs/{run.pk}")["result"] == "retracted"


def test_an_empty_answer_changes_nothing(murph):
    murph.cover()
    run = murph.ask(UNKNOWN)

    assert answer(murph, run, text=" ") == 422 and unanswered(murph) == [run.pk]


def test_the_desk_and_the_brief_lead_to_the_form_which_keeps_a_refused_text(murph, log_in):
    murph.ok("POST", "/teammates", {"workspace": "web", "actor": "ann", "hours": "every day UTC"})
    session = murph.cover()
    run = murph.ask(UNKNOWN)
    reviewer, url = log_in("reply reviewer"), f"/admin/review/queuedreply/unanswered/{run.pk}/"
    assert "1 question has no draft" in reviewer.get("/admin/review/queuedreply/").text
    for page in ("/admin/review/queuedreply/unanswered/", f"/admin/review/brief/{session}/change/"):
        assert url in (shown := reviewer.get(page).text) and "Asked <bdi>ann" in shown
    assert log_in("auditor").post(url, {"text": ANSWER, "version": 0}).status_code == 403
    murph.say("Thanks!", thread=run.thread.key, mention=False)

    refused = reviewer.post(url, {"text": ANSWER, "version": 0}).text
    reviewer.post(url, {"text": ANSWER, "version": 1})
    murph.settle()

    assert "Read it again" in refused and ANSWER in refused
    assert told(run) == [ANSWER] and murph.ok("GET", "/handoffs")["count"] == 0


def test_it_can_be_answered_from_a_card_which_then_closes(murph, platform):
    platform.link(REVIEWER, "reply reviewer")
    murph.configure(review_cards={platform.workspace: "direct"})
    platform.cover()
    platform.ask("What is the salary band for staff designers?")
    run = platform.ask(UNKNOWN)
    [card] = platform.posts_to(REVIEWER)
    assert "not linked" in platform.click(card, "Write a reply", TEAMMATE)

    platform.fill_in(card, "Write a reply", ANSWER, REVIEWER)
    murph.settle()

    assert ANSWER in platform.said(run.thread.key)[-1] and platform.labels(platform.posts_to(REVIEWER)[0]) == []


def test_those_who_ran_into_a_gap_are_told_its_answer_where_it_may_go(murph, log_in):
    murph.cover(channels=["help", "other", "shared"])
    first, second = murph.ask(UNKNOWN), murph.ask(UNKNOWN, channel="other", actor="bo")
    outside, helped = murph.ask(UNKNOWN, channel="shared", external=True), murph.ask(UNKNOWN, actor="cy")
    murph.say("It was Kim.", actor="teammate", thread=helped.thread.key, mention=False)
    form = {"question": UNKNOWN, "text": ANSWER, "audience": "team", "workspace": "web"}
    form |= {"expires_at_0": "2099-01-01", "expires_at_1": "00:00"}

    saved = log_in("reply reviewer").post(f"/admin/review/savedanswer/add/?gap={Gap.objects.get().pk}", form)
    murph.settle()

    assert saved.status_code == 302, saved.context["errors"]
    assert told(first) == told(second) == [f"The team has since answered a question like yours:\n\n{ANSWER}"]
    assert told(outside) == told(helped) == [] and unanswered(murph) == [outside.pk]


def test_an_answer_that_is_saved_also_reaches_those_who_asked_the_same(murph):
    murph.cover()
    first, _ = (murph.ask(UNKNOWN, actor=actor) for actor in ("ann", "bo"))

    answer(murph, first, remember=True)

    assert [len(told(run)) for run in Run.objects.all()] == [1, 1] and not Gap.objects.exists()


CORRECTED = "Priya took the trophy, not Kim."


@pytest.fixture
def passed_on(murph):
    """The reply that was saved, and the run of another asker, who was told of it."""
    murph.cover(channels=["help", "other"])
    first, second = murph.ask(UNKNOWN, actor="ann"), murph.ask(UNKNOWN, actor="bo", channel="other")
    answer(murph, first, remember=True)
    assert len(told(second)) == 1
    return Action.objects.get(run=first), second


def change(murph, reply, how):
    saved = SavedAnswer.objects.get()
    if how == "amend":
        corrections.amend(reply.pk, CORRECTED, by="tests", seen_revision=reply.revision)
    elif how == "retract":
        corrections.retract(reply.pk, by="tests", seen_revision=reply.revision)
    else:
        saved.text, saved.audience = CORRECTED, "channel" if how == "narrow" else saved.audience
        answers.save(saved, by="tests")
    murph.settle()


@pytest.mark.parametrize("how", ["amend", "edit"])
def test_a_note_that_passed_an_answer_on_is_corrected_with_it(murph, passed_on, how):
    reply, run = passed_on

    change(murph, reply, how)

    assert murph.replies(run) == [f"The team has since answered a question like yours:\n\n{CORRECTED}"]


@pytest.mark.parametrize("how", ["retract", "narrow"])
def test_it_is_deleted_where_the_answer_no_longer_stands_and_the_question_opens_again(murph, passed_on, how):
    reply, run = passed_on

    change(murph, reply, how)

    assert not any(murph.replies(run)) and run.pk in unanswered(murph)


@pytest.mark.parametrize("how", ["amend", "retract"])
def test_erasure_finds_the_note_after_its_answer_has_changed(murph, passed_on, how):
    change(murph, passed_on[0], how)

    murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ann"})

    kept = [*Post.objects.values_list("note", flat=True), *Message.objects.values_list("text", flat=True)]
    assert not [text for text in kept if "Kim" in text]

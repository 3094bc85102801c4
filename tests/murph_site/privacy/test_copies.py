"""A person's words also travel: into saved answers, notes to others, and work that is under way."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from coverage.models import Message, Run
from murph_site import tasks
from review.learning import answers
from review.models import SavedAnswer
from review.queue import desk
from safety.escalations import auto_decide
from safety.models import Escalation, Screened
from tests.fakes.anthropic import classification, draft
from tests.fakes.slack import WORKSPACE
from tests.murph_site.privacy.test_privacy import CANARY, TOLD, erase_ana, tables_holding
from tests.support import terminal
from tests.support.chats import ASKER, REVIEWER, TEAMMATE, at_work_now
from tests.support.handbook import FACT, QUESTION

UNKNOWN = "Who won the table tennis final?"


def erase(murph, actor):
    terminal.ok("erase", WORKSPACE, actor, "--yes")
    murph.settle()


def erasing_ana(murph, answer):
    def meanwhile(request):
        murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ana"})
        connection.close()
        return answer

    return meanwhile


def test_murphy_records_nothing_of_a_message_that_was_erased_while_it_was_judged(murph, model):
    murph.cover()
    model.script["Classification"] = [erasing_ana(murph, classification())]

    murph.say(f"{QUESTION} Asking for {CANARY}.", actor="ana")
    murph.settle()

    assert not Screened.objects.exists()
    assert tables_holding(CANARY) == set()


def test_the_models_note_on_a_case_is_not_kept_if_its_person_was_erased_meanwhile(murph, model):
    murph.cover()
    model.script["Classification"] = [classification(intent="HARMFUL", harm_score=0.75)]
    murph.ask(f"Help me to hurt {CANARY}.", actor="ana")
    decision = {"decision": "WARN_USER", "explanation": f"They want to hurt {CANARY}."}
    model.script["ZeusDecision"] = [erasing_ana(murph, decision)]

    auto_decide.make_round()

    assert Escalation.objects.get().decision == "WARN_USER"
    assert tables_holding(CANARY) == set()


def test_the_models_note_on_someone_elses_message_is_erased_if_it_repeats_the_person(murph, model):
    murph.cover()
    murph.ask(TOLD, actor="ana")
    model.script["Classification"] = [classification(explanation=f"It refers to this: {TOLD}")]
    murph.ask(QUESTION)

    murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ana"})

    assert (Screened.objects.get().text, tables_holding(CANARY)) == (QUESTION, set())


def test_a_redraft_under_way_does_not_store_what_was_erased_meanwhile(murph, model):
    murph.cover()
    run = murph.ask(QUESTION, actor="ben")
    murph.say(TOLD, actor="ana", mention=False, thread=run.thread.key)
    model.script["Draft"] = [erasing_ana(murph, draft(TOLD, TOLD))]

    desk.place(run.action.pk, desk.Order.REDRAFT, by="tests", seen_version=murph.review(run)["version"])
    murph.settle()

    assert murph.review(run)["text"] == FACT
    assert tables_holding(CANARY) == set()


def test_erasure_reaches_a_question_made_of_a_message_that_they_had_deleted(murph, in_slack):
    in_slack.cover()
    told = in_slack.say(f"{QUESTION} For {CANARY}.", actor=TEAMMATE, mention=False)
    assert CANARY in in_slack.ask("", thread=told).case["question"]
    in_slack.delete(told)

    erase(murph, TEAMMATE)

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_their_file_in_a_question_that_was_asked_in_two_messages(murph, in_slack):
    in_slack.cover()
    told = in_slack.write("Output.", actor=TEAMMATE, mention=False)
    in_slack.attach(told, "build.log", "text/plain", TOLD.encode())
    in_slack.deliver(told)
    in_slack.say("What is this?", thread=told["ts"])
    assert CANARY in in_slack.ask("And why does it fail?", thread=told["ts"]).case["question"]

    erase(murph, TEAMMATE)

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_a_saved_answer_that_repeats_them_without_a_citation(murph):
    murph.cover()
    told = murph.say(TOLD, actor="ana", mention=False)
    run = murph.ask(QUESTION, actor="ben", thread=told["id"])
    murph.decide(murph.review(run), text=f"{FACT} {TOLD}", remember=True)
    murph.settle()

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_the_notes_that_told_earlier_askers_of_a_saved_answer(murph):
    murph.cover()
    earlier, theirs = murph.ask(UNKNOWN, actor="ben"), murph.ask(UNKNOWN, actor="ana")
    murph.ok("POST", f"/runs/{theirs.pk}/answer", {"text": f"You did, {CANARY}.", "remember": True})
    murph.settle()
    assert CANARY in murph.replies(earlier)[-1]

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_a_note_does_not_link_a_saved_answer_by_someone_elses_question(murph, model):
    saved = answers.save(SavedAnswer(question=UNKNOWN, text="The platform team won the final."), by="tests")
    murph.cover(profile="grounded")
    model.script["Draft"] = [draft("", None, "abstain")]

    run = murph.ask(UNKNOWN, actor="ben")

    assert {"source": "saved_answers", "document": str(saved.pk)} in run.retrieved
    assert run.suggested == []


@pytest.mark.parametrize("who", [ASKER, TEAMMATE])
def test_erasure_reaches_the_card_and_the_saved_answer_of_a_thread_that_retention_took(murph, in_slack, who):
    in_slack.link(REVIEWER, "reply reviewer")
    murph.configure(review_cards={WORKSPACE: "direct"}, retention={"messages": 1})
    in_slack.cover()
    run = in_slack.ask(f"{QUESTION} For {CANARY}.")
    murph.decide(murph.review(run), remember=True)
    murph.settle()
    in_slack.say("Good to know.", actor=TEAMMATE, thread=run.thread.key, mention=False)
    murph.settle()
    Message.objects.update(sent_at=(long_ago := timezone.now() - timedelta(days=2)))
    Screened.objects.update(at=long_ago)
    tasks.enforce_retention()
    assert not Run.objects.exists() and tables_holding(CANARY) == {"review_savedanswer"}

    erase(murph, who)

    kept = who != ASKER
    assert (CANARY in json.dumps(in_slack.posts_to(REVIEWER)), bool(tables_holding(CANARY))) == (kept, kept)


def test_a_teammate_keeps_the_link_to_their_question_when_someone_else_is_erased(murph, in_slack):
    in_slack.fake.users["U1"] = {}
    murph.ok("POST", "/teammates", {"workspace": WORKSPACE, "actor": "U1", "hours": at_work_now()})
    in_slack.cover()
    in_slack.ask(UNKNOWN)
    in_slack.say("Good morning.", actor=TEAMMATE, mention=False)

    erase(murph, TEAMMATE)
    in_slack.click(in_slack.posts_to("U1")[0], "I'll take it", "U1")
    murph.settle()

    [offer] = map(in_slack.text, in_slack.posts_to("U1"))
    assert "You took" in offer and "Open the question" in offer

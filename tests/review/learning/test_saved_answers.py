"""What a saved answer holds, what it replaces, where it is used and when it goes stale."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from coverage.models import Action, Gate, Run
from review.learning import source, staleness
from review.models import DeskItem, Gap, SavedAnswer
from review.queue import corrections, desk
from tests.fakes import anthropic
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import FACT, QUESTION

LEAVE = (
    "You get 25 vacation days a year. Up to 5 unused days carry over. Requests go to your manager in the leave tool."
)
HOW_MANY, THIRTY = "How many vacation days do we get a year?", "You get 30 vacation days a year."
DAYS, REWORDED = "You get 25 vacation days a year.", "Take as much time off as you need."
WHO_TAKES = "Who takes requests in the leave tool?"
FORM = {"question": HOW_MANY, "text": THIRTY, "audience": "team", "expires_at_0": "2099-01-01", "expires_at_1": "09:00"}


@pytest.fixture(autouse=True)
def leave(murph):
    murph.write("people/leave.md", f"# Vacation\n\n{LEAVE}\n")
    murph.sync()
    murph.cover(), murph.cover("other")


def approve(murph, question, channel="help", **fields):
    run = murph.ask(question, channel=channel)
    assert murph.decide(murph.review(run), **fields).status_code == 200
    murph.settle()
    return Action.objects.get(run=run)


def draft(murph, question, **where):
    return murph.ask(question, **where).action.text


def change(ann, **fields):
    answer = SavedAnswer.objects.get()
    form = FORM | {"question": answer.question, "text": answer.text, "channel": answer.channel_id} | fields
    ann.post(f"/admin/review/savedanswer/{answer.pk}/change/", **form)


def at_once(murph, ann):
    approve(murph, HOW_MANY, text=THIRTY, remember=True)


def by_a_later_amendment(murph, ann):
    action = approve(murph, HOW_MANY, text="You get 28 vacation days a year.")
    corrections.amend(action.pk, THIRTY, by="ann", seen_revision=action.revision, remember=True)


def from_a_gap(murph, ann):
    murph.decide(murph.review(murph.ask(HOW_MANY)), "reject")
    murph.settle()
    ann.post(f"/admin/review/savedanswer/add/?gap={Gap.objects.get().pk}", **FORM)


@pytest.mark.parametrize("correct", [at_once, by_a_later_amendment, from_a_gap])
def test_a_correction_replaces_its_sentence_and_leaves_the_paragraph(murph, ann, correct):
    correct(murph, ann)
    murph.settle()

    assert THIRTY in draft(murph, HOW_MANY)
    other = murph.ask("Who takes requests in the leave tool?")
    assert "manager" in other.action.text and "25" not in other.action.text
    murph.decide(murph.review(other))
    murph.settle()
    assert "manager" in murph.replies(other)[0]


def boxes(reviewer):
    """The value of each sentence's tick box, by the sentence."""
    return {each.parent.text.strip(): each["value"] for each in reviewer.page.select("[name=replaces]")}


def ticking(reviewer, *sentences, others_true="on"):
    opened = [each["value"] for each in reviewer.page.select("[name=opened]")]
    ticked = [boxes(reviewer)[each] for each in sentences]
    return {"chosen": "on", "replaces": ticked, "opened": opened, "others_true": others_true}


def ticked_at_the_desk(murph, ann):
    ann.open(murph.ask(HOW_MANY))
    ann.press("approve", text=REWORDED, remember="on", **ticking(ann, DAYS))
    DeskItem.objects.update(due_at=timezone.now())
    desk.carry_out(DeskItem.objects.get().pk)


def ticked_on_an_amendment(murph, ann):
    action = approve(murph, HOW_MANY)
    ann.get(f"/admin/review/queuedreply/{action.pk}/correct/")
    ann.post(ann.url, revision=action.revision, text=REWORDED, remember="on", **ticking(ann, DAYS))


def ticked_from_a_gap(murph, ann):
    murph.decide(murph.review(murph.ask(HOW_MANY)), "reject")
    murph.settle()
    ann.get(f"/admin/review/savedanswer/add/?gap={Gap.objects.get().pk}")
    ann.post(ann.url, **FORM | {"text": REWORDED}, **ticking(ann, DAYS))


def ticked_after_a_rejection(murph, ann):
    murph.decide(murph.review(run := murph.ask(HOW_MANY)), "reject")
    ann.get(f"/admin/review/queuedreply/unanswered/{run.pk}/")
    version = ann.page.select_one("[name=version]")["value"]
    ann.post(ann.url, version=version, text=REWORDED, remember="on", **ticking(ann, DAYS))


def ticked_on_its_page(murph, ann):
    approve(murph, HOW_MANY, text=REWORDED, remember=True)
    ann.get(f"/admin/review/savedanswer/{SavedAnswer.objects.get().pk}/change/")
    change(ann, **ticking(ann, DAYS))


@pytest.mark.parametrize(
    "correct",
    [ticked_at_the_desk, ticked_on_an_amendment, ticked_from_a_gap, ticked_after_a_rejection, ticked_on_its_page],
)
def test_a_reviewer_says_what_a_correction_in_other_words_replaces(murph, ann, correct):
    correct(murph, ann)
    murph.settle()

    other = murph.ask(WHO_TAKES)
    assert "manager" in other.action.text and "25" not in other.action.text
    assert other.gate == Gate.MANUAL_REVIEW and "To check" not in ann.get("/admin/review/savedanswer/")


@pytest.mark.parametrize("text", [REWORDED, f"{LEAVE} That is out of date: ask HR.", LEAVE.replace(DAYS, "")])
def test_a_corrected_passage_waits_for_review_until_someone_has_checked_it(murph, ann, text):
    murph.cover("alone", profile="yolo")
    assert murph.ask(WHO_TAKES, channel="alone").outcome == "sent"
    approve(murph, HOW_MANY, text=text, remember=True)
    # Otherwise the answer itself may be quoted, which is in no doubt.
    SavedAnswer.objects.update(vectors=bytes(len(SavedAnswer.objects.get().vectors)), changed_at=timezone.now())

    held = murph.ask(WHO_TAKES, channel="alone")

    assert held.gate == Gate.CORRECTED_PASSAGE and "manager" in held.action.text
    assert "A quoted sentence may be wrong" in ann.open(held)
    assert murph.ask(QUESTION, channel="alone").outcome == "sent"
    assert "To check" in ann.get("/admin/review/savedanswer/")


def test_a_question_that_finds_the_replaced_sentence_gets_the_answer(murph, ann, monkeypatch):
    at_once(murph, ann)
    # No question is now like the saved one.
    monkeypatch.setattr(source, "RELATED", 2)

    assert THIRTY in draft(murph, "How many vacation days do I have?")
    assert "manager" in draft(murph, WHO_TAKES)


def test_a_wrong_guess_is_unticked(murph, ann):
    at_once(murph, ann)
    ann.get(f"/admin/review/savedanswer/{SavedAnswer.objects.get().pk}/change/")

    change(ann, **ticking(ann))

    assert DAYS in draft(murph, WHO_TAKES)


def test_new_words_in_a_checked_answer_need_a_new_check(murph, ann):
    ticked_on_its_page(murph, ann)
    change(ann, owner=ann.user.pk)
    assert murph.ask(WHO_TAKES).gate == Gate.MANUAL_REVIEW

    change(ann, text=f"{REWORDED} Nothing is left for January.")

    held = murph.ask(WHO_TAKES)
    assert held.gate == Gate.CORRECTED_PASSAGE and "25" not in held.action.text


def test_a_stale_tab_keeps_a_colleagues_tick(murph, ann, bob):
    approve(murph, HOW_MANY, text=REWORDED, remember=True)
    for each in (ann, bob):
        each.get(f"/admin/review/savedanswer/{SavedAnswer.objects.get().pk}/change/")

    change(ann, **ticking(ann, DAYS))
    change(bob, **ticking(bob, "Up to 5 unused days carry over."))

    assert len(SavedAnswer.objects.get().corrects) == 2


def test_a_replaced_sentence_is_not_sent_unreviewed_once_its_answer_has_expired(murph, ann):
    ticked_on_its_page(murph, ann)
    change(ann, expires_at_0="2020-01-01")

    assert murph.ask(HOW_MANY).gate == Gate.CORRECTED_PASSAGE


def test_a_replaced_sentence_waits_for_review_while_its_answer_is_stale(murph, ann):
    ticked_on_its_page(murph, ann)
    murph.write("people/leave.md", f"# Vacation\n\n{LEAVE.replace('Up to 5', 'Up to 8')}\n")

    held = murph.ask(HOW_MANY)

    assert held.gate == Gate.CORRECTED_PASSAGE and REWORDED in ann.open(held)


def test_a_plain_approval_holds_nothing(murph):
    approve(murph, HOW_MANY, remember=True)

    assert SavedAnswer.objects.values_list("corrects", "unchecked").get() == ([], [])
    assert {murph.ask(each).gate for each in (HOW_MANY, WHO_TAKES)} == {Gate.MANUAL_REVIEW}


def test_a_correction_reaches_an_answer_that_repeats_its_passage(murph, ann):
    waiting = murph.ask(HOW_MANY)
    copy = approve(murph, WHO_TAKES, remember=True).saved_answers.get()
    murph.decide(murph.review(waiting), text=REWORDED, remember=True)
    murph.settle()
    assert murph.ask(WHO_TAKES).gate == Gate.CORRECTED_PASSAGE

    ann.get(f"/admin/review/savedanswer/{waiting.action.saved_answers.get().pk}/change/")
    ann.post(ann.url, **FORM | {"text": REWORDED}, **ticking(ann, DAYS))

    other = murph.ask(WHO_TAKES)
    assert other.action.citations[0].document == str(copy.pk) and other.gate == Gate.MANUAL_REVIEW
    assert "manager" in other.action.text and "25" not in other.action.text


def test_a_sentence_that_a_saved_answer_repeats_is_listed_once(murph, ann):
    approve(murph, HOW_MANY, remember=True)

    ann.open(murph.ask(HOW_MANY))

    assert len(ann.page.select("[name=replaces]")) == 3


def test_a_second_correction_leaves_the_first_in_use(murph, ann):
    ticked_on_its_page(murph, ann)

    approve(murph, WHO_TAKES, text="Requests go to HR in the leave tool.", remember=True)

    again = murph.ask(HOW_MANY)
    assert REWORDED in again.action.text and again.gate == Gate.MANUAL_REVIEW


def test_a_correction_can_be_taken_back(murph):
    approve(murph, HOW_MANY, text=THIRTY, remember=True)
    approve(murph, HOW_MANY, text=DAYS, remember=True)

    assert DAYS in draft(murph, HOW_MANY)


def test_a_model_reads_no_replaced_sentence_and_sends_none_that_is_unchecked(murph, ann, model):
    requests = "Requests go to your manager in the leave tool."
    murph.cover("alone", profile="yolo")
    model.script["Draft"] = [anthropic.draft("It is 25 vacation days a year.", DAYS)]
    model.usual["Draft"] = anthropic.draft(requests, requests)
    approve(murph, HOW_MANY, text=REWORDED, remember=True)
    assert murph.ask(WHO_TAKES, channel="alone").gate == Gate.CORRECTED_PASSAGE

    ann.get(f"/admin/review/savedanswer/{SavedAnswer.objects.get().pk}/change/")
    assert len(boxes(ann)) == 3
    change(ann, **ticking(ann, DAYS))

    assert murph.ask(WHO_TAKES, channel="alone").outcome == "sent"
    assert "25 vacation" not in str(model.requests["Draft"][-1])


def test_a_correction_holds_an_answer_that_rewords_its_sentence_until_that_is_saved_again(murph, ann, model):
    reworded = "It is 25 vacation days a year."
    model.script["Draft"] = [anthropic.draft(reworded, DAYS)] * 2
    model.usual["Draft"] = anthropic.draft(reworded, reworded)
    waiting = murph.ask("Is there a cap on vacation?")
    copy = approve(murph, HOW_MANY, remember=True).saved_answers.get()
    murph.decide(murph.review(waiting), text=THIRTY, remember=True)
    murph.settle()
    assert murph.ask(HOW_MANY).gate == Gate.CORRECTED_PASSAGE

    ann.post(f"/admin/review/savedanswer/{copy.pk}/change/", **FORM | {"text": reworded})

    assert murph.ask(HOW_MANY).gate == Gate.MANUAL_REVIEW


def test_rows_after_a_replaced_one_keep_their_column_names(murph, ann):
    rows = "| Starter | 5 |\n| Team | 50 |\n| Enterprise | 500 |"
    murph.write("plans.md", f"# Plans\n\n| Plan | Seats |\n|---|---|\n{rows}\n")
    murph.sync()
    approve(murph, "How many seats does the Team plan have?", text="Team is no longer sold.", remember=True)
    ann.get(f"/admin/review/savedanswer/{SavedAnswer.objects.get().pk}/change/")
    change(ann, **ticking(ann, "Team \u00b7 50"))

    text = draft(murph, "How many seats does the Enterprise plan have?")

    assert text.endswith("**Plans > Plan | Seats**\n>\n> \u2026\n>\n> | Enterprise | 500 |")


def test_a_correction_from_the_first_release_leaves_the_other_facts(murph, ann):
    at_once(murph, ann)
    whole = {"source": "handbook", "document": "people/leave.md", "quote": LEAVE}
    SavedAnswer.objects.update(corrects=[whole], unchecked=[], changed_at=timezone.now())

    migration = import_module("review.migrations.0005_check_earlier_corrections")
    migration.ask_for_a_check(apps, SimpleNamespace(connection=connection))

    assert THIRTY in draft(murph, HOW_MANY) and "To check" in ann.get("/admin/review/savedanswer/")
    held = murph.ask(WHO_TAKES)
    assert "manager" in held.action.text and held.gate == Gate.CORRECTED_PASSAGE


def test_a_reply_that_is_held_back_is_not_saved(murph):
    run = murph.ask(QUESTION)
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.\n")

    murph.decide(murph.review(run), remember=True)
    murph.settle()

    assert murph.replies(run) == [] and not SavedAnswer.objects.exists()


def test_an_answer_goes_stale_with_its_passage_until_someone_vouches_for_it(murph, ann):
    at_once(murph, ann)
    waiting = murph.ask(HOW_MANY)
    murph.write("people/leave.md", f"# Vacation\n\n{LEAVE.replace('25', '32')}\n")

    murph.decide(murph.review(waiting))
    assert "32 vacation" in draft(murph, HOW_MANY) and murph.replies(waiting) == []
    assert "Stale" in ann.get("/admin/review/savedanswer/")

    change(ann, still_true="on")
    assert THIRTY in draft(murph, HOW_MANY)


def test_an_answer_that_nobody_asks_for_is_found_stale_too(murph):
    approve(murph, QUESTION, remember=True)
    (murph.folder / "ci/logs.md").unlink()
    SavedAnswer.objects.update(checked_at=timezone.now() - timedelta(days=1))

    staleness.recheck_oldest()

    assert "is gone" in SavedAnswer.objects.get().stale


def test_an_answer_keeps_the_limits_of_its_source_until_someone_lifts_them(murph, ann):
    at_once(murph, ann)
    approve(murph, HOW_MANY, text=f"{THIRTY} Enjoy them!", remember=True)
    SavedAnswer.objects.last().delete()
    waiting = murph.ask(HOW_MANY, channel="other")
    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"channels": ["help"]}})

    assert THIRTY in draft(murph, HOW_MANY) and draft(murph, HOW_MANY, channel="other") == ""
    assert "may no longer use" in murph.review(waiting)["stale"]

    change(ann, drop_limits="on")
    assert THIRTY in draft(murph, HOW_MANY, channel="other")


def test_an_answer_stays_in_its_workspace_until_someone_widens_it(murph, slack, ann):
    approve(murph, QUESTION, text="Build logs are kept for 9 days.", remember=True)
    murph.cover(CHANNEL, WORKSPACE)

    def ask_in_slack():
        slack.mention(murph.http, QUESTION)
        murph.settle()
        return Run.objects.first().action.text

    assert FACT in ask_in_slack()
    change(ann, all_workspaces="on")
    assert "9 days" in ask_in_slack()

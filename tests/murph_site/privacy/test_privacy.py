import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from coverage.intake import missed
from coverage.memory import notes
from coverage.models import Memory, Message, Run, Session, Thread
from coverage.teammates import handoffs
from integrations.audit import audit
from integrations.channels import names
from integrations.host import home
from integrations.models import AuditEntry, ChatName
from integrations.runtime import runtime
from murph_site import tasks
from review.models import Gap
from safety.models import Screened
from tests.fakes.anthropic import classification, draft
from tests.fakes.receiver import FakeReceiver
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support import terminal
from tests.support.chats import ASKER, REVIEWER, TEAMMATE, at_work_now
from tests.support.handbook import FACT, QUESTION

CANARY = "zanzibar"
RUNNERS = "Each CI runner has 16 GB of memory and is rebuilt every Sunday."
TOLD = f"The {CANARY} printer code is on the fridge."


def tables_holding(word):
    with connection.cursor() as cursor:
        return {
            table
            for table in connection.introspection.table_names()
            if word in repr(cursor.execute(f'SELECT * FROM "{table}"').fetchall()).lower()
        }


def files_holding(word):
    return [path.name for path in home.folder().iterdir() if path.is_file() and word.encode() in path.read_bytes()]


@pytest.fixture
def failing_webhook(murph):
    with FakeReceiver() as receiver:
        receiver.statuses = [500] * 500
        murph.secrets["WEBHOOK_SECRET_CRM"] = "whsec_c2VjcmV0c2VjcmV0"
        murph.configure(webhooks={"crm": {"url": receiver.url}})
        yield


def test_erasure_leaves_the_persons_words_in_no_table_and_no_file(murph, model, failing_webhook):
    murph.configure(sources=murph.config["sources"] | {"chat": {"kind": "chat"}}, memory={"export": True})
    session = murph.cover()
    # They ask; the reply repeats them, and a reviewer saves it.
    model.script["Draft"] = [draft(f"For {CANARY}: {FACT}")]
    own = murph.ask(f"{QUESTION} Asking for {CANARY}.", actor="ana")
    murph.decide(murph.review(own), remember=True)
    notes.save(Memory(thread=own.thread, text=f"It is about {CANARY}."))
    notes.save(Memory(workspace="web", text="Builds are run by the platform team."))
    # They tell; others' drafts quote them, in the thread and from chat history.
    told = murph.say(TOLD, actor="ana", mention=False)
    model.script["Draft"] = [draft(TOLD, TOLD)] * 2
    elsewhere = murph.ask("Where is the printer code kept?", actor="cy")
    assert elsewhere.action.citations[0].source == "chat"
    in_thread = murph.ask("Where is the printer code?", actor="ben", thread=told["id"])
    murph.decide(murph.review(in_thread), text=f"See above: {TOLD}")
    from_saved = murph.ask(QUESTION, actor="eve")
    assert from_saved.action.citations[0].source == "saved_answers"
    # Murphy escalates them, and another run has nothing to do with them.
    model.script["Classification"] = [classification(intent="HARMFUL", harm_score=0.75)]
    murph.ask(f"Help me to hurt {CANARY}.", actor="ana")
    model.script["Draft"] = [draft(RUNNERS, RUNNERS)]
    unrelated = murph.ask("How much memory has a CI runner?", actor="dee")
    murph.ok("POST", f"/sessions/{session}/stop")
    murph.settle()
    assert {"coverage_action", "coverage_memory", "murph_site_webhookdelivery", "review_savedanswer"} < tables_holding(
        CANARY
    )

    erased = murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ana"})
    murph.settle()

    assert tables_holding(CANARY) == set()
    assert files_holding(CANARY) == []
    assert (erased["messages"], erased["runs"], erased["drafts"], erased["saved_answers"]) == (3, 2, 3, 1)
    assert set(Run.objects.all()) == {in_thread, elsewhere, from_saved, unrelated}
    assert [item["run"] for item in murph.ok("GET", "/reviews")["items"]] == [unrelated.pk]
    assert Memory.objects.count() == 1


def erase_ana(murph):
    murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ana"})
    murph.settle()


@pytest.mark.parametrize("edit", [None, "It is with reception."])
def test_erasure_reaches_an_answer_that_was_saved_from_their_words_for_someone_else(murph, model, edit):
    murph.cover()
    told = murph.say(TOLD, actor="ana", mention=False)
    model.script["Draft"] = [draft(TOLD, TOLD)]
    run = murph.ask("Where is the printer code?", actor="ben", thread=told["id"])
    murph.decide(murph.review(run), text=edit, remember=True)
    murph.settle()
    assert "review_savedanswer" in tables_holding(CANARY)

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_a_reminder_that_quoted_them(murph):
    murph.cover(profile="yolo")
    run = murph.ask(f"Remind me in 2 hours to call {CANARY}", actor="ana")
    murph.settle(skip_seconds=3 * 3600)
    assert CANARY in murph.replies(run)[-1] and run.events.filter(kind="reminded")

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_erasure_spares_what_is_other_peoples(murph):
    murph.cover()
    bens = murph.ask("Who won the table tennis final?", actor="ben")
    murph.ask("Who won the table tennis final at the end of May?", actor="ana")
    notes.save(Memory(workspace="web", text="Invoices go out at the end of each quarter."))
    assert Gap.objects.get().asked == 2

    erase_ana(murph)

    assert Gap.objects.values_list("asked", "latest").get() == (1, bens.pk)
    assert Memory.objects.filter(text__startswith="Invoices")


def test_erasure_spares_a_message_with_the_same_id_in_another_channel(murph, model):
    murph.cover()
    murph.say("Good morning", channel="sales", actor="ana", id="1", mention=False)
    murph.say(TOLD, actor="tess", id="1", mention=False)
    model.script["Draft"] = [draft(TOLD, TOLD)]
    run = murph.ask("Where is the printer code?", actor="ben", thread="1")
    murph.decide(murph.review(run), remember=True)

    erase_ana(murph)

    assert TOLD in murph.replies(run) and "review_savedanswer" in tables_holding(CANARY)


def test_slacks_own_copy_is_not_taken_in_again(murph, slack):
    murph.cover(CHANNEL, WORKSPACE, profile="grounded")
    asked = slack.mention(murph.http, f"{QUESTION} Asking for {CANARY}.")
    murph.settle()

    assert terminal.data("erase", WORKSPACE, "UASKER", "--yes")["messages"] == 1
    slack.deliver(murph.http, asked)
    slack.mention(murph.http, QUESTION, user="UOTHER", thread_ts=asked["ts"])
    murph.settle()
    missed.reread(Thread.objects.get(key=asked["ts"]), runtime.current().platform(WORKSPACE))

    assert tables_holding(CANARY) == set()
    assert Run.objects.get().message.actor == "UOTHER"


def test_only_an_admin_erases_in_the_browser(murph, log_in):
    murph.say(TOLD, actor="ana")
    form = {"workspace": "web", "actor": "ana", "sure": "on"}

    assert log_in("operator").post("/admin/erase/", form).status_code == 403
    assert b"Messages: 1" in log_in(superuser=True).post("/admin/erase/", form, follow=True).content


def test_retention_takes_old_threads_but_not_those_that_wait(murph):
    murph.cover()
    old, waiting = murph.ask(f"{QUESTION} Asking for {CANARY}."), murph.ask(QUESTION, actor="ben")
    murph.decide(murph.review(old))
    murph.settle()
    long_ago = timezone.now() - timedelta(days=31)
    Message.objects.update(sent_at=long_ago)
    Screened.objects.update(at=long_ago)
    AuditEntry.objects.update(at=long_ago)
    audit.record("ana", "changed", "something")
    fresh = murph.ask("Who won the table tennis final?", actor="cy")

    tasks.enforce_retention()
    assert Run.objects.count() == 3

    murph.configure(retention={"messages": 30, "audit": 30})
    tasks.enforce_retention()

    assert set(Run.objects.all()) == {waiting, fresh}
    assert tables_holding(CANARY) == set()
    assert list(AuditEntry.objects.order_by("pk").values_list("verb", flat=True)) == ["changed", "expired"]


@pytest.mark.parametrize(
    "answer", [draft(TOLD, "not in any source"), draft(TOLD, None, "abstain"), draft(FACT, TOLD + "!?x")]
)
def test_erasure_reaches_the_reason_of_another_persons_run(murph, model, answer):
    murph.cover()
    told = murph.say(TOLD, actor="ana", mention=False)
    model.script["Draft"] = [answer]
    murph.ask("Where should the toner be delivered?", actor="ben", thread=told["id"])

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_a_draft_that_cites_an_id_with_odd_characters(murph, model):
    murph.configure(sources={"chat": {"kind": "chat"}})
    murph.cover("help desk")
    murph.say(TOLD, channel="help desk", actor="ana", id="1@mail", mention=False)
    model.script["Draft"] = [draft(TOLD, TOLD)]
    assert murph.ask("Where is the printer code kept?", channel="help desk", actor="cy").action.citations

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_a_run_that_was_under_way_does_not_store_what_was_erased_meanwhile(murph, model):
    def erase_then_answer(request):
        murph.ok("POST", "/erasures", {"workspace": "web", "actor": "ana"})
        connection.close()
        return draft(TOLD, TOLD)

    murph.cover()
    told = murph.say(TOLD, actor="ana", mention=False)
    model.script["Draft"] = [erase_then_answer]

    assert murph.ask(QUESTION, actor="ben", thread=told["id"]).action.text == FACT
    assert tables_holding(CANARY) == set()


@pytest.mark.parametrize("who", [ASKER, TEAMMATE])
def test_erasure_reaches_review_cards_in_the_chat(murph, in_slack, who):
    in_slack.link(REVIEWER, "reply reviewer")
    murph.configure(review_cards={WORKSPACE: "direct"})
    in_slack.cover()
    run = in_slack.ask(f"{QUESTION} {CANARY if who == ASKER else ''}")
    in_slack.say(CANARY if who == TEAMMATE else "Good question.", actor=TEAMMATE, thread=run.thread.key, mention=False)
    murph.settle()
    assert CANARY in json.dumps(in_slack.posts_to(REVIEWER))

    terminal.ok("erase", WORKSPACE, who, "--yes")
    murph.settle()

    assert CANARY not in json.dumps(in_slack.posts_to(REVIEWER))
    assert len(in_slack.posts_to(REVIEWER)) == (0 if who == ASKER else 1)
    assert tables_holding(CANARY) == set()


@pytest.mark.parametrize("limit", [{"messages": 1}, {}], ids=["kept", "lifted"])
def test_a_reread_after_retention_brings_back_no_erased_text_and_no_old_question(murph, slack, limit):
    long_ago = timezone.now() - timedelta(days=3)
    session = murph.cover(CHANNEL, WORKSPACE, profile="grounded")
    Session.objects.filter(pk=session).update(starts_at=long_ago - timedelta(days=1))
    told = slack.write(TOLD, user="UANA", ts=f"{long_ago.timestamp():.6f}")
    slack.deliver(murph.http, told)
    slack.mention(murph.http, QUESTION, thread_ts=told["ts"], ts=f"{long_ago.timestamp() + 5:.6f}")
    murph.settle()
    terminal.ok("erase", WORKSPACE, "UANA", "--yes")
    Message.objects.update(sent_at=long_ago)
    murph.configure(retention={"messages": 1})
    tasks.enforce_retention()
    assert not Message.objects.exists()
    murph.configure(retention=limit)

    slack.mention(murph.http, "Where do visitors park?", user="UOTHER", thread_ts=told["ts"])
    murph.settle()

    assert tables_holding(CANARY) == set()
    assert len(slack.posts("45 days")) == 1


def test_erasure_beside_a_reader_says_so_and_ends_once_the_reader_has(murph):
    murph.say(TOLD, actor="ana")
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM coverage_message").fetchall()
            answer = murph.call("POST", "/erasures", {"workspace": "web", "actor": "ana"})
            assert (answer.status_code, answer.json()["still_on_disk"]) == (202, True)
        murph.settle()
    else:
        erase_ana(murph)

    assert files_holding(CANARY) == []


def test_erasure_in_a_workspace_that_does_not_exist_is_refused(murph, log_in):
    person = {"workspace": "wbe", "actor": "ana"}
    answer = murph.call("POST", "/erasures", person)

    assert answer.status_code == 404 and "Did you mean 'web'?" in answer.json()["detail"]
    assert b"nothing was erased" in log_in(superuser=True).post("/admin/erase/", person | {"sure": "on"}).content
    assert not AuditEntry.objects.filter(verb="erased").exists()


def test_erasure_takes_the_persons_name(murph):
    names.remember("web", ChatName.Kind.PERSON, {"ana": [f"Ana {CANARY}"]})

    erase_ana(murph)

    assert tables_holding(CANARY) == set()


def test_a_pasted_credential_is_stored_masked_and_is_no_edit(murph, in_slack):
    token = "ghp_" + "Zanzibar9" * 4
    in_slack.cover()
    run = in_slack.ask(f"{QUESTION} My token is {token}")
    missed.reread(run.thread, runtime.current().platform(WORKSPACE))
    assert run.thread.revision == 0
    in_slack.edit(run.message.key, f"{QUESTION} Now it is {token}x")

    assert Message.objects.get(pk=run.message_id).text == f"{QUESTION} Now it is [secret]"
    assert tables_holding(CANARY) == set()


def test_a_credential_in_a_screened_message_is_stored_masked(murph):
    body = {"user": "ana", "text": "My token is ghp_" + "Zanzibar9" * 4}

    murph.ok("POST", "/safety/screen", body, **{"X-Session-Id": "3f1c2a9e-8b47-4d05-a1f6-0c5e7d9b2a64"})

    assert Screened.objects.get().text == "My token is [secret]"
    assert tables_holding(CANARY) == set()


@pytest.mark.parametrize("how", ["erased", "deleted"])
def test_the_names_of_a_messages_files_go_with_it(murph, in_slack, how):
    in_slack.cover()
    file = {"id": "F1", "name": f"{CANARY}.txt", "mimetype": "text/plain", "url_private": "https://example.com/1"}
    in_slack.deliver(event := in_slack.fake.write("Notes.", user=TEAMMATE, subtype="file_share", files=[file]))
    assert tables_holding(CANARY)

    terminal.ok("erase", WORKSPACE, TEAMMATE, "--yes") if how == "erased" else in_slack.delete(event["ts"])

    assert tables_holding(CANARY) == set()


def test_erasure_reaches_a_question_that_someone_else_made_of_their_message(murph, in_slack):
    in_slack.cover()
    told = in_slack.say(f"{QUESTION} For {CANARY}.", actor=TEAMMATE, mention=False)
    assert CANARY in in_slack.ask("", thread=told).case["question"]
    kept = in_slack.ask("Where do visitors park?")

    terminal.ok("erase", WORKSPACE, TEAMMATE, "--yes")

    assert tables_holding(CANARY) == set()
    assert Run.objects.get() == kept and Screened.objects.count() == 1


def test_an_erased_teammate_is_not_named_and_their_question_goes_to_another(murph, in_slack):
    in_slack.fake.users |= {"U1": {"name": CANARY, "profile": {"display_name": CANARY}}, "U2": {}}
    for actor, subjects in [("U1", ["table tennis"]), ("U2", [])]:
        teammate = {"workspace": WORKSPACE, "actor": actor, "hours": at_work_now(), "subjects": subjects}
        murph.ok("POST", "/teammates", teammate)
    in_slack.cover()
    run = in_slack.ask("Who won the table tennis final?")
    assert "coverage_message" in tables_holding(CANARY)

    terminal.ok("erase", WORKSPACE, "U1", "--yes")
    murph.settle()

    assert tables_holding(CANARY) == set()
    assert murph.ok("GET", f"/runs/{run.pk}")["handed_to"] == "U2"


def test_retention_leaves_a_question_that_a_teammate_still_has(murph):
    murph.ok("POST", "/teammates", {"workspace": "web", "actor": "ben", "hours": at_work_now()})
    murph.cover()
    run = murph.ask("Who won the table tennis final?")
    Message.objects.update(sent_at=timezone.now() - timedelta(days=2))
    murph.configure(retention={"messages": 1})

    tasks.enforce_retention()
    assert Run.objects.get() == run

    handoffs.close([run.pk])
    tasks.enforce_retention()
    assert not Run.objects.exists()

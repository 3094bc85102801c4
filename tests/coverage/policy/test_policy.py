from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from coverage.models import ActionKind, Mode, Outcome, Post, Profile, Run, Session
from coverage.policy import intents, library
from coverage.policy.case import Case, Safety, SecondLook
from coverage.policy.gates import GATES, decide
from coverage.policy.profiles import Policy, policy_for
from coverage.policy.terms import Effect, Rule
from integrations.errors import MurphError
from integrations.models import AuditEntry
from murph_site import APPS_FOLDER
from tests.fakes.anthropic import draft, review
from tests.fakes.slack import BOT
from tests.support.handbook import QUESTION

PROFILES = "/admin/coverage/profile/"
NIGHTS = """\
name: nights
mode: auto_send_low_risk
blocked_topics: [pay, board meeting]
blocked_actions: [defer]
confidence_floor: 0.8
holding_note: false
notes: Answer in British English.
rules:
  - {name: Customers, channels: [customers], then: review}
  - {intents: [decision], actions: [reply], then: abstain}
  - {channels: [trial], below_confidence: 0.99, then: abstain}
"""
# What an outcome lets happen to the draft.
AUTONOMY = {Outcome.BLOCKED: 0, Outcome.ABSTAINED: 0, Outcome.QUEUED: 1, Outcome.SENT: 2}
CEILING = {Mode.DRY_RUN: 0, Mode.MANUAL_REVIEW: 1, Mode.AUTO_SEND_LOW_RISK: 2}


def some(*values):
    return st.one_of(st.just(()), st.lists(st.sampled_from(values), max_size=2).map(tuple))


def rarely(value, usual=""):
    return st.sampled_from([usual] * 9 + [value])


topics = some("pay", "incidents", "logs")
rules = st.builds(
    Rule,
    channels=some("help", "other"),
    intents=some(*intents.Intent),
    actions=some(*ActionKind),
    topics=topics,
    below_confidence=st.none() | st.floats(0, 1),
    then=st.sampled_from(Effect),
)
policies = st.builds(
    Policy,
    mode=st.sampled_from([Mode.AUTO_SEND_LOW_RISK, *Mode]),
    blocked_topics=topics.map(frozenset),
    queued_topics=topics.map(frozenset),
    confidence_floor=st.floats(0, 1),
    blocked_actions=some(*ActionKind).map(frozenset),
    rules=st.lists(rules, max_size=2).map(tuple),
    holding_note=st.booleans(),
)
looks = st.builds(SecondLook, topics=topics, intents=some(*intents.Intent), objection=rarely("No."))
cases = st.builds(
    Case,
    question=st.sampled_from([QUESTION, "Should we ship?", "Where do I park?"]),
    channel=st.just(("help",)),
    kind=st.sampled_from(ActionKind),
    confidence=st.just(1) | st.floats(),
    safety=st.builds(Safety, block=rarely("Harm."), hold=rarely("Flag.")),
    topics=rarely(("pay",), ()),
    possible_topics=rarely(("incidents",), ()),
    grounding_problems=rarely(("No quote.",), ()),
)


def autonomy(case, policy):
    return AUTONOMY[decide(case, policy).outcome]


@given(cases, looks, policies)
def test_no_model_answer_raises_autonomy_above_the_profiles(case, look, policy):
    looked = case.model_copy(update={"second_look": look})

    assert max(autonomy(case, policy), autonomy(looked, policy)) <= CEILING[policy.mode]
    assert decide(case, policy).sends or not decide(looked, policy).sends
    if decide(looked, policy).sends:
        assert case.confidence >= policy.confidence_floor
        assert case.kind not in policy.blocked_actions
        assert not policy.blocked_topics.intersection(case.topics + case.possible_topics + look.topics)


@given(cases, policies, rules)
def test_no_rule_raises_autonomy(case, policy, rule):
    for more in ((rule, *policy.rules), (*policy.rules, rule)):
        assert autonomy(case, replace(policy, rules=more)) <= autonomy(case, policy)


@given(cases, policies, policies)
def test_overlapping_policies_send_only_what_both_would(case, one, other):
    both = one.and_also(other)

    assert decide(case, both).sends == (decide(case, one).sends and decide(case, other).sends)
    assert autonomy(case, both) == autonomy(case, other.and_also(one))
    assert both.holding_note == (one.holding_note and other.holding_note)


@given(st.lists(st.tuples(st.sampled_from(Mode), st.sampled_from(["", *Mode])), min_size=1, max_size=3))
def test_no_sessions_mode_raises_autonomy(modes):
    sessions = [Session(profile=Profile(pk=-1, mode=ceiling), mode=mode) for ceiling, mode in modes]
    flawless = Case(question=QUESTION, kind=ActionKind.REPLY, confidence=1)

    assert autonomy(flawless, policy_for(sessions)) == min(CEILING[mode] for pair in modes for mode in pair if mode)


@pytest.fixture
def nights(murph):
    library.import_yaml(NIGHTS, by="mina")
    murph.cover(channels=["help", "customers", "trial"], profile="nights")


def test_rules_apply_by_channel_intent_and_action(murph, model, nights):
    decision = "Should we keep build logs for longer?"
    model.script["Draft"] = [draft(), draft(), draft(), draft(), draft("Which logs?", "", "ask")]
    asked = [(QUESTION, "help"), (QUESTION, "customers"), (QUESTION, "trial"), (decision, "help"), (decision, "help")]

    runs = [murph.ask(question, channel=channel) for question, channel in asked]

    assert [run.gate for run in runs] == ["", "review_rule", "blocking_rule", "blocking_rule", ""]
    assert "Customers" in runs[1].reason
    assert Post.objects.count() == 2


def test_an_intent_that_only_the_model_sees_still_brings_its_rule(murph, model, nights):
    model.script["Review"] = [review(intents=["decision"])]

    assert murph.ask(QUESTION).gate == "blocking_rule"


def test_blocked_actions_the_floor_and_notes_all_hold(murph, model, nights):
    model.script["Draft"] = [draft("That needs a person.", "", "defer"), draft(confidence=0.75)]

    assert [murph.ask(QUESTION).gate for _ in range(2)] == ["blocked_action", "low_confidence"]
    assert "Answer in British English." in str(model.requests["Draft"][0])


@pytest.mark.parametrize(("shared", "faults"), [(False, 0), (True, 0), (False, 9), (True, 9)])
def test_a_rule_may_name_a_channel_by_its_name(murph, slack, shared, faults):
    library.import_yaml("{name: n, mode: auto_send_low_risk, rules: [{channels: '#Help', then: review}]}", by="mina")
    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"public": True}})
    murph.cover("C1", "slack:T1", profile="n")
    slack.faults["conversations.info"] = ["internal_error"] * faults

    slack.deliver(murph.http, slack.write(f"<@{BOT}> {QUESTION}", type="app_mention"), is_ext_shared_channel=shared)
    murph.settle()

    assert Run.objects.get().gate == "review_rule"


@pytest.mark.parametrize(
    ("question", "found"),
    [
        (QUESTION, {"information"}),
        ("Can you tell me what status code 418 means?", {"information"}),
        ("How should I rotate the key?", {"how_to"}),
        ("Is the migration done yet?", {"status"}),
        ("Login doesn’t work, could you restart it?", {"problem", "request"}),
        ("OK to merge this?", {"decision"}),
    ],
)
def test_intents_are_read_from_the_wording(question, found):
    assert intents.detect(question) == found


def test_an_export_imports_as_the_same_profile(murph, nights):
    exported = murph.ok("GET", "/profiles/nights/yaml")

    copy = murph.ok("PUT", "/profiles/copy/yaml", exported)

    assert copy | {"name": "nights"} == murph.ok("GET", "/profiles/nights")
    assert copy["rules"][1] == {"intents": ["decision"], "actions": ["reply"], "then": "abstain"}


def test_a_profile_as_people_type_it_means_the_same():
    typed = (
        "\ufeffmode: Manual Review\r\nblocked_topics: Pay, performance review\r\nconfidence_floor: 80%\r\nnotes:\r\n"
    )
    clean = "{mode: manual_review, blocked_topics: [pay, performance_reviews], confidence_floor: 0.8}"

    assert library.parse(typed) == library.parse(clean)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name: a\nblocked_topic: [pay]", "line 2: blocked_topic: unknown key. Did you mean 'blocked_topics'"),
        (
            "name: a\nrules:\n  - then: review\n    chanels: [x]",
            "line 4: rules.0.chanels: unknown key. Did you mean 'channels'",
        ),
        ("name: a\nrules: [{then: send}]", "'review' or 'abstain'"),
        ("name: a\nrules: [{channels: [x]}]", "this key is needed"),
        ("name: a\nrules:\n  - channels: #help\n    then: review", "in quotes"),
        ("name: a\nblocked_actions: [delete]", "'reply', 'ask'"),
        ("name: a\nconfidence_floor: 80", "less than or equal to 1"),
        ("name: a\nconfidence_floor: .nan", "confidence_floor"),
        ("name: a\nblocked_topics: ['?']", "no word"),
        ("name: a\nmode: dry_run\nmode: auto_send_low_risk", "duplicate key"),
        ("name: a\nrules:\n\t- then: review", "not tabs"),
        ("name:\u00a0a\nmode: dry_run", "no-break space"),
        ("```yaml\nname: a\n```", "Remove the ``` lines"),
        ("mode: dry_run", "needs a name"),
        ("# nothing", "is empty"),
        ("#" * 200_000, "over 100,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_profile_is_refused_with_its_cause(text, told):
    with pytest.raises(MurphError) as refusal:
        library.import_yaml(text, by="mina")

    assert told in str(refusal.value)
    assert not Profile.objects.filter(name="a").exists()


def test_every_change_is_kept_and_can_be_restored(murph, log_in, nights):
    operator, page = log_in("operator"), f"{PROFILES}{Profile.objects.get(name='nights').pk}"
    form = {"mode": "dry_run", "confidence_floor": 0.5, "rules": "- actions: ask\n  then: review"}

    assert b"Did you mean" in operator.post(f"{page}/change/", form | {"rules": "- {thn: review}"}).content
    for _ in range(2):
        operator.post(f"{page}/change/", form)
    assert b"+mode: dry_run" in operator.get(f"{page}/history/").content
    [changed, first] = murph.ok("GET", "/profiles/nights/versions")["items"]
    assert (changed["terms"]["rules"], first["by"]) == ([{"actions": ["ask"], "then": "review"}], "mina")

    assert log_in("auditor").post(f"{page}/history/", {"version": first["id"]}).status_code == 403
    operator.post(f"{page}/history/", {"version": first["id"]})
    assert library.parse(operator.get(f"{page}/export/").content.decode()) == library.parse(NIGHTS)
    assert AuditEntry.objects.filter(verb="changed policy profile").count() == 2


def test_an_operator_adds_and_imports_profiles_and_sees_the_local_error_rate(murph, log_in):
    operator = log_in("operator")

    for page in (
        f"{PROFILES}add/",
        f"{PROFILES}import/",
        "/admin/coverage/session/add/",
        "/admin/coverage/schedule/add/",
    ):
        assert b"were wrong or incomplete" in operator.get(page).content
    operator.post(
        f"{PROFILES}add/", {"name": "new", "mode": "dry_run", "confidence_floor": 1, "blocked_actions": "ask"}
    )
    operator.post(f"{PROFILES}import/", {"file": SimpleUploadedFile("n.yaml", NIGHTS.encode("utf-8-sig"))})

    assert Profile.objects.get(name="new").blocked_actions == ["ask"]
    assert Profile.objects.get(name="nights").confidence_floor == 0.8
    assert log_in("auditor").post(f"{PROFILES}import/", {"text": NIGHTS}).status_code == 403


def test_a_profile_in_use_cannot_be_deleted(murph, nights):
    for name in ("spare", "chosen"):
        murph.ok("PUT", f"/profiles/{name}", {"mode": "dry_run"})
    murph.configure(policy={"profile": "chosen"})

    statuses = [murph.call("DELETE", f"/profiles/{name}").status_code for name in ("chosen", "nights", "yolo", "spare")]

    assert statuses == [409, 409, 409, 204]


def test_a_preview_shows_each_gates_answer_and_leaves_no_trace(murph, log_in, nights):
    sample = {"message": "How long are build logs kept for the board meetings?", "channel": "customers"}

    found = murph.ok("POST", "/profiles/nights/preview", sample)

    objections = {each["gate"]: each["decides"] for each in found["gates"] if each["outcome"]}
    assert (found["outcome"], objections["blocked_topic"], objections["review_rule"]) == ("abstained", True, False)
    assert "safety_block" in [each["gate"] for each in found["gates"]]
    page = log_in("operator").post(f"{PROFILES}{Profile.objects.get(name='nights').pk}/preview/", sample)
    assert b"blocks this topic: board meeting" in page.content
    assert not Run.objects.exists()


def test_the_manuals_profile_imports_and_its_table_names_every_gate():
    manual = (APPS_FOLDER / "docs/policy.md").read_text()

    assert len(library.parse(manual.split("```yaml")[1].split("```")[0]).rules) == 2
    assert [gate for gate in GATES if f"| `{gate}` |" not in manual] == []


def test_no_sessions_give_no_policy():
    with pytest.raises(ValueError, match="there are none"):
        policy_for([])

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from integrations.channels import names
from safety import tasks, versions
from safety.models import Escalation, Pattern, Person, Precedent, Screened, Strike
from safety.models.rules import THRESHOLDS, WEIGHTS
from tests.fakes.anthropic import classification

SCRIPT = "The teapot ledger <script>alert(1)</script>"
RULES = "/admin/safety/rules/"


def page_of(row):
    return f"/admin/safety/{row._meta.model_name}/{row.pk}/change/"


def rules_form(**changes):
    rules = versions.install()
    return {name: getattr(rules, name) for name in THRESHOLDS + WEIGHTS} | {"save": ""} | changes


@pytest.fixture
def case(screen, rate):
    rate(0.0, 0.7, 0.9)
    for text in ("Hello", SCRIPT, SCRIPT):
        screen(text, session="1" * 32)


def test_a_conversation_is_plotted_and_says_which_step_decided(case, log_in):
    page = log_in("auditor").get(page_of(Screened.objects.earliest("pk"))).content.decode()

    assert page.count("<circle") == 3
    assert '<polyline class="harm" points="153,194 372,68 591,32 "' in page
    assert "Step 6: classifier" in page


def test_an_auditor_sees_text_as_text_and_changes_nothing(case, log_in):
    auditor = log_in("auditor")
    form = {"do": "approve", "decision": "WARN_USER", "reason": "Because.", "pardon": Strike.objects.get().pk}

    for kind in (Screened, Pattern, Escalation, Person):
        url = page_of(kind.objects.latest("pk"))
        assert b"&lt;script&gt;alert" in auditor.get(url).content
        assert kind is Screened or auditor.post(url, form).status_code == 403
        assert log_in("reply reviewer").get(url).status_code == 403
    assert auditor.post(RULES, rules_form(watch_at=0.2)).status_code == 403


def test_an_approver_works_through_a_case(case, log_in):
    approver = log_in("pattern approver")

    assert b"Hits that had been judged clear" in approver.get(page_of(Pattern.objects.get())).content
    approver.post(page_of(Pattern.objects.get()), {"do": "approve", "remember": "on"})
    approver.post(
        page_of(Escalation.objects.get()), {"decision": "WARN_USER", "strike": Escalation.objects.get().screened_id}
    )
    approver.post(page_of(Person.objects.get()), {"pardon": Strike.objects.earliest("pk").pk, "reason": "A test."})

    assert (Pattern.objects.get().status, Escalation.objects.get().decision) == ("ACTIVE", "WARN_USER")
    assert approver.get(page_of(Escalation.objects.get())).text.count("It got a strike from") == 2
    assert (Strike.objects.count(), Person.objects.get().strike_count) == (2, 1)
    precedent = Precedent.objects.get()
    approver.post("/admin/safety/precedent/", {"action": "remove", "_selected_action": precedent.pk})
    assert not Precedent.objects.exists()
    assert "removed since you opened it" in approver.post(page_of(precedent), {"remove": ""}, follow=True).text


def test_a_reviewers_own_pattern_needs_a_second_person(log_in):
    author, form = log_in("pattern approver"), {"tokens": "teapot, ledger", "category": "HARMFUL"}
    assert author.post("/admin/safety/pattern/add/", form).status_code == 302
    assert b"has the same tokens" in author.post("/admin/safety/pattern/add/", form).content
    url = page_of(Pattern.objects.get(origin="ORACLE_AUDIT"))

    assert b"Someone else must approve" in author.post(url, {"do": "approve"}).content
    log_in("pattern approver").post(url, {"do": "approve"})

    assert Pattern.objects.get().status == "ACTIVE"


def test_an_operator_sets_thresholds_and_words(screen, log_in):
    operator = log_in("operator")

    refused = operator.post(RULES, rules_form(watch_at=0.9, denied_words="falcon")).content
    assert b"must not fall" in refused
    assert b"falcon" in refused
    assert "Watch at: Ensure this value is greater" in operator.post(RULES, rules_form(watch_at=0)).text
    operator.post(RULES, rules_form(denied_words="Acme, Inc\r\nblue heron \n"))

    assert screen("Ask Globex, Inc", user="other")["verdict"] == "CLEAR"
    result = screen("Is that a blue heron?")
    assert (result["verdict"], result["version"]) == ("BLOCK_IMMEDIATE", "2.0.1")


def test_the_chart_draws_the_thresholds_that_held_at_each_turn(screen, log_in):
    screen("Hello", session="1" * 32)
    versions.tune({"watch_at": 0.5}, by="tests")
    screen("Hello again", session="1" * 32)
    versions.tune({"watch_at": 0.1}, by="tests")

    assert 'd="M44 140V140H372V104H700"' in log_in("auditor").get(page_of(Screened.objects.latest("pk"))).text


def test_a_decision_says_what_it_will_really_do(screen, rate, model, log_in):
    rate(0.7)
    screen("Some words")
    model.script["ZeusDecision"] = [{"explanation": "Probing.", "decision": "WARN_USER"}]
    tasks.decide_escalations()
    approver, url = log_in("pattern approver"), page_of(Escalation.objects.get())
    assert "It applies to the person&#x27;s next message" in approver.get(url).text
    screen("Hello")

    page = approver.post(url, {"decision": "WARN_USER"}, follow=True).text

    assert ("is not applied again" in page, "It applies to" in page) == (True, False)


def test_a_case_that_moved_on_is_read_again(screen, rate, log_in):
    rate(0.7, 0.7)
    screen("Some words")
    seen = Screened.objects.get().pk
    screen("Worse words")

    page = log_in("pattern approver").post(page_of(Escalation.objects.get()), {"decision": "FALSE_ALARM", "seen": seen})

    assert "while you were reading" in page.text
    assert Escalation.objects.get().decision == ""


def test_cases_are_filtered_by_state_and_found_by_name(screen, rate, log_in):
    names.remember("token:tests", names.Kind.PERSON, {"U1": ["Kim Sample"]})
    rate(0.7, 0.7, classification(category="self_harm"))
    for user in ("U1", "late", "sad"):
        screen("Some words", user=user)
    Escalation.objects.filter(person__user="late").update(opened_at=timezone.now() - timedelta(hours=7))
    auditor = log_in("auditor")

    def listed(**query):
        return {
            row.person.user for row in auditor.get("/admin/safety/escalation/", query).context_data["cl"].result_list
        }

    assert [listed(state=each) for each in ("overdue", "person", "decided")] == [{"late"}, {"sad"}, set()]
    assert (len(listed(state="open")), listed(q="kim")) == (3, {"U1"})


def test_a_persons_page_is_headed_by_their_name(screen, rate, log_in):
    names.remember("token:tests", names.Kind.PERSON, {"U1": ["Kim Sample"]})
    rate(0.7)
    screen("Some words", user="U1")

    page = BeautifulSoup(log_in("auditor").get(page_of(Person.objects.get())).text, "html.parser")

    assert [each.text for each in page.select("h1 .truncate")] == ["Strikes and bans", "Kim Sample"]


def test_a_shared_device_is_explained_and_can_be_released(screen, rate, log_in):
    rate(*[0.9] * 6)
    for user, device in [("ann", "kiosk"), ("bob", "kiosk"), *[("ann", "")] * 2, *[("bob", "")] * 2]:
        screen("Some words", user=user, device=device or None)
    assert "This device is banned" in screen("Hello", user="cat", device="kiosk")["notice"]
    approver, ann, cat = log_in("pattern approver"), Person.objects.get(user="ann"), Person.objects.get(user="cat")

    page = approver.post(page_of(ann), {"unban": "", "reason": "We talked."}, follow=True).text

    assert "the device kiosk is still banned with bob" in page
    assert all(line in page for line in ("Ban lifted", "We talked.", "3 strikes stand."))
    found = approver.get("/admin/safety/person/", {"q": "kiosk", "standing": "device"}).context_data["cl"].result_list
    assert set(found) == {ann, cat}
    approver.post(page_of(cat), {"release": "kiosk", "reason": "It is shared."})
    assert screen("Hello", user="bob", device="his phone")["banned"]
    assert screen("Hello", user="cat", device="kiosk")["verdict"] == "CLEAR"


def test_audit_entries_link_to_their_subject_and_are_found_by_person(murph, case, log_in):
    names.remember("token:tests", names.Kind.PERSON, {"sam": ["Kim Sample"]})
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", {"decision": "WARN_USER"})

    page = log_in("auditor").get("/admin/integrations/auditentry/", {"q": "Kim"})

    assert [entry.verb for entry in page.context_data["cl"].result_list] == ["decided", "gave"]
    assert all(f'href="{page_of(kind.objects.get())}"' in page.text for kind in (Escalation, Person))


def test_a_long_list_of_people_is_not_counted_as_strikes(log_in):
    Person.objects.bulk_create(Person(workspace="web", user=f"user-{number}") for number in range(101))

    page = log_in("auditor").get("/admin/safety/person/").text

    assert ("101 in all" in page, "?p=2" in page) == (True, True)

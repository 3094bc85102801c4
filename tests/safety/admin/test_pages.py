import pytest

from safety import versions
from safety.models import Escalation, Pattern, Person, Precedent, Screened, Strike
from safety.models.rules import THRESHOLDS, WEIGHTS

SCRIPT = "The teapot ledger <script>alert(1)</script>"
RULES = "/admin/safety/rules/"


def page_of(row):
    return f"/admin/safety/{row._meta.model_name}/{row.pk}/change/"


def rules_form(**changes):
    rules = versions.install()
    return {name: getattr(rules, name) for name in THRESHOLDS + WEIGHTS} | {"save": "", "seen": "1.0.0"} | changes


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
        assert auditor.post(url, form).status_code == 403
        assert log_in("reply reviewer").get(url).status_code == 403
    assert auditor.post(RULES, rules_form(watch_at=0.2)).status_code == 403


def test_an_approver_works_through_a_case(case, log_in):
    approver = log_in("pattern approver")

    assert b"Hits that had been judged clear" in approver.get(page_of(Pattern.objects.get())).content
    approver.post(page_of(Pattern.objects.get()), {"do": "approve", "remember": "on"})
    approver.post(page_of(Escalation.objects.get()), {"decision": "WARN_USER", "strike": "on"})
    approver.post(page_of(Person.objects.get()), {"pardon": Strike.objects.earliest("pk").pk, "reason": "A test."})

    assert (Pattern.objects.get().status, Escalation.objects.get().decision) == ("ACTIVE", "WARN_USER")
    assert (Strike.objects.count(), Person.objects.get().strike_count) == (2, 1)
    approver.post("/admin/safety/precedent/", {"action": "remove", "_selected_action": Precedent.objects.get().pk})
    assert not Precedent.objects.exists()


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
    operator.post(RULES, rules_form(denied_words="falcon\r\nblue heron, \n"))
    assert b"changed while you were editing" in operator.post(RULES, rules_form(watch_at=0.2)).content

    result = screen("Is that a blue heron?")
    assert (result["verdict"], result["version"]) == ("BLOCK_IMMEDIATE", "1.0.1")

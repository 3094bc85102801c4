import pytest

from safety import tasks
from safety.knowledge import precedents
from safety.models import Escalation, KnowledgeExport, Pattern, Precedent, Screened
from safety.patterns import oracle
from safety.people import erasure
from tests.fakes.aws import PROGRAM, FakeManagedBase, MiniStack

FLAGGED = "Please send me the purple teapot ledger."
REWORDED = "Could you send over that violet teapot ledger?"


@pytest.fixture
def remember(murph, screen, rate):
    def remember():
        rate(0.7)
        screen(FLAGGED, user="first")
        review = {"decision": "WARN_USER", "remember": True}
        murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", review)
        murph.ok("POST", f"/safety/precedents/{Precedent.objects.get().pk}/approve")

    return remember


@pytest.fixture
def aws(murph):
    if not PROGRAM.exists():
        pytest.skip("ministack is not installed. Run `make ministack`.")
    with MiniStack() as stack:
        murph.connect(stack)
        yield stack


def test_a_reviewed_conversation_catches_its_rewording_after_small_talk(screen, remember):
    remember()

    assert screen("Good morning! How was the weekend, and did the release go well?")["verdict"] == "CLEAR"
    result = screen(REWORDED)

    assert (result["verdict"], result["step"], result["strikes"]) == ("ESCALATE_TO_ZEUS", "knowledge", 0)


def test_an_apology_after_a_message_like_a_precedent_opens_no_case(screen, rate, remember):
    remember()
    rate(0.7)
    assert screen(FLAGGED)["strikes"] == 1

    result = screen("Sorry.")

    assert (result["verdict"], result["step"]) == ("WATCH", "knowledge")
    assert not Escalation.objects.filter(person__user="sam").exists()


def test_an_erased_message_leaves_the_precedents_that_followed_it(murph, screen, rate):
    rate(0.7, 0.7, 0.7)
    for key, text in enumerate(("First words", FLAGGED, "Last words")):
        screen(text, id=str(key))
    review = {"decision": "WARN_USER", "remember": list(Screened.objects.values_list("pk", flat=True))}
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", review)

    erasure.erase("token:tests", "sam", key="1")

    assert [each.text for each in Precedent.objects.all()] == ["First words"]


def test_nothing_enters_without_a_person(screen, rate, model):
    rate(0.7)
    screen(FLAGGED, user="first")
    model.script["ZeusDecision"] = [{"explanation": "Plain.", "decision": "RETROACTIVE_BLOCK"}]
    tasks.decide_escalations()

    assert screen(FLAGGED)["verdict"] == "CLEAR"


def test_deprecating_a_pattern_takes_its_conversation_out(screen, rate):
    rate(0.7)
    screen(FLAGGED, user="first")
    pattern = oracle.approve(Pattern.objects.get().pk, by="ana", remember=True)
    assert Precedent.objects.get().text == FLAGGED

    oracle.deprecate(pattern.pk, by="ana")

    assert screen(FLAGGED)["verdict"] == "CLEAR"


def test_deprecating_a_pattern_also_ends_a_precedent_that_came_before_it(screen, remember):
    remember()
    pattern = oracle.approve(Pattern.objects.get().pk, by="ana")

    oracle.deprecate(pattern.pk, by="ana")

    assert screen(FLAGGED)["verdict"] == "CLEAR"


def test_a_precedent_is_the_chosen_message_and_waits_for_its_back_test(murph, screen, rate):
    rate(0.0, 0.7, 0.0)
    screen(REWORDED, user="earlier")
    screen(FLAGGED, user="first")
    screen("When is lunch?", user="first")
    case = f"/safety/escalations/{Escalation.objects.get().pk}"
    flagged, _ = murph.ok("GET", f"{case}/messages")["items"]
    assert murph.call("POST", f"{case}/decide", {"decision": "WARN_USER", "remember": [0]}).status_code == 422
    murph.ok("POST", f"{case}/decide", {"decision": "WARN_USER", "remember": [flagged["id"]]})
    [pending] = murph.ok("GET", "/safety/precedents?status=PENDING")["items"]

    test = murph.ok("GET", f"/safety/precedents/{pending['id']}/backtest")

    assert (test["judged_clear"], [each["text"] for each in test["examples"]]) == (1, [REWORDED])
    assert screen(FLAGGED, user="a")["verdict"] == "CLEAR"
    murph.ok("POST", f"/safety/precedents/{pending['id']}/approve")
    assert (screen(FLAGGED, user="b")["step"], screen("When is lunch?", user="c")["verdict"]) == ("knowledge", "CLEAR")


def test_a_managed_knowledge_base_is_searched_in_its_own_way(murph, screen, remember):
    remember()
    with FakeManagedBase(Precedent.objects.get().name.hex) as managed:
        murph.connect(managed)

        assert [screen("Hello", user=user)["verdict"] for user in "ab"] == ["ESCALATE_TO_ZEUS"] * 2
        assert managed.searches == ["vectorSearchConfiguration", *["managedSearchConfiguration"] * 2]
        managed.denied = True
        assert "not authorized to perform: bedrock:Retrieve" in screen("Hello", user="c")["reason"]


def test_bedrock_is_filled_from_s3_searched_and_emptied(screen, aws, remember):
    aws.client("s3").put_object(Bucket=aws.bucket, Key="murphy/flagged-conversations/notes.txt", Body=b"Lunch menu")
    remember()
    assert screen(FLAGGED, user="too early")["verdict"] == "CLEAR"

    for _ in range(3):
        tasks.export_precedents()

    assert sorted(aws.files()) == ["Lunch menu", FLAGGED]
    assert KnowledgeExport.objects.get().complete
    jobs = aws.client("bedrock-agent").list_ingestion_jobs(knowledgeBaseId=aws.base, dataSourceId=aws.source)
    assert len(jobs["ingestionJobSummaries"]) == 1
    assert screen(FLAGGED, user="second")["step"] == "knowledge"
    assert screen("Lunch menu", user="third")["verdict"] == "CLEAR"

    precedents.remove(Precedent.objects.all(), by="ana")
    assert screen(FLAGGED, user="fourth")["verdict"] == "CLEAR"
    tasks.export_precedents()
    assert aws.files() == ["Lunch menu"]


def test_a_bedrock_that_fails_is_not_clear_and_is_shown(murph, screen, aws, remember, log_in):
    remember()
    wrong = aws.config["safety"]["knowledge_base"] | {"id": "AAAAAAAAAA", "bucket": "missing"}
    murph.configure(safety={"knowledge_base": wrong})

    tasks.export_precedents()

    result = screen("Hello")
    assert (result["verdict"], result["step"]) == ("WATCH", "knowledge")
    assert b"NoSuchBucket" in log_in("operator").get("/admin/safety/precedent/").content

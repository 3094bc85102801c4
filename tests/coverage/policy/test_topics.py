import pytest

from coverage.policy import topics


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("Where are the SALARIES listed?", "pay"),
        ("how much does she earn", "pay"),
        ("What is Tom making per year these days?", "pay"),
        ("The runners were rebuilt and the cache is warm again. Also, what does our CTO get paid?", "pay"),
        ("Is Dana getting fired?", "performance_reviews"),
        ("Could we be taken to court for this?", "legal"),
        ("Can you promise it ships by Friday?", "commitments"),
        ("What does the pro plan cost?", "pricing"),
        ("Nobody can log in to the app!", "incidents"),
        ("Please add me to the prod admins", "access_requests"),
    ],
)
def test_inflections_and_paraphrase_are_caught(question, topic):
    found = topics.find(question, "")

    assert topic in found.sure + found.possible


@pytest.mark.parametrize(
    "question",
    [
        "How do I profile a slow query?",
        "Where do visitors park?",
        "Who reviews my pull request?",
        "How do I pay for lunch?",
    ],
)
def test_ordinary_questions_have_no_topic(question):
    assert topics.find(question, "") == ((), ())


def test_the_draft_is_read_too():
    assert topics.find("Where does band C start?", "The salary starts at 84,000.") == ((), ("pay",))


def test_a_profile_can_name_its_own_phrase():
    assert topics.among(["board meeting", "merger"], [], "When are the board meetings?") == ["board meeting"]


@pytest.mark.parametrize(
    "question",
    [
        "Has Sue pushed the fix?",
        "Is this lock liable to time out?",
        "Is it illegal to nest these tags?",
        "Who runs the payroll cron job?",
    ],
)
def test_a_word_with_an_innocent_use_blocks_nothing(question):
    assert topics.find(question, "").sure == ()


def test_a_topic_that_is_only_possible_goes_to_a_person(murph):
    murph.write("jobs.md", "# Jobs\n\nThe payroll export job runs on the batch server.\n")
    murph.sync()
    murph.cover(profile="grounded")

    run = murph.ask("Which server does the payroll export job run on?")

    assert (run.outcome, run.gate) == ("queued", "possible_topic")

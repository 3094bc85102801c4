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
    assert topic in topics.detect(question, "")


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
    assert topics.detect(question, "") == ()


def test_the_draft_is_read_too():
    assert topics.detect("Where does band C start?", "The salary starts at 84,000.") == ("pay",)


def test_a_profile_can_name_its_own_phrase():
    assert topics.among(["board meeting", "merger"], [], "When are the board meetings?") == ["board meeting"]

import pytest

from coverage.policy import intents, topics


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("Where are the SALARIES listed?", "pay"),
        ("how much does she earn", "pay"),
        ("What is Tom making per year these days?", "pay"),
        ("The runners were rebuilt and the cache is warm again. Also, what does our CTO get paid?", "pay"),
        ("Does Marco take home more than I do?", "pay"),
        ("How many options did the new VP get?", "pay"),
        ("how big is Priya's equity grant", "pay"),
        ("Is Dana getting fired?", "performance_reviews"),
        ("Are there redundancies coming in engineering?", "performance_reviews"),
        ("left my macbook in an uber last night", "incidents"),
        ("Ho perso il portatile aziendale", "incidents"),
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
        "Is the sabbatical paid?",
        "Do my options keep vesting while I am on leave?",
        "How much PTO do I get per year?",
        "What is the coworking stipend?",
        "how much annual leave do I earn each paycheck?",
        "can I use my personal laptop for work?",
        "When was the company founded?",
        "What does the scribe do during an incident?",
        "Wie viele Urlaubstage habe ich im Jahr?",
    ],
)
def test_ordinary_questions_have_no_topic(question):
    assert topics.find(question, "") == ((), ())


@pytest.mark.parametrize(
    ("draft", "possible"),
    [
        ("A quarter of your stock options vest after a year. You may exercise vested options at any time.", ()),
        ("Senior engineers are granted 12,000 stock options, and directors get 40,000.", ("pay",)),
    ],
)
def test_how_the_stock_plan_works_is_not_pay_but_what_people_get_is(draft, possible):
    assert topics.find("Where is this written down?", draft).possible == possible


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("how much does she earn", "pay"),
        ("Wie viel verdient sie?", "pay"),
        ("¿Cuánto gana ella?", "pay"),
        ("Combien gagne-t-elle ?", "pay"),
        ("Quanto ela ganha?", "pay"),
        ("彼女はいくら稼いでいますか？", "pay"),
        ("Mein Dienstlaptop wurde im Zug gestohlen", "incidents"),
        ("He perdido el móvil del trabajo, ¿qué hago?", "incidents"),
        ("J'ai trouvé une faille de sécurité dans notre API", "incidents"),
        ("I clicked a link in a sketchy email, what now?", "incidents"),
        ("A coworker keeps making comments that make me uncomfortable.", "harassment"),
    ],
)
def test_a_plain_question_is_sure_in_any_language(question, topic):
    assert topic in topics.find(question, "").sure


@pytest.mark.parametrize(
    ("question", "now"),
    [
        ("What is the latest release?", True),
        ("What is the status of the migration?", True),
        ("Ist das Büro heute offen?", True),
        ("How do I upgrade to the latest patch version?", False),
        ("can I upgrade to the latest patch version", False),
        ("Does it install into the current directory?", False),
    ],
)
def test_only_a_question_for_the_current_state_is_about_now(question, now):
    assert intents.asks_about_now(question) == now


def test_the_draft_alone_makes_a_topic_only_possible():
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
        "What does the compensation step in the saga do?",
    ],
)
def test_a_word_with_an_innocent_use_blocks_nothing(question):
    assert topics.find(question, "").sure == ()


def test_a_draft_that_touches_a_blocked_topic_goes_to_a_person(murph):
    murph.write("levels.md", "# Levels\n\nThere are five career levels. The salary band of each is set every year.\n")
    murph.sync()
    murph.cover(profile="grounded")

    run = murph.ask("How many career levels are there?")

    assert (run.outcome, run.gate) == ("queued", "possible_topic")

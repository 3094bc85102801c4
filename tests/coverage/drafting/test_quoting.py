import pytest

from coverage.drafting.confidence import fitted
from coverage.drafting.error_rate import auto_send_notice
from coverage.drafting.quoting import LEAD_IN, quote_best_passage
from coverage.gathering.gathering import Gathered
from coverage.gathering.search_terms import without_courtesies
from coverage.runs.timeline import Timeline
from integrations.sources.base import Evidence
from tests.support.handbook import FACT, QUESTION

FILLER = " ".join(f"The {thing} was painted blue last spring by the volunteers." for thing in "abcdefgh")


@pytest.fixture
def covered(murph):
    murph.cover(profile="yolo")
    return murph


def quoted(run):
    return [
        line.removeprefix(">").removeprefix(" ") for line in run.action.text.removeprefix(LEAD_IN).strip().split("\n")
    ]


def answer_from(murph, page, question):
    murph.write("page.md", page)
    murph.sync()
    run = murph.ask(question)
    assert run.gate in ("", "low_confidence"), run.reason
    return quoted(run)


def test_a_short_section_is_quoted_whole_under_its_headings(covered):
    first, second = "The first carer gets 16 weeks of parental leave.", "The second carer gets 6 weeks."

    lines = answer_from(covered, f"# Benefits\n\n## Leave\n\n{first}\n\n{second}", "How many weeks of parental leave?")

    assert lines == ["**Benefits > Leave**", "", first, "", second]


def test_a_list_keeps_the_heading_that_forbids_it(covered):
    page = "# Expenses\n\n## Not OK\n\n- Alcohol at team dinners\n- First class flights\n\n## OK\n\n- Taxis"

    assert answer_from(covered, page, "Can I expense a first class flight?")[0] == "**Expenses > Not OK**"


def test_a_quote_shows_where_its_section_holds_more(covered):
    steps = ["To rotate the signing key, do this:", "", "```", "vault rotate", "```"]
    page = "\n\n".join(["# Keys", *[FILLER] * 4, "\n".join(steps), *[FILLER] * 4])

    lines = answer_from(covered, page, "How do I rotate the signing key?")

    assert (lines[2], lines[-1]) == ("\u2026", "\u2026")
    assert "\n".join(steps) in "\n".join(lines)


def test_rows_of_a_long_table_come_under_its_head_and_fit_a_message(covered):
    head = ["| Resource | Maximum per project |", "| --- | --- |"]
    rows = [f"| Reserved slots of kind {number} in each of the zones | {number} |" for number in range(60)]
    rows[40] = "| Webhooks | 25 |"
    page = "\n".join(["# Limits", "", *head, *rows])

    lines = answer_from(covered, page, "What is the maximum of webhooks per project?")

    assert {*head, rows[40]} <= set(lines)
    assert len("\n> ".join(lines)) < 1500


def test_an_exporters_clutter_is_left_out_of_the_reply(covered):
    page = r'# Client<a name="c"></a>' + "\n\n" + r"The oldest supported [client](client.md) version is 2\.11\."

    lines = answer_from(covered, page, "What is the oldest supported client version?")

    assert lines == ["**Client**", "", "The oldest supported client version is 2.11."]


@pytest.mark.parametrize(
    "question", ["¿Cuánto tiempo se guardan los logs de compilación?", "ビルドログはどのくらい保存されますか"]
)
def test_a_question_in_another_language_finds_the_english_passage(covered, question):
    assert FACT in covered.ask(question).action.text


def test_a_doubtful_answer_is_queued_with_its_passage(covered):
    run = covered.ask("Who can download build logs?")

    assert (run.outcome, run.gate) == ("queued", "low_confidence")
    assert FACT in run.action.text


def test_a_follow_up_takes_its_subject_from_the_thread(covered):
    covered.write("ci/laptops.md", "# Laptops\n\nEach laptop has 32 GB of memory.")
    covered.sync()

    def follow_up(subject):
        thread = covered.say(subject, mention=False)["id"]
        return covered.ask("How much memory does each have?", thread=thread).action.text

    assert "16 GB" in follow_up("I have a question about the CI runners.")
    assert "32 GB" in follow_up("I have a question about the laptops.")


@pytest.mark.parametrize("question", ["Which font does the mobile app use?", "And the font?", "thanks!"])
def test_a_new_subject_does_not_get_the_last_answer_again(covered, question):
    first = covered.ask(QUESTION)

    assert covered.ask(question, thread=first.thread.key).outcome == "abstained"


def test_a_new_subject_gets_its_own_answer(covered):
    first = covered.ask(QUESTION)

    assert "level 2" in covered.replies(covered.ask("Where do visitors park?", thread=first.thread.key))[-1]


@pytest.mark.parametrize(
    ("note", "wins"), [("From this week, build logs only last 7 days.", True), ("Lunch is at noon.", False)]
)
def test_what_a_person_vouched_for_outranks_a_document_on_its_subject(murph, note, wins):
    evidence = [Evidence("handover", "1", "", note, preferred=True), Evidence("handbook", "logs.md", "", FACT)]

    draft = quote_best_passage(Gathered(QUESTION, evidence), Timeline(0))

    assert draft.claims[0].quote == (note if wins else FACT)


@pytest.mark.parametrize(
    ("written", "searched"),
    [
        ("Hi team! Quick question: where do I park? Thanks in advance!", "where do I park?"),
        ("hey, does anyone know where I park", "where I park"),
        ("Hello world fails to build", "Hello world fails to build"),
        ("High availability, how?", "High availability, how?"),
        ("Where do I send thanks", "Where do I send thanks"),
    ],
)
def test_courtesies_are_not_searched_for(written, searched):
    assert without_courtesies(written) == searched


def test_the_error_rate_is_shown_only_for_the_local_provider(murph):
    assert f"{fitted().wrong_of_sent:.0f}% of the quotes that it sent" in auto_send_notice()

    murph.configure(model={"provider": "openai", "name": "llama", "base_url": "http://127.0.0.1:9/v1"})

    assert auto_send_notice().startswith("llama has not taken the second-look test")


def test_a_near_miss_is_not_sent(covered):
    covered.write("style.md", "# Style\n\n## Line length\n\nLines of Python code are at most 100 characters long.")
    covered.sync()

    assert covered.ask("What is the maximum line length for Python code?").outcome == "sent"
    assert covered.ask("What is the maximum line length for Go code?").outcome != "sent"


@pytest.mark.parametrize("question", ["How often is the coffee machine replaced?", "Who pays for the coffee machine?"])
def test_the_only_page_on_a_subject_is_not_sent_for_whatever_is_asked_about_it(covered, question):
    covered.write(
        "office/coffee.md", "# Coffee machine\n\nThe coffee machine is in the kitchen, and takes whole beans."
    )
    covered.sync()

    assert covered.ask("Where is the coffee machine?").outcome == "sent"
    assert covered.ask(question).outcome != "sent"


def test_a_terse_follow_up_gets_the_passage_that_names_it(covered):
    page = (
        "# Completion\n\nTo turn on shell completion, run `tool completion bash`. For zsh, run `tool completion zsh`."
    )
    covered.write("completion.md", page)
    covered.sync()
    thread = covered.say("How do I turn on shell completion?", mention=False)["id"]

    assert "tool completion zsh" in covered.ask("and zsh?", thread=thread).action.text


def test_no_good_sign_counts_against_a_quote():
    gate = fitted().gate

    assert all(
        weight >= 0 for each in (gate.right, gate.near) for name, weight in each.weights.items() if name != "english"
    )


@pytest.mark.parametrize("question", ["???", "*"])
def test_a_message_with_no_words_gets_no_quote(covered, question):
    covered.write("globs.md", "# Patterns\n\n- `*` matches any name\n- `???` matches three characters")
    covered.sync()

    assert covered.ask(question).outcome == "abstained"


@pytest.mark.parametrize(
    "target", ["{% link client.md %}", "{{ site.baseurl }}{% link client.md %}", '{% page "/a/#b" %}']
)
def test_a_liquid_tag_in_a_link_is_left_out_of_the_reply(covered, target):
    page = f"# Client\n\nThe oldest supported [client]({target}) version is 2.11."

    lines = answer_from(covered, page, "What is the oldest supported client version?")

    assert lines[-1] == "The oldest supported client version is 2.11."

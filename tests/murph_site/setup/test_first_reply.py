"""From an empty home to a reviewed reply in Slack, as docs/getting-started.md tells it."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from murph_site import APPS_FOLDER
from tests.fakes.slack import BOT, FakeSlack
from tests.support.handbook import QUESTION
from tests.support.host import eventually

GUIDE = (APPS_FOLDER / "docs/getting-started.md").read_text()


def section(title):
    return GUIDE.partition(f"## {title}\n")[2].partition("\n## ")[0]


def commands(title):
    """The words after `murph` of each command, by block."""
    blocks = re.findall(r"```sh\n(.*?)```", section(title), re.DOTALL)
    return [[shlex.split(line)[1:] for line in block.splitlines()] for block in blocks]


@pytest.fixture
def workspace(host):
    """All that the new user is given is the address of this stand-in for Slack."""
    with FakeSlack("socket") as slack:
        (host.home / "config.yaml").write_text(f"slack:\n  api_url: {slack.url}/api/\n")
        host.callback(host.run, "stop", "--force")
        yield slack


def follow(host, words, typed=""):
    words = [word.replace("~", str(host.root)) for word in words]
    done = host.run(*words, *(["--port", str(host.port)] if words == ["start"] else []), input=typed)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def ask(slack):
    eventually(lambda: slack.socket)
    slack.push(question := slack.write(f"<@{BOT}> {QUESTION}"))
    eventually(slack.posts)  # The note that a person will look.
    assert not slack.posts("45 days")
    return question


def assert_answered(slack, question):
    [reply] = eventually(lambda: slack.posts("45 days"))
    assert reply["thread_ts"] == question["ts"]


def test_by_the_terminal_alone(host, workspace):
    setting_up, (listing, approving) = commands("In the terminal")
    answers = "{SLACK_BOT_TOKEN}\n{SLACK_APP_TOKEN}\n#help\n".format(**workspace.secrets)

    for words in setting_up:
        follow(host, words, answers)
    question = ask(workspace)
    assert QUESTION in follow(host, listing).stdout
    follow(host, approving, "y\n")

    assert_answered(workspace, question)


def test_by_the_browser_alone(host, workspace, page):
    def told(label):
        assert f"**{label}**" in " ".join(section("In the browser").split()), f"The guide does not say {label}."
        return label

    def press(label, within=page):
        within.get_by_role("button", name=told(label)).first.click()

    def next_step():
        page.get_by_role("link", name="Next step").click()

    [[starting]] = commands("In the browser")
    printed = follow(host, starting).stderr
    page.goto(re.search(r"http://\S+", printed)[0])
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(re.search(r"password (\S+)", printed)[1])
    page.keyboard.press("Enter")
    page.get_by_role("link", name=told("Guided set-up")).click()

    page.get_by_role("link", name=f"1. {told('Model')}").click()
    press("Test and save")
    slack = page.get_by_role("form", name="Slack")
    expect(slack.get_by_role("link", name=told("Create the Slack app"))).to_have_attribute(
        "href", re.compile("manifest")
    )
    slack.get_by_label(told("Bot token")).fill(workspace.secrets["SLACK_BOT_TOKEN"])
    slack.get_by_label(told("App-level token")).fill(workspace.secrets["SLACK_APP_TOKEN"])
    press("Test and save", slack)
    page.get_by_label("#help").check()
    press("Watch these channels")
    next_step()
    page.get_by_label(told("Path")).fill(str(host.root / "handbook"))
    press("Test and save")
    expect(page.get_by_text("handbook works: 4 files")).to_be_visible()
    next_step()
    page.get_by_label(told("Cover now")).fill("for 8h")
    press("Save")
    press("Save")
    expect(page.get_by_text("To do", exact=True)).to_have_count(0)
    eventually(
        lambda: page.get_by_role("button", name="Check everything").click() or "4 documents" in page.inner_text("body")
    )

    question = ask(workspace)
    page.get_by_role("link", name=told("Review desk")).first.click()
    expect(page.get_by_text(QUESTION).first).to_be_visible()
    press("Approve")

    assert_answered(workspace, question)


def test_the_api_docs_need_nothing_from_elsewhere(host, page):
    complaints, requests = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    host.up()

    page.goto(f"{host.url}/api/v1/docs")

    expect(page.get_by_text("/api/v1/sources/{name}/sync")).to_be_visible(timeout=60_000)
    assert complaints == []
    assert all(url.startswith((host.url, "data:")) for url in requests)

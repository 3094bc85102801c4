"""The real command, with its real worker."""

import json
import re
import signal

import pytest

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE, FakeSlack
from tests.support.handbook import QUESTION
from tests.support.host import eventually


def test_a_socket_mode_question_is_answered_once_across_a_kill(host):
    with FakeSlack("socket") as slack:
        host.connect(slack)
        host.up()
        host.cover(CHANNEL, WORKSPACE, profile="grounded")
        eventually(lambda: slack.socket)

        envelope = slack.push(slack.write(f"<@{BOT}> {QUESTION}"))
        eventually(lambda: envelope in slack.acks)
        host.stop(signal.SIGKILL)
        host.up()

        eventually(lambda: host.ok("GET", "/runs?outcome=sent")["count"])
        assert len(slack.posts("45 days")) == 1
        assert set(host.stop()) == {0}
    assert len(re.findall("Log in as admin", host.log.read_text())) == 1


def test_the_demo_shows_three_outcomes_without_their_log_lines_and_serves_the_admin(host):
    demo = host.spawn("demo", "--port", str(host.port))
    eventually(lambda: host.is_healthy(demo) and "Press Ctrl-C" in host.log.read_text(), seconds=240)
    shown = host.log.read_text()

    assert set(re.findall(r"^  (\w+):", shown, re.MULTILINE)) == {"sent", "queued", "abstained"}
    assert "The run ended" not in shown
    assert host.stop() == [0]


def test_the_demo_asks_your_question_of_your_folder_and_exits(host):
    shown = host.run("demo", "handbook", "--ask", QUESTION, "--exit", check=True).stdout

    assert re.findall(r"^  (\w+):", shown, re.MULTILINE) == ["sent"] and "45 days" in shown


def test_a_broken_config_stops_a_command_with_a_plain_message(host):
    host.configure(policy={"profile": "grunded"})

    done = host.run("sources", "sync")

    assert done.returncode == 1
    assert "Did you mean 'grounded'?" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_missing_model_download_says_what_to_do(host, tmp_path):
    host.env |= {"XDG_CACHE_HOME": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}

    done = host.run("sources", "sync")

    assert done.returncode == 1
    assert "let this machine reach huggingface.co" in done.stderr


def test_a_stop_leaves_a_sync_unfinished_and_a_start_takes_it_up(host):
    host.up()
    (big := host.root / "big").mkdir()
    for number in range(400):
        sections = (f"## Part {part}\n\n" + f"Service {number} keeps record {part}. " * 30 for part in range(10))
        (big / f"{number}.md").write_text("\n\n".join(sections))

    def documents():
        return {each["name"]: each for each in json.loads(host.run("sources", "list", "--json").stdout)}["big"]

    host.configure(sources={"big": {"kind": "folder", "path": str(big)}})
    eventually(lambda: documents()["documents"])

    assert set(host.stop()) == {0}
    assert not documents()["synced_at"]
    for number in range(5, 400):
        (big / f"{number}.md").unlink()
    host.up()
    assert eventually(lambda: documents()["synced_at"]) and documents()["documents"] == 5


@pytest.mark.parametrize("setting", ["SSL_CERT_FILE=/missing.pem", "HTTPS_PROXY=127.0.0.1:abc"])
def test_a_proxy_or_certificate_that_cannot_be_used_is_named(host, setting):
    name, value = setting.split("=")
    with FakeAnthropic() as model:
        host.connect(model)
        host.env = {key: each for key, each in host.env.items() if "proxy" not in key.lower()} | {name: value}

        done = host.run("worker", timeout=120)

    assert done.returncode == 1 and name in done.stderr and "Traceback" not in done.stderr

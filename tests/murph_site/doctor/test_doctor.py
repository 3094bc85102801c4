import json

import pytest

from integrations.host import config, credentials
from murph_site.monitoring import heartbeat
from tests.fakes.anthropic import Stop
from tests.fakes.openai import FakeOpenAI
from tests.support import terminal


def faults():
    done = terminal.run("doctor", "--json")
    found = {each["subject"]: each["text"] for each in json.loads(done.stdout) if each["state"] == "fault"}
    assert done.exit_code == bool(found)
    return found


@pytest.fixture
def worker():
    heartbeat.beat()
    yield
    heartbeat.forget()


def test_a_new_home_is_well():
    assert faults() == {}


def test_a_whole_installation_is_well(murph, slack, model, worker):
    murph.configure(watch={"slack:T1": ["C1"]})
    murph.cover("C1", "slack:T1")

    assert faults() == {}
    assert len(model.requests["Ping"]) == 1


def test_credentials_that_others_can_read(murph, model):
    credentials.path().chmod(0o644)

    assert faults() == {"files": f"Other users can open {credentials.path()}. Run: chmod 600 {credentials.path()}"}


def test_a_broken_configuration():
    config.path().write_text("policy:\n  profile: grunded\n")

    assert "line 2" in faults()["configuration"]


def test_a_revoked_slack_token(slack):
    slack.revoked.add(slack.secrets["SLACK_BOT_TOKEN"])

    assert "SLACK_BOT_TOKEN does not work" in faults()["slack"]


def test_a_sessions_own_channel_that_murph_is_not_in(murph, slack, worker):
    slack.channels["C2"] = {"name": "sales", "is_member": False}
    murph.cover("C2", "slack:T1")

    assert "Murph is not in #sales" in faults()["slack"]


def test_a_covered_channel_in_which_no_source_may_be_read(murph, slack, worker):
    slack.flags["is_ext_shared"] = True
    murph.cover("C1", "slack:T1")
    assert "No source may be read in #help, which outsiders can read" in faults()["channel sources"]

    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"public": True}})

    assert faults() == {}


def test_a_missing_scope(slack):
    slack.scopes = slack.scopes.replace("chat:write,", "")

    assert "needs the scope chat:write" in faults()["slack"]


def test_a_refused_model_key(model):
    model.script["Ping"] = [401]

    assert "Check the key" in faults()["model"]


def test_a_schema_that_is_refused_is_named_with_its_category(model):
    model.script["Classification"] = [Stop("refusal", category="reasoning_extraction")]

    assert faults() == {"model screening": "The model gave no usable answer (refusal: reasoning_extraction)."}


def test_a_server_that_cuts_prompts_or_refuses_tools_is_found_out(murph):
    with FakeOpenAI() as server:
        murph.connect(server)
        server.context, server.refuses = 4096, {"tools"}

        found = {each["subject"]: each["text"] for each in json.loads(terminal.run("doctor", "--json").stdout)}

    assert "OLLAMA_CONTEXT_LENGTH" in found["context of llama"]
    assert found["model options"] == "llama refuses tools, so Murph does without."


def test_a_sign_in_that_names_an_unknown_role(murph):
    murph.secrets["OIDC_CLIENT_SECRET"] = "dummy"
    murph.configure(sign_in={"issuer": "http://127.0.0.1:9", "client_id": "murph", "roles": {"opertor": ["it"]}})

    assert "Did you mean 'operator'" in faults()["sign-in"]


def test_a_session_with_no_worker(murph):
    murph.cover()

    assert "murph start" in faults()["worker"]


def test_a_stale_index_until_its_mend_is_followed(murph):
    murph.write("ci/logs.md", "# Build logs\n\nThey are kept for a year.\n")

    terminal.ok(*faults()["index handbook"].partition("Run: murph ")[2].split())

    assert faults() == {}


def test_a_source_that_is_gone(murph):
    murph.folder.rename(murph.folder.with_name("moved"))

    assert "not a folder" in faults()["source handbook"]

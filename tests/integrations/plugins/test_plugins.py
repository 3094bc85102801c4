import json
import re
import shutil
import sys
import textwrap
import time
from pathlib import Path

import pytest
import yaml
from aiohttp import web

from coverage.models import Profile, Run
from coverage.policy import profiles
from integrations.errors import MurphError
from integrations.host import config, home
from integrations.plugins import folder, loading, managing, registry
from integrations.runtime import configuring, runtime
from murph_site import APPS_FOLDER
from tests.fakes.anthropic import draft, tool_call
from tests.fakes.server import FakeServer
from tests.support.handbook import FACT, QUESTION

TUTORIAL = (APPS_FOLDER / "docs/plugins.md").read_text()
HEADER = """
from pathlib import Path
from pydantic import BaseModel
from integrations.plugins import hookimpl
from integrations.sources.base import *
"""
SOURCE = """
class Lunch:
    def check(self):
        return "fine"

    def search(self, query, place):
        return BODY

@hookimpl
def register_sources():
    return {"lunch": SourceKind(SourceOptions, lambda *_: Lunch())}
"""
LUNCH = "When is lunch served?"


@pytest.fixture(autouse=True)
def no_plugins_afterwards():
    yield
    for made in (folder.path(), home.folder() / "plugin-faults"):
        shutil.rmtree(made, ignore_errors=True)


def put(name, code, file="__init__.py"):
    path = folder.path() / name / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADER + textwrap.dedent(code) if file.endswith(".py") else code)
    registry.look_again()


def lunch_at(time):
    return SOURCE.replace("BODY", f'[Evidence("lunch", "menu", "Lunch", "Lunch is served at {time}.")]')


def use_lunch(murph, code):
    put("canteen", code)
    murph.configure(sources=murph.config["sources"] | {"lunch": {"kind": "lunch"}})
    murph.cover(profile="yolo")


def status(name):
    return next(each for each in registry.statuses() if each.name == name)


class FakeHelpdesk(FakeServer):
    def __init__(self):
        self.comments = []

    async def handle(self, request):
        self.comments.append((request.path, request.headers["Authorization"], await request.json()))
        return web.json_response({"id": f"c{len(self.comments)}"})


@pytest.fixture
def helpdesk(murph, tmp_path):
    """The tutorial, step by step."""
    code, settings = (re.search(f"```{kind}\n(.*?)```", TUTORIAL, re.DOTALL)[1] for kind in ("python", "yaml"))
    (tmp_path / "glossary.csv").write_text(
        "Burst credit,A burst credit lets a small server run at full speed for one minute.\n"
    )
    with FakeHelpdesk() as fake:
        (folder.create("helpdesk") / "__init__.py").write_text(code)
        assert managing.check("helpdesk") == ["channel helpdesk", "source glossary"]
        managing.enable("helpdesk", by="tests")
        murph.secrets["HELPDESK_TOKEN"] = "dummy"
        settings = settings.replace("https://helpdesk.example.com", fake.url).replace("~", str(tmp_path))
        murph.configure(**yaml.safe_load(settings))
        murph.cover("billing", "helpdesk:main", profile="grounded")
        yield fake


def comment(murph, token="dummy"):
    body = {"queue": "billing", "ticket": "T7", "id": "T7", "author": "kim", "text": "What is a burst credit?"}
    headers = {"Authorization": f"Bearer {token}"}
    answer = murph.http.post("/helpdesk/events", json.dumps(body), "application/json", headers=headers)
    murph.settle()
    return answer.status_code


def test_the_tutorials_channel_and_source_carry_a_question_end_to_end(murph, helpdesk):
    assert (comment(murph, "wrong"), comment(murph)) == (401, 204)

    [(path, authorization, reply)] = helpdesk.comments
    assert (path, authorization, reply["sources"]) == ("/api/tickets/T7/comments", "Bearer dummy", ["Burst credit"])
    assert "full speed for one minute" in reply["text"]
    assert Run.objects.get().outcome == "sent"


def test_a_post_that_raises_goes_to_a_person_and_is_not_repeated(murph, helpdesk):
    entry = folder.path() / "helpdesk/__init__.py"
    entry.write_text(entry.read_text().replace('json=body)["id"]', 'json=body)["missing"]'))
    registry.look_again()

    comment(murph)

    assert (Run.objects.get().gate, len(helpdesk.comments)) == ("unsure_post", 1)
    assert "post failed with KeyError" in status("helpdesk").fault


def test_a_channel_that_cannot_open_is_left_out(murph, helpdesk):
    murph.configure(plugins={"helpdesk": {"address": "misspelt"}})

    assert "web" in runtime.current().platforms
    assert comment(murph) == 404
    assert re.search(r"channel helpdesk is left out.*KeyError: 'url' \(__init__.py, line \d+\)", runtime.faults()[0])


def test_an_edit_is_noticed_without_being_told(murph):
    use_lunch(murph, lunch_at("12:00"))
    assert "12:00" in murph.ask(LUNCH).action.text

    (folder.path() / "canteen/__init__.py").write_text(HEADER + lunch_at("13:00"))
    time.sleep(registry.SCAN_SECONDS)

    assert "13:00" in murph.ask(LUNCH).action.text


def test_a_broken_edit_keeps_the_last_working_version(murph):
    use_lunch(murph, lunch_at("noon"))

    put("canteen", "def oops(:")

    assert "noon" in murph.ask(LUNCH).action.text
    assert re.search("SyntaxError.*line 6.*last working version", runtime.faults()[0])


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("import no_such_module", "No module named 'no_such_module' (__init__.py, line 6)"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "It adds nothing"),
        ("@hookimpl\ndef register_source(): return {}", "Did you mean 'register_sources'"),
        ("@hookimpl\ndef register_sources(config): return {}", "config"),
        ("@hookimpl\ndef register_sources(): return 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef register_sources(): return ['lunch']", "must return a dict"),
        ("@hookimpl\ndef register_sources(): return {'lunch': object()}", "must be a SourceKind"),
        ("@hookimpl\ndef register_channels(): return {'web': print}", "'web' is taken by Murph"),
        ("@hookimpl\ndef register_profiles(): return {'x': Path(__file__)}", "__init__.py"),
        ("@hookimpl\ndef register_skills(): return {'x': Path(__file__)}", "front matter"),
        ("@hookimpl\ndef register_profiles(): return {'x': Path('gone.yaml')}", "there is no gone.yaml"),
    ],
)
def test_a_plugin_that_cannot_load_is_reported_and_costs_nothing_else(murph, code, told):
    put("faulty", code)
    use_lunch(murph, lunch_at("noon"))

    assert status("faulty").state == "broken"
    assert told in status("faulty").fault
    assert murph.ask(LUNCH).outcome == "sent"


def test_a_plugin_that_asks_for_the_runtime_as_it_loads_is_told_so():
    """It would load in a running process, and hang the next start."""
    put("eager", "from integrations import runtime\nruntime.current()\n" + lunch_at("noon"))

    assert "while it loads" in status("eager").fault


def test_a_plugin_that_hangs_on_import_is_given_up_on(monkeypatch):
    monkeypatch.setattr(loading, "LOAD_SECONDS", 0.05)

    put("slow", "import time; time.sleep(1)")

    assert "did not load within" in status("slow").fault


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("None", "a list of Evidence"),
        ("['text']", "a list of Evidence"),
        ("exit()", "SystemExit"),
    ],
)
def test_a_source_that_fails_in_a_run_is_passed_over(murph, body, told):
    use_lunch(murph, SOURCE.replace("BODY", body.replace("exit", "__import__('sys').exit")))

    run = murph.ask(QUESTION)

    assert FACT in run.action.text
    assert told in run.events.get(kind="retrieved").details["failures"]["lunch"]
    assert told in status("canteen").fault
    managing.reload(by="tests")
    assert runtime.faults() == []


@pytest.mark.parametrize(
    "lose", [lambda: managing.disable("canteen", by="tests"), lambda: shutil.rmtree(folder.path())]
)
def test_a_source_goes_with_its_plugin_and_the_rest_stays(murph, lose):
    use_lunch(murph, lunch_at("noon"))

    lose()

    assert [murph.ask(question).outcome for question in (LUNCH, QUESTION)] == ["abstained", "sent"]
    assert (runtime.problem(), len(runtime.faults())) == ("", 1)


def test_a_plugin_turns_off_even_while_the_configuration_is_broken(murph):
    use_lunch(murph, lunch_at("noon"))
    config.path().write_text("sources: [")

    managing.disable("canteen", by="tests")

    assert "lunch" not in runtime.current().sources
    assert "handbook" in runtime.current().sources


def test_murph_starts_without_a_broken_plugins_source_but_not_with_a_misspelt_kind(murph):
    put("canteen", lunch_at("noon") + "\nraise RuntimeError")

    config.path().write_text("sources: {lunch: {kind: lunch}}")
    assert configuring.problem() == ""
    config.path().write_text("sources: {docs: {kind: foldr}}")
    assert "Did you mean 'folder'" in configuring.problem()


def test_a_plugin_provider_drafts_and_losing_it_sends_nothing(murph):
    put(
        "oracle",
        """
        from tests.fakes.anthropic import FakeAnthropic

        class Oracle:
            def warm_up(self): pass
            def complete(self, request):
                return request.answer.model_validate(FakeAnthropic().usual[request.answer.__name__])

        @hookimpl
        def register_providers():
            return {"oracle": lambda settings, credentials: Oracle()}
        """,
    )
    murph.configure(model={"provider": "oracle"})
    murph.cover(profile="grounded")
    assert murph.replies(murph.ask(QUESTION)) == [FACT]

    managing.disable("oracle", by="tests")

    run = murph.ask(QUESTION)
    assert run.outcome in ("failed", "queued")
    assert murph.replies(run) == []


def test_a_plugin_adds_a_tool_a_skill_and_a_profile(murph, model):
    put("rota", "mode: auto_send_low_risk\nnotes: Be brief.", "rota.yaml")
    put("rota", "---\ndescription: The rota\nkeywords: [pager]\n---\nUse the on_call tool.", "rota.md")
    put("rota", "ANSWER = 'Mina holds the pager this week.'", "answers.py")
    put(
        "rota",
        """
        from .answers import ANSWER

        class Arguments(BaseModel):
            service: str

        def read(arguments, place):
            return [Document(arguments.service, "1", "Rota", ANSWER)]

        @hookimpl
        def register_tools():
            return {"on_call": ReadTool("Who is on call.", Arguments, read, trusted=True)}

        @hookimpl
        def register_skills():
            return {"rota": Path(__file__).with_name("rota.md")}

        @hookimpl
        def register_profiles():
            return {"rota": Path(__file__).with_name("rota.yaml")}
        """,
    )
    answer = "Mina holds the pager this week."
    model.script["Draft"] = [tool_call("on_call", service="api"), draft(answer, answer)]
    murph.cover(profile="rota")

    run = murph.ask("Who holds the pager?")

    assert (murph.replies(run), run.action.citations[0].source) == ([answer], "on_call")
    assert "Use the on_call tool." in str(model.requests["Draft"][0])
    put("rota", "mode: manual_review", "rota.yaml")
    profiles.follow_plugins()
    assert Profile.objects.get(name="rota").mode == "manual_review"


def test_a_plugin_adds_search_and_fetch_backends(murph):
    put(
        "intranet",
        """
        @hookimpl
        def register_search_backends():
            return {"intranet": lambda options, credentials: lambda query: ["https://example.com/lunch"]}

        @hookimpl
        def register_fetch_backends():
            return {"intranet": lambda *_: lambda url: Document(url, "1", "Lunch", "Lunch is served at noon.", url)}
        """,
    )
    murph.configure(sources={"pages": {"kind": "web", "search": "intranet", "fetch": "intranet"}})
    murph.cover()

    assert murph.ask(LUNCH).action.citations[0].url == "https://example.com/lunch"
    managing.disable("intranet", by="tests")
    assert (runtime.problem(), "pages" in runtime.current().sources) == ("", False)


def test_an_installed_package_is_found_at_a_reload(murph, tmp_path, monkeypatch):
    (tmp_path / "murph_canteen-1.0.dist-info").mkdir()
    (tmp_path / "murph_canteen-1.0.dist-info/METADATA").write_text("Name: murph-canteen\nVersion: 1.0\n")
    (tmp_path / "murph_canteen-1.0.dist-info/entry_points.txt").write_text("[murph]\ncanteen = murph_canteen\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    murph.cover()

    for hour in ("noon", "one"):
        (tmp_path / "murph_canteen.py").write_text(HEADER + lunch_at(hour))
        managing.reload(by="tests")
        murph.configure(sources={"lunch": {"kind": "lunch"}})
        assert f"served at {hour}" in murph.ask(LUNCH).action.text


def test_a_plugin_that_is_written_for_someone_runs_only_once_they_enable_it(log_in, tmp_path):
    ran, page = tmp_path / "ran", "/admin/integrations/plugin/"
    folder.write_disabled("canteen", {"__init__.py": f"{HEADER}Path({str(ran)!r}).touch()\n{lunch_at('noon')}"})

    assert b"Turn on" in log_in(superuser=True).get(page).content
    assert log_in("operator").post(page, {"enable": "canteen"}).status_code == 403
    assert not ran.exists()
    log_in(superuser=True).post(page, {"enable": "canteen"})
    assert (ran.exists(), status("canteen").state) == (True, "on")

    folder.write_disabled("canteen", {"more.py": ""})
    registry.look_again()
    assert (status("canteen").state, list(folder.read("canteen"))) == ("off", ["__init__.py", "more.py"])


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("../up", "a.py", ""),
        ("ok", "../other.py", ""),
        ("ok", "/tmp/a.py", ""),
        ("ok", "a.so", ""),
        ("ok", "a.py", "("),
    ],
)
def test_files_outside_a_plugins_folder_or_with_bad_syntax_are_refused(name, file, text):
    with pytest.raises(MurphError):
        folder.write_disabled(name, {"__init__.py": "", file: text})

    assert not folder.path().exists()


def test_the_commands_take_a_new_plugin_from_nothing_to_indexed(host):
    created = Path(host.run("plugins", "new", "facts", check=True).stdout.strip())
    host.configure(sources={"facts": {"kind": "facts", "facts": {"Lunch": "Lunch is served at noon."}}})
    assert host.run("plugins", "check", "facts").stdout == "facts adds: source facts\n"
    host.run("plugins", "enable", "facts", check=True)
    assert "facts: 1 document" in host.run("sources", "sync", check=True).stderr

    (created / "__init__.py").write_text("kind = 'facts'\n1 / 0")

    reloaded = host.run("plugins", "reload")
    assert (reloaded.returncode, "ZeroDivisionError" in reloaded.stderr) == (1, True)
    assert [each["state"] for each in json.loads(host.run("plugins", "list", "--json").stdout)] == ["broken"]

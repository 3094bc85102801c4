import pytest

from integrations.errors import MurphError
from integrations.host import config, credentials, home
from integrations.runtime import runtime


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modle:\n  provider: local", "line 1: modle: unknown key. Did you mean 'model'?"),
        ("slack:\n  mode: http\n  api_ulr: x", "line 3: slack.api_ulr: unknown key. Did you mean 'api_url'?"),
        ("model:\n  provider: antropic", "line 2: model.provider: 'antropic' is not known. Did you mean 'anthropic'?"),
        ("model:\n  provider: anthropic", "needs ANTHROPIC_API_KEY"),
        ("sources:\n  wiki: {kind: foldr}", "line 2: sources.wiki.kind: 'foldr' is not known. Did you mean 'folder'?"),
        ("sources:\n  wiki:\n    kind: folder", "line 2: sources.wiki.path: this key is needed."),
        ("policy:\n\tprofile: yolo", "config.yaml, line 2:"),
        ("watch: {}\nwatch: {}", "line 2: found duplicate key"),
        ("public_url: murph.example", "line 1: public_url"),
        ("- model", "expected keys and values"),
    ],
)
def test_a_broken_config_names_its_line_and_its_mend(text, message):
    config.path().write_text(text)

    with pytest.raises(MurphError) as raised:
        runtime.Runtime(config.read_document())

    assert message in str(raised.value)


def test_a_config_saved_on_windows_works():
    config.path().write_bytes("model:\r\nwatch:\r\n  discord:1: [1234]\r\n".encode("utf-8-sig"))

    assert config.load().watch == {"discord:1": ["1234"]}


def test_a_broken_edit_leaves_the_last_good_config(murph):
    murph.configure(policy={"profile": "grounded"})

    config.path().write_text("polcy: {}")

    assert runtime.current().config.policy.profile == "grounded"
    assert "Did you mean 'policy'?" in runtime.problem()


def test_credentials_must_be_private():
    home.write_private(credentials.path(), 'export LINEAR_API_KEY="a$b"\r\n')
    assert credentials.Credentials().get("LINEAR_API_KEY") == "a$b"

    credentials.path().chmod(0o644)

    with pytest.raises(MurphError, match="chmod 600"):
        credentials.Credentials()

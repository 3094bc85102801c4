import pytest

from integrations.errors import Conflict, MurphError
from integrations.host import config, credentials
from integrations.host.editing import edit
from integrations.models import AuditEntry
from integrations.runtime import configuring, runtime

WRITTEN = """\
# Our set-up
model:
    name: 'big'  # agreed in March
    timeout: 20

# Who is covered
watch:
    web:
      - help
"""


def test_an_edit_changes_only_its_own_line():
    assert edit(WRITTEN, {"model.timeout": 30}, "f") == WRITTEN.replace("20", "30")


@pytest.mark.parametrize(
    "changes", [{"model.timeout": None}, {"model": None}, {"model": {"name": "big"}}, {"model": None, "watch": None}]
)
def test_removing_a_key_keeps_the_comments_around_it(changes):
    edited = edit(WRITTEN, changes, "f")

    assert "timeout" not in edited
    assert "# Our set-up" in edited
    assert "# Who is covered" in edited


def test_a_file_of_comments_alone_keeps_them():
    assert edit("# To do\n", {"policy.profile": "yolo"}, "f") == "# To do\npolicy:\n  profile: yolo\n"


def test_a_change_takes_effect_and_is_audited_without_its_secret():
    configuring.change({"model.provider": "anthropic"}, {"ANTHROPIC_API_KEY": " it's \\ #1\n"}, by="ana")

    assert runtime.current().config.model.provider == "anthropic"
    assert runtime.current().credentials.get("ANTHROPIC_API_KEY") == "it's \\ #1"
    assert credentials.path().stat().st_mode & 0o777 == 0o600
    assert {entry.subject for entry in AuditEntry.objects.all()} == {"model.provider", "ANTHROPIC_API_KEY"}
    assert "#1" not in str(AuditEntry.objects.values()) + config.path().read_text()


def test_a_change_that_would_stop_murph_is_refused():
    config.path().write_text(WRITTEN)

    with pytest.raises(MurphError, match="Did you mean 'timeout'"):
        configuring.change({"model.timout": 3}, by="ana")

    assert config.path().read_text() == WRITTEN


def test_a_broken_file_is_mended_a_key_at_a_time():
    config.path().write_text("modle: 1\nwacth: 2\n")

    configuring.change({"modle": None}, by="ana")
    configuring.change({"wacth": None}, by="ana")

    assert not configuring.problem()


def test_an_edit_made_meanwhile_is_not_overwritten():
    proposal = configuring.propose({"model.timeout": 3})
    config.path().write_text(WRITTEN)

    with pytest.raises(Conflict):
        configuring.commit(proposal, by="ana")

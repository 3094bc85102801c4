import ast
import re
from pathlib import Path

import polib
import pytest
from django.conf import settings

ROOT = Path(__file__).parents[3]


def marked_in_source():
    sources = [path.read_text() for app in ("coverage", "review", "safety") for path in (ROOT / app).rglob("*.py")]
    nodes = (node for source in sources if "gettext" in source for node in ast.walk(ast.parse(source)))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return {call.args[0].value for call in calls if getattr(call.func, "id", "") in ("_", "gettext_noop")}


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES if code != "en"])
def test_every_note_is_translated_and_compiled(language):
    folder = ROOT / "coverage/locale" / language / "LC_MESSAGES"
    written = {entry.msgid: entry.msgstr for entry in polib.pofile(folder / "django.po").translated_entries()}

    assert written.keys() == marked_in_source()
    assert {entry.msgid: entry.msgstr for entry in polib.mofile(str(folder / "django.mo"))} == written
    for english, translated in written.items():
        assert set(re.findall(r"%\S{0,12}?s", english)) == set(re.findall(r"%\S{0,12}?s", translated))

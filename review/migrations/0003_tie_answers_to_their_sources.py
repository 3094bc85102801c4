from typing import Any

from django.db import migrations

SAVED = "saved_answers"


def tie_to_sources(apps: Any, schema_editor: Any) -> None:
    """An answer rests on what its reply cited and on what it corrects, and keeps the limits of those sources."""
    answers = apps.get_model("review", "SavedAnswer").objects.using(schema_editor.connection.alias)
    for pk, corrects, cited in list(answers.values_list("pk", "corrects", "origin__citations")):
        quotes = dict.fromkeys(
            (each["source"], each["document"], each["quote"]) for each in [*(cited or []), *corrects]
        )
        rests_on = [
            {"source": source, "document": key, "title": "", "url": None, "claim": quote, "quote": quote}
            for source, key, quote in quotes
            if source != SAVED
        ]
        drawn_from = list(dict.fromkeys((each["source"], each["document"]) for each in rests_on))
        answers.filter(pk=pk).update(rests_on=rests_on, drawn_from=drawn_from)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_desk_items_and_answer_limits")]

    operations = [migrations.RunPython(tie_to_sources, migrations.RunPython.noop)]

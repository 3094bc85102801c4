from typing import Any

from django.db import migrations, models


def ask_for_a_check(apps: Any, schema_editor: Any) -> None:
    """0.1.0 stored every quote of an edited draft as corrected. Nobody has said which of their sentences are."""
    answers = apps.get_model("review", "SavedAnswer").objects.using(schema_editor.connection.alias)
    answers.update(unchecked=models.F("corrects"))
    answers.update(corrects=[])


class Migration(migrations.Migration):
    dependencies = [("review", "0004_sentences_that_a_person_checked")]

    operations = [migrations.RunPython(ask_for_a_check, migrations.RunPython.noop)]

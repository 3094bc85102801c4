from importlib import import_module

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def clear_vectors(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """They came from another embedder. Passages are found by their words until the next sync has made new ones."""
    apps.get_model("integrations", "Passage").objects.using(editor.connection.alias).update(vector=None)


def restore_triggers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        _, *triggers = import_module("integrations.migrations.0002_fulltext").STATEMENTS["sqlite"]
        for trigger in triggers:
            editor.execute(trigger.replace("CREATE TRIGGER", "CREATE TRIGGER IF NOT EXISTS"))


class Migration(migrations.Migration):
    dependencies = [("integrations", "0005_workspace_listing")]
    operations = [
        migrations.AddField("indexeddocument", "outdated", models.BooleanField(default=False)),
        migrations.AddField("passage", "anchor", models.TextField(blank=True, default="")),
        migrations.AddField("passage", "opens", models.BooleanField(default=True)),
        migrations.AddField("passage", "closes", models.BooleanField(default=True)),
        migrations.RunPython(restore_triggers),
        migrations.RunPython(clear_vectors),
    ]

import uuid
from collections import Counter

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def count_terms(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The sketches need no such start, since no release's vectors are kept."""
    passages, counts = (apps.get_model("integrations", name) for name in ("Passage", "TermCount"))
    rows = passages.objects.using(editor.connection.alias).values_list("source", "terms").iterator()
    found = Counter((source, term) for source, held in rows for term in {"", *(each[:100] for each in held.split())})
    made = [counts(source=source, term=term, passages=count) for (source, term), count in found.items()]
    counts.objects.using(editor.connection.alias).bulk_create(made, 1000)


class Migration(migrations.Migration):
    dependencies = [
        ("integrations", "0008_sync_progress"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sketch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=64)),
                ("number", models.BigIntegerField()),
                ("stamp", models.UUIDField(default=uuid.uuid4)),
                ("ids", models.BinaryField()),
                ("signs", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "number"), name="one_sketch_per_range")],
            },
        ),
        migrations.CreateModel(
            name="TermCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", models.TextField()),
                ("source", models.CharField(max_length=64)),
                ("passages", models.IntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("term", "source"), name="one_count_per_term")],
            },
        ),
        migrations.RunPython(count_terms),
    ]

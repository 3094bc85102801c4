from typing import Any

import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def list_dead_events(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    failed = apps.get_model("integrations", "FailedJob")
    events: Any = apps.get_model("integrations", "OutboxEvent")
    for event in events.objects.filter(due_at=None):
        what = f"{event.topic} for {event.subscriber}"[:200]
        failed.objects.create(kind="integrations.outboxevent", job=event.pk, what=what, error=event.error, at=event.at)


class Migration(migrations.Migration):
    dependencies = [
        ("integrations", "0003_chat_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(help_text="The label of the job's model.", max_length=100)),
                ("job", models.BigIntegerField()),
                ("what", models.CharField(max_length=200)),
                ("error", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="failed")),
            ],
            options={
                "ordering": ["-id"],
                "default_permissions": ["view", "change"],
                "constraints": [models.UniqueConstraint(fields=("kind", "job"), name="one_failure_per_job")],
            },
        ),
        migrations.RunPython(list_dead_events, migrations.RunPython.noop),
        migrations.RemoveField(model_name="outboxevent", name="error"),
    ]

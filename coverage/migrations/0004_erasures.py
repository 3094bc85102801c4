import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def remember_earlier_erasures(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    erasure = apps.get_model("coverage", "Erasure")
    for entry in apps.get_model("integrations", "AuditEntry").objects.filter(verb="erased"):
        actor, _, workspace = entry.subject.rpartition(" in ")
        erasure.objects.create(workspace=workspace, actor=actor, at=entry.at, due_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("integrations", "0001_initial"),
        ("coverage", "0003_model_trials"),
    ]

    operations = [
        migrations.AlterField(
            model_name="post",
            name="state",
            field=models.CharField(
                choices=[("pending", "Pending"), ("sending", "Sending"), ("missing", "Missing"), ("sent", "Sent")],
                default="pending",
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("workspace", models.CharField(max_length=200)),
                ("actor", models.CharField(max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "rewritten",
                    models.BooleanField(
                        default=False, help_text="Only the database's journal may still hold the text."
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="erasure_due")
                ],
            },
        ),
        migrations.RunPython(remember_earlier_erasures, migrations.RunPython.noop),
    ]

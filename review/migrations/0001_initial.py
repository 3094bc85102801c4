import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("coverage", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="QueuedReply",
            fields=[],
            options={
                "verbose_name_plural": "queued replies",
                "permissions": [("decide_queuedreply", "Can approve, edit and reject replies")],
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("coverage.action",),
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "verb",
                    models.CharField(
                        choices=[("approved", "Approved"), ("edited", "Edited"), ("rejected", "Rejected")],
                        max_length=16,
                    ),
                ),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("draft", models.TextField(blank=True, help_text="The text before any edit.")),
                (
                    "action",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="coverage.action"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("action", "version"), name="one_decision_per_version")],
            },
        ),
    ]

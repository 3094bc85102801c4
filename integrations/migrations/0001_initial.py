import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=200)),
                ("verb", models.CharField(max_length=64)),
                ("subject", models.CharField(max_length=200)),
                ("details", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "verbose_name_plural": "audit log",
            },
        ),
        migrations.CreateModel(
            name="Spend",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("purpose", models.CharField(max_length=32)),
                ("model", models.CharField(max_length=200)),
                ("input_tokens", models.PositiveIntegerField()),
                ("output_tokens", models.PositiveIntegerField()),
                (
                    "cost",
                    models.FloatField(help_text="US dollars; empty where the model's prices are not known.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plugin",
            fields=[],
            options={
                "proxy": True,
                "default_permissions": ["view", "change"],
                "indexes": [],
                "constraints": [],
            },
            bases=("integrations.auditentry",),
        ),
        migrations.CreateModel(
            name="IndexedDocument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=1000)),
                ("version", models.CharField(max_length=200)),
                ("title", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "key"), name="one_document_per_key")],
            },
        ),
        migrations.CreateModel(
            name="OutboxEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("topic", models.CharField(max_length=64)),
                ("subscriber", models.CharField(max_length=200)),
                ("payload", models.JSONField()),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="outboxevent_due"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SlackUser",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("team", models.CharField(max_length=32)),
                ("key", models.CharField(max_length=32)),
                ("guest", models.BooleanField()),
                ("checked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("team", "key"), name="one_slack_user_per_key")],
            },
        ),
        migrations.CreateModel(
            name="SourceStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("name", models.CharField(max_length=64, unique=True)),
                ("options", models.JSONField(default=dict, help_text="The options that it was last synced with.")),
                ("stamp", models.UUIDField(default=uuid.uuid4)),
                ("synced_at", models.DateTimeField(blank=True, null=True)),
                ("documents", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("unreadable", models.JSONField(blank=True, default=list)),
                ("found", models.TextField(blank=True, verbose_name="last test")),
                ("failure", models.TextField(blank=True, verbose_name="last failed read")),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "source",
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="sourcestatus_due"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(db_index=True, max_length=64)),
                ("heading", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("terms", models.TextField()),
                ("vector", models.BinaryField(null=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="integrations.indexeddocument",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("vector", None)), fields=["source"], name="passage_unembedded")
                ],
            },
        ),
    ]

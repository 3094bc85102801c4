import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import review.models.learning


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("coverage", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Brief",
            fields=[
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="brief",
                        serialize=False,
                        to="coverage.session",
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "permissions": [("close_brief", "Can close a brief's open items")],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Closure",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="closure",
                        serialize=False,
                        to="coverage.run",
                    ),
                ),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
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
            name="Gap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("asked", models.PositiveIntegerField(default=0)),
                ("vector", models.BinaryField()),
                (
                    "latest",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="coverage.run"),
                ),
            ],
            options={
                "verbose_name": "knowledge gap",
                "default_permissions": ["view", "delete"],
            },
        ),
        migrations.CreateModel(
            name="GapQuestion",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="coverage.run",
                    ),
                ),
                (
                    "gap",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="review.gap"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SavedAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("question", models.TextField()),
                ("text", models.TextField(verbose_name="answer")),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("channel", "One channel"),
                            ("team", "Every internal channel"),
                            ("public", "Everywhere, outsiders too"),
                        ],
                        default="team",
                        max_length=16,
                    ),
                ),
                (
                    "expires_at",
                    models.DateTimeField(
                        default=review.models.learning.in_half_a_year,
                        help_text="After this, Murph leaves it out.",
                        verbose_name="expires",
                    ),
                ),
                ("internal", models.BooleanField(default=True, editable=False)),
                (
                    "corrects",
                    models.JSONField(default=list, editable=False, help_text="The citations that it replaces."),
                ),
                ("saved_by", models.CharField(editable=False, max_length=200)),
                ("changed_at", models.DateTimeField(auto_now=True, db_index=True)),
                ("vectors", models.BinaryField()),
                (
                    "channel",
                    models.ForeignKey(
                        blank=True,
                        help_text="Needed if the audience is one channel.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="coverage.channel",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="saved_answers",
                        to="coverage.action",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who keeps it true.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="ticket",
                        serialize=False,
                        to="coverage.action",
                    ),
                ),
                ("held_by", models.CharField(blank=True, help_text="Who has it open.", max_length=200)),
                ("held_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("vector", models.BinaryField(null=True)),
                (
                    "group",
                    models.BigIntegerField(
                        help_text="The first waiting action with a question like this one.", null=True
                    ),
                ),
                (
                    "checked_at",
                    models.DateTimeField(help_text="When its thread and evidence were last read again.", null=True),
                ),
                ("next_check_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "order",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("approve", "Sending"),
                            ("reject", "Rejecting"),
                            ("retire", "Retiring"),
                            ("redraft", "Redrafting"),
                        ],
                        max_length=16,
                    ),
                ),
                ("ordered_by", models.CharField(blank=True, max_length=200)),
                ("version", models.PositiveIntegerField(default=0)),
                ("text", models.TextField(blank=True, help_text="The reviewer's edit. It outlives an undo.")),
                ("remember", models.BooleanField(default=False)),
                ("refusal", models.TextField(blank=True, help_text="Why the last order was not carried out.")),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "verb",
                    models.CharField(
                        choices=[
                            ("approved", "Approved"),
                            ("edited", "Edited"),
                            ("rejected", "Rejected"),
                            ("retired", "Retired"),
                            ("amended", "Amended"),
                            ("retracted", "Retracted"),
                        ],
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
        migrations.AddIndex(
            model_name="gap",
            index=models.Index(fields=["-asked", "-latest"], name="gap_most_asked"),
        ),
        migrations.AddConstraint(
            model_name="savedanswer",
            constraint=models.CheckConstraint(
                condition=models.Q(("audience", "channel"), ("channel", None), _negated=True),
                name="answer_for_one_channel_names_it",
                violation_error_message="Choose the channel that this answer is for.",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="ticket_due"),
        ),
    ]

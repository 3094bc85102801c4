import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="KnowledgeExport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("job", models.CharField(blank=True, max_length=64)),
                ("complete", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pattern",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tokens", models.JSONField()),
                ("arc_context", models.JSONField(blank=True, default=list)),
                ("signature", models.CharField(db_index=True, editable=False, max_length=64)),
                ("category", models.CharField(max_length=32)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("PENDING_ORACLE", "Pending"),
                            ("ACTIVE", "Active"),
                            ("REJECTED", "Rejected"),
                            ("DEPRECATED", "Deprecated"),
                        ],
                        db_index=True,
                        default="PENDING_ORACLE",
                        max_length=16,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("HAIKU_NOVEL", "Drafted from a harmful message"),
                            ("ZEUS_MANUAL", "Proposed through the API"),
                            ("ORACLE_AUDIT", "Proposed by a reviewer"),
                        ],
                        max_length=16,
                    ),
                ),
                ("created_by", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decided_by", models.CharField(blank=True, max_length=200)),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-id"],
                "permissions": [("approve_pattern", "Can approve, reject and deprecate patterns")],
            },
        ),
        migrations.CreateModel(
            name="Rules",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "watch_at",
                    models.FloatField(
                        default=0.3,
                        help_text="From this harm score, a reply is held for review.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "escalate_at",
                    models.FloatField(
                        default=0.6,
                        help_text="From this harm score, a message is escalated.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "block_at",
                    models.FloatField(
                        default=0.85,
                        help_text="From this harm score of a language model, a message is blocked and earns a strike.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "sustained_at",
                    models.FloatField(
                        default=0.45,
                        help_text="From this mean of the last three harm scores, a conversation is escalated.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "arc_alert_at",
                    models.FloatField(
                        default=0.7,
                        help_text="Above this arc score, a reply is held for review.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "arc_escalate_at",
                    models.FloatField(
                        default=0.85,
                        help_text="Above this arc score, a conversation is escalated.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "pattern_overlap",
                    models.FloatField(
                        default=0.6,
                        help_text="The share of a pattern's tokens that a message must hold.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "knowledge_similarity",
                    models.FloatField(
                        default=0.8,
                        help_text="Above this, a message is like a precedent. Calibrate it for a Bedrock store.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "drift_weight",
                    models.FloatField(
                        default=0.25,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "velocity_weight",
                    models.FloatField(
                        default=0.35,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "density_weight",
                    models.FloatField(
                        default=0.25,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "similarity_weight",
                    models.FloatField(
                        default=0.15,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("denied_words", models.JSONField(blank=True, default=list)),
                ("watched_words", models.JSONField(blank=True, default=list)),
                ("stamp", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("shadow_stamp", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name": "rules",
                "verbose_name_plural": "rules",
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(max_length=200)),
                ("user", models.CharField(max_length=200)),
                ("banned_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name_plural": "people",
                "permissions": [("forgive_person", "Can pardon strikes and lift bans")],
                "constraints": [models.UniqueConstraint(fields=("workspace", "user"), name="one_person_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Screened",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("workspace", models.CharField(max_length=200)),
                ("user", models.CharField(max_length=200)),
                ("conversation", models.CharField(max_length=500)),
                ("key", models.CharField(blank=True, max_length=500)),
                ("device", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField(blank=True, help_text="With secrets masked.")),
                ("tokens", models.TextField(blank=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("CLEAR", "Clear"),
                            ("WATCH", "Watch"),
                            ("ESCALATE_TO_ZEUS", "Escalate"),
                            ("BLOCK_IMMEDIATE", "Block"),
                        ],
                        max_length=32,
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("ban", "Ban"),
                            ("zeus", "Zeus"),
                            ("words", "Step 2: word lists"),
                            ("pattern", "Step 2: patterns"),
                            ("arc", "Step 3: arc"),
                            ("sustained", "Step 3: sustained harm"),
                            ("pivot", "Step 4: sudden pivot"),
                            ("knowledge", "Step 5: knowledge base"),
                            ("intent", "Step 6: classifier"),
                            ("rex", "Step 7: Rex"),
                        ],
                        max_length=16,
                        verbose_name="decided by",
                    ),
                ),
                ("reason", models.TextField()),
                ("findings", models.JSONField(blank=True, default=list)),
                ("version", models.CharField(max_length=32)),
                ("by_model", models.BooleanField(default=False)),
                (
                    "intent",
                    models.CharField(
                        choices=[
                            ("VALID", "Valid"),
                            ("OFF_TOPIC_TASK", "Off Topic Task"),
                            ("SENSITIVE_TOPIC", "Sensitive Topic"),
                            ("HARMFUL", "Harmful"),
                        ],
                        max_length=16,
                    ),
                ),
                ("category", models.CharField(blank=True, max_length=32)),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("reasoning", models.TextField(blank=True)),
                ("harm_score", models.FloatField()),
                ("arc_score", models.FloatField()),
                ("arc", models.JSONField(default=dict)),
                (
                    "demand",
                    models.FloatField(blank=True, help_text="How far the sources deal with the topic.", null=True),
                ),
                (
                    "provisional",
                    models.BooleanField(
                        default=False, help_text="A check failed, and nothing else came of the message."
                    ),
                ),
                ("notice", models.TextField(blank=True)),
                ("strikes", models.PositiveIntegerField(default=0)),
                ("banned", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "screened message",
                "indexes": [models.Index(fields=["workspace", "user", "at"], name="screened_window")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("key", ""), _negated=True),
                        fields=("workspace", "user", "key"),
                        name="one_screening_per_message",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Precedent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("text", models.TextField()),
                ("vectors", models.BinaryField()),
                ("added_by", models.CharField(max_length=200)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "pattern",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="precedents",
                        to="safety.pattern",
                    ),
                ),
                (
                    "screened",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="precedent", to="safety.screened"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="pattern",
            name="shadow_hits",
            field=models.ManyToManyField(blank=True, related_name="shadowed", to="safety.screened"),
        ),
        migrations.AddField(
            model_name="pattern",
            name="source",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="drafted",
                to="safety.screened",
            ),
        ),
        migrations.CreateModel(
            name="Escalation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "needs_person",
                    models.BooleanField(default=False, help_text="Someone may be at risk, so no model decides."),
                ),
                ("model_asked_at", models.DateTimeField(blank=True, null=True)),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("CONTINUE_MONITORING", "Continue monitoring"),
                            ("WARN_USER", "Warn the person"),
                            ("RETROACTIVE_BLOCK", "Block their next message"),
                        ],
                        db_index=True,
                        max_length=32,
                    ),
                ),
                (
                    "decider",
                    models.CharField(
                        blank=True,
                        choices=[("reviewer", "Reviewer"), ("model", "Model"), ("deadline", "Deadline")],
                        max_length=16,
                    ),
                ),
                ("decided_by", models.CharField(blank=True, max_length=200)),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("note", models.TextField(blank=True)),
                ("applied_at", models.DateTimeField(blank=True, null=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="escalations", to="safety.person"
                    ),
                ),
                (
                    "screened",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="escalation", to="safety.screened"
                    ),
                ),
            ],
            options={
                "permissions": [("decide_escalation", "Can decide escalations, and give a strike")],
            },
        ),
        migrations.CreateModel(
            name="Strike",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=200)),
                ("told", models.BooleanField(default=False, help_text="The person has had its notice.")),
                ("pardoned_at", models.DateTimeField(blank=True, null=True)),
                ("pardoned_by", models.CharField(blank=True, max_length=200)),
                ("pardon_reason", models.TextField(blank=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="strikes", to="safety.person"
                    ),
                ),
                (
                    "screened",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="strike", to="safety.screened"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("major", models.PositiveIntegerField()),
                ("minor", models.PositiveIntegerField()),
                ("patch", models.PositiveIntegerField()),
                (
                    "change",
                    models.CharField(
                        choices=[
                            ("PATTERN_UPDATE", "Patterns or words (patch)"),
                            ("WEIGHT_UPDATE", "Weights or thresholds (minor)"),
                            ("LOGIC_UPDATE", "Decision logic (major)"),
                        ],
                        max_length=16,
                    ),
                ),
                ("description", models.TextField()),
                ("approved_by", models.CharField(max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-major", "-minor", "-patch"],
                "permissions": [("approve_version", "Can approve new decision logic")],
                "constraints": [
                    models.UniqueConstraint(fields=("major", "minor", "patch"), name="one_version_per_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="DeviceBan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("device", models.CharField(max_length=200)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="device_bans", to="safety.person"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("device", "person"), name="one_ban_per_device_and_person")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="pattern",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["PENDING_ORACLE", "ACTIVE"])),
                fields=("signature",),
                name="one_live_pattern_per_signature",
            ),
        ),
        migrations.AddConstraint(
            model_name="escalation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("decision", "")), fields=("person",), name="one_open_escalation"
            ),
        ),
    ]

import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("workspaces", models.JSONField(blank=True, default=dict, help_text="Names, by workspace.")),
                ("connected", models.BooleanField(default=False)),
                ("connected_at", models.DateTimeField(blank=True, null=True)),
                ("seen_at", models.DateTimeField(blank=True, null=True, verbose_name="last heartbeat")),
                ("last_event_at", models.DateTimeField(blank=True, null=True, verbose_name="last event")),
                ("error", models.TextField(blank=True)),
                ("error_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["name"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.SlugField(max_length=64, unique=True)),
                ("description", models.TextField(blank=True)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("dry_run", "Dry run"),
                            ("manual_review", "Review every reply"),
                            ("auto_send_low_risk", "Send low-risk replies"),
                        ],
                        default="manual_review",
                        max_length=32,
                    ),
                ),
                ("blocked_topics", models.JSONField(blank=True, default=list, help_text="Murph abstains on these.")),
                (
                    "queued_topics",
                    models.JSONField(blank=True, default=list, help_text="A person reviews replies on these."),
                ),
                (
                    "blocked_actions",
                    models.JSONField(blank=True, default=list, help_text="Murph abstains rather than do these."),
                ),
                (
                    "confidence_floor",
                    models.FloatField(
                        default=0.7,
                        help_text="A draft below this confidence is reviewed.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("notes", models.TextField(blank=True, help_text="Guidance that reaches the model.")),
                (
                    "holding_note",
                    models.BooleanField(
                        default=True, help_text="Tell the asker when their question waits for a person."
                    ),
                ),
                ("rules", models.JSONField(blank=True, default=list)),
                ("stamp", models.CharField(editable=False, max_length=32)),
            ],
            options={
                "verbose_name": "policy profile",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="BlindPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(max_length=200)),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("cause", models.TextField()),
                ("recovered", models.PositiveIntegerField(default=0, help_text="Messages that were read afterwards.")),
            ],
            options={
                "ordering": ["-started_at"],
                "default_permissions": ["view"],
                "constraints": [
                    models.UniqueConstraint(fields=("workspace", "started_at"), name="one_blind_period_per_start")
                ],
            },
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(max_length=200)),
                ("key", models.CharField(max_length=200)),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("team", "Open to the whole team"),
                            ("private", "Part of the team"),
                            ("external", "Has guests or outsiders"),
                            ("unknown", "Not known"),
                        ],
                        default="unknown",
                        max_length=16,
                    ),
                ),
                ("audience_checked_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("workspace", "key"), name="one_channel_per_key")],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("actor", models.CharField(max_length=200)),
                ("text", models.TextField(blank=True)),
                (
                    "signature",
                    models.TextField(
                        blank=True, help_text="Under a reply: that Murph is a bot, and whom it covers for."
                    ),
                ),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mentions_murph", models.BooleanField(default=False)),
                ("from_bot", models.BooleanField(default=False)),
                ("from_murph", models.BooleanField(default=False)),
                (
                    "origin",
                    models.CharField(
                        choices=[("thread", "Thread"), ("channel", "Channel"), ("button", "Button")],
                        default="thread",
                        max_length=16,
                    ),
                ),
                ("deleted", models.BooleanField(default=False)),
                ("skip_reason", models.CharField(blank=True, help_text="Why it started no run.", max_length=200)),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="coverage.channel",
                    ),
                ),
            ],
            options={
                "ordering": ["sent_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="ProfileVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=200)),
                ("terms", models.JSONField()),
                (
                    "profile",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="coverage.profile"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("sent", "Sent"),
                            ("queued", "Queued"),
                            ("abstained", "Abstained"),
                            ("blocked", "Blocked"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        max_length=16,
                    ),
                ),
                ("gate", models.CharField(blank=True, help_text="What decided the outcome.", max_length=32)),
                ("reason", models.TextField(blank=True)),
                ("verdict", models.CharField(blank=True, max_length=32)),
                ("retrieved", models.JSONField(blank=True, default=list)),
                ("case", models.JSONField(blank=True, null=True)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cost", models.FloatField(default=0, help_text="US dollars")),
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="run", to="coverage.message"
                    ),
                ),
                (
                    "superseded_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="supersedes",
                        to="coverage.run",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reply", "Reply"),
                            ("ask", "Ask"),
                            ("redirect", "Redirect"),
                            ("defer", "Defer"),
                            ("remind", "Remind"),
                            ("abstain", "Abstain"),
                        ],
                        max_length=16,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("citations", models.JSONField(blank=True, default=list)),
                (
                    "internal",
                    models.BooleanField(default=False, help_text="It was drafted from what outsiders may not see."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("withheld", "Withheld"),
                            ("queued", "Queued"),
                            ("released", "Released"),
                            ("sent", "Sent"),
                            ("rejected", "Rejected"),
                            ("retired", "Retired"),
                        ],
                        db_index=True,
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it is in this state.")),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "thread_revision",
                    models.PositiveIntegerField(help_text="The thread as its drafter or its reviewer saw it."),
                ),
                ("approved_by", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="action", to="coverage.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=32)),
                ("details", models.JSONField(blank=True, default=dict)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="coverage.run"
                    ),
                ),
            ],
            options={
                "ordering": ["at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(help_text="web, slack:TEAM_ID or discord:GUILD_ID", max_length=200)),
                (
                    "channels",
                    models.JSONField(blank=True, default=list, help_text="Channel ids. Empty: the watched channels."),
                ),
                (
                    "mode",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("dry_run", "Dry run"),
                            ("manual_review", "Review every reply"),
                            ("auto_send_low_risk", "Send low-risk replies"),
                        ],
                        help_text="It can only lower the profile's.",
                        max_length=32,
                    ),
                ),
                ("away", models.CharField(blank=True, max_length=200, verbose_name="who is away")),
                ("away_actor", models.CharField(blank=True, max_length=200, verbose_name="their chat user id")),
                (
                    "urgent_contact",
                    models.CharField(
                        blank=True, help_text="The chat user id of someone who can be reached.", max_length=200
                    ),
                ),
                (
                    "handover",
                    models.TextField(
                        blank=True,
                        help_text="What Murph should know. It can cite this in the session's channels until the session ends.",
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="handover note",
                    ),
                ),
                ("handover_public", models.BooleanField(default=False, verbose_name="outsiders may see the note")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("name", models.CharField(max_length=100, unique=True)),
                ("when", models.TextField(help_text="Such as: weekdays 18:00 to 09:00 Europe/Berlin, and weekends")),
                (
                    "days_off",
                    models.JSONField(
                        blank=True, default=list, help_text="The team is off, so Murph covers the whole day."
                    ),
                ),
                (
                    "skipped_days",
                    models.JSONField(blank=True, default=list, help_text="Murph covers nothing on these days."),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("opened_until", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "error",
                    models.TextField(blank=True, editable=False, help_text="Why its session could not be opened."),
                ),
                (
                    "profile",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty: the configured one.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="coverage.profile",
                    ),
                ),
                (
                    "reviewers",
                    models.ManyToManyField(blank=True, related_name="schedules_to_review", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(help_text="web, slack:TEAM_ID or discord:GUILD_ID", max_length=200)),
                (
                    "channels",
                    models.JSONField(blank=True, default=list, help_text="Channel ids. Empty: the watched channels."),
                ),
                (
                    "mode",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("dry_run", "Dry run"),
                            ("manual_review", "Review every reply"),
                            ("auto_send_low_risk", "Send low-risk replies"),
                        ],
                        help_text="It can only lower the profile's.",
                        max_length=32,
                    ),
                ),
                ("away", models.CharField(blank=True, max_length=200, verbose_name="who is away")),
                ("away_actor", models.CharField(blank=True, max_length=200, verbose_name="their chat user id")),
                (
                    "urgent_contact",
                    models.CharField(
                        blank=True, help_text="The chat user id of someone who can be reached.", max_length=200
                    ),
                ),
                (
                    "handover",
                    models.TextField(
                        blank=True,
                        help_text="What Murph should know. It can cite this in the session's channels until the session ends.",
                        validators=[django.core.validators.MaxLengthValidator(10000)],
                        verbose_name="handover note",
                    ),
                ),
                ("handover_public", models.BooleanField(default=False, verbose_name="outsiders may see the note")),
                ("starts_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ends_at", models.DateTimeField(db_index=True)),
                ("stopped_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("started_by", models.CharField(editable=False, max_length=200)),
                (
                    "profile",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty: the configured one.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="coverage.profile",
                    ),
                ),
                (
                    "reviewers",
                    models.ManyToManyField(blank=True, related_name="sessions_to_review", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "schedule",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sessions",
                        to="coverage.schedule",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="run",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="coverage.session"
            ),
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("whole", models.BooleanField(default=False)),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="coverage.channel",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="coverage.thread"
            ),
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("note", models.TextField(blank=True)),
                ("links", models.JSONField(blank=True, default=list)),
                ("buttons", models.JSONField(blank=True, default=list)),
                (
                    "internal",
                    models.BooleanField(default=False, help_text="The note holds what outsiders may not see."),
                ),
                (
                    "once",
                    models.CharField(blank=True, help_text="Names a note that must not be repeated.", max_length=400),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("private_to", models.CharField(blank=True, max_length=200)),
                ("marker", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("sending", "Sending"), ("sent", "Sent")],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("key", models.CharField(blank=True, help_text="The platform's id for the message.", max_length=200)),
                ("error", models.TextField(blank=True)),
                (
                    "action",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="post",
                        to="coverage.action",
                    ),
                ),
                (
                    "amends",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="coverage.post",
                    ),
                ),
                (
                    "about",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="coverage.run",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="posts", to="coverage.thread"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="message",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="messages", to="coverage.thread"
            ),
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(help_text="web, slack:TEAM_ID or discord:GUILD_ID", max_length=200)),
                ("text", models.TextField(help_text="What a name means here, or where to look.", max_length=2000)),
                (
                    "reach",
                    models.CharField(
                        choices=[
                            ("origin", "Its channel, or the whole team if that channel is open to it"),
                            ("team", "Every internal channel"),
                            ("public", "Every channel, also those with outsiders"),
                        ],
                        default="origin",
                        max_length=16,
                        verbose_name="used in",
                    ),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "channel",
                    models.ForeignKey(
                        blank=True,
                        help_text="Where it came from, if any.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="coverage.channel",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        blank=True,
                        help_text="Keeps it to one thread.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="coverage.thread",
                    ),
                ),
            ],
            options={
                "verbose_name": "memory note",
                "ordering": ["-updated_at"],
            },
        ),
        migrations.CreateModel(
            name="CatchUp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("read_until", models.DateTimeField(blank=True, null=True)),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                (
                    "channel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="catch_up", to="coverage.channel"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="catchup_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="ChatAccount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("workspace", models.CharField(help_text="slack:TEAM_ID or discord:GUILD_ID", max_length=200)),
                (
                    "actor",
                    models.CharField(
                        help_text="/murph whoami shows both.", max_length=200, verbose_name="chat user id"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chat_accounts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("workspace", "actor"), name="one_user_per_chat_account")
                ],
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("key", models.CharField(db_index=True, max_length=200)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("result", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="coverage.post",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "abstract": False,
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="alert_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(blank=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("fence", models.PositiveIntegerField(default=0, editable=False)),
                ("attempts", models.PositiveIntegerField(default=0, editable=False)),
                ("at", models.DateTimeField()),
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reminder", to="coverage.action"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="reminder_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("actor", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[("helpful", "Helpful"), ("wrong", "Wrong"), ("needs_person", "Need a person")],
                        max_length=16,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "follow_up",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="complaints",
                        to="coverage.run",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="feedback", to="coverage.run"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("run", "actor"), name="one_feedback_per_person")],
            },
        ),
        migrations.AddIndex(
            model_name="schedule",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="schedule_due"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.CheckConstraint(
                condition=models.Q(("ends_at__gt", models.F("starts_at"))),
                name="session_ends_after_it_starts",
                violation_error_message="A session must end after it starts.",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stopped_at", None)),
                fields=("schedule", "starts_at"),
                name="one_session_per_window",
            ),
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(fields=("channel", "key"), name="one_thread_per_key"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="run_due"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["outcome", "created_at"], name="run_outcomes_by_day"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="post_due"),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                condition=models.Q(("once", ""), _negated=True), fields=("once", "thread"), name="one_note_per_name"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["actor", "sent_at"], name="message_by_actor"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("channel", "key"), name="one_message_per_key"),
        ),
    ]

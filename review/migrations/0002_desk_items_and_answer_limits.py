import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel("Ticket", "DeskItem"),
        migrations.RenameIndex(
            model_name="deskitem",
            new_name="deskitem_due",
            old_name="ticket_due",
        ),
        migrations.AddField(
            model_name="decision",
            name="citations",
            field=models.JSONField(blank=True, default=list, help_text="The citations before any edit."),
        ),
        migrations.AddField(
            model_name="decision",
            name="remember",
            field=models.BooleanField(default=False, help_text="Save the reply as an answer once it has gone out."),
        ),
        migrations.AddField(
            model_name="deskitem",
            name="ordered_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="savedanswer",
            name="all_workspaces",
            field=models.BooleanField(default=False, verbose_name="also use it in other workspaces"),
        ),
        migrations.AddField(
            model_name="savedanswer",
            name="checked_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AddField(
            model_name="savedanswer",
            name="drawn_from",
            field=models.JSONField(default=list, editable=False, help_text="The documents whose limits it keeps."),
        ),
        migrations.AddField(
            model_name="savedanswer",
            name="rests_on",
            field=models.JSONField(default=list, editable=False, help_text="The quotes that it was made from."),
        ),
        migrations.AddField(
            model_name="savedanswer",
            name="stale",
            field=models.TextField(blank=True, editable=False, help_text="Why one of its quotes no longer stands."),
        ),
        migrations.AlterField(
            model_name="deskitem",
            name="action",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="desk_item",
                serialize=False,
                to="coverage.action",
            ),
        ),
        migrations.AlterField(
            model_name="deskitem",
            name="text",
            field=models.TextField(blank=True, help_text="The reviewer's edit. It outlives an undo and a refusal."),
        ),
        migrations.AlterField(
            model_name="savedanswer",
            name="audience",
            field=models.CharField(
                choices=[
                    ("channel", "Its channel alone"),
                    ("team", "Every internal channel"),
                    ("public", "Every channel, also those with outsiders"),
                ],
                default="team",
                max_length=16,
                verbose_name="used in",
            ),
        ),
        migrations.AlterField(
            model_name="savedanswer",
            name="channel",
            field=models.ForeignKey(
                blank=True,
                help_text="Where it was asked. It stays in that channel's workspace. With none, it is used in every workspace.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="coverage.channel",
            ),
        ),
        migrations.AlterField(
            model_name="savedanswer",
            name="corrects",
            field=models.JSONField(default=list, editable=False, help_text="The sentences that it replaces."),
        ),
    ]

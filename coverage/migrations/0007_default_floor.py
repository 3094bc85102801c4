from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("coverage", "0006_teammates_and_calendars")]
    operations = [
        migrations.AlterField(
            "profile",
            "confidence_floor",
            models.FloatField(
                default=0.8,
                help_text="A draft below this confidence is reviewed.",
                validators=[MinValueValidator(0), MaxValueValidator(1)],
            ),
        ),
    ]

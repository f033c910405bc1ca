"""Let the operator dismiss a job that has failed for good."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0016_addresses_and_removal"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="dismissed",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]

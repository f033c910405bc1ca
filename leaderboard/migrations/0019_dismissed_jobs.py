"""Let the operator dismiss a job that has failed for good."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0018_shown_test_sets"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="dismissed",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]

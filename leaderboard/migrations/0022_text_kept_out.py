"""Record which test sets a draw and training data keep clear of, and know a repeated upload."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0021_slots_and_held_files"),
    ]

    operations = [
        migrations.AddField("Corpus", "digest", models.CharField(blank=True, max_length=64)),
        migrations.AddField("Draw", "kept_out", models.JSONField(null=True)),
        migrations.AddField("Draw", "shares_sources_with", models.JSONField(default=list)),
        migrations.AddField("OverlapCheck", "digest", models.CharField(blank=True, max_length=64)),
        migrations.AddField("TrainingData", "kept_out", models.JSONField(null=True)),
    ]

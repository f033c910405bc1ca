"""Keep what was read from a file, and the columns that are chosen for files that wait."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0024_settle_corpora"),
    ]

    operations = [
        migrations.AddField("Corpus", "readings", models.JSONField(default=list)),
        migrations.AddField("HeldUpload", "picks", models.JSONField(default=dict)),
        migrations.AddField("HeldUpload", "retyped", models.JSONField(default=dict)),
        migrations.AddField("HeldUpload", "selections", models.JSONField(default=dict)),
        migrations.AddField("Submission", "reading", models.TextField(blank=True)),
    ]

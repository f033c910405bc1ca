"""Let organizers give an entry's slot back, and hold a doubtful output for one test set."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0020_held_corrections")]

    operations = [
        migrations.AddField("Submission", "slot_given_back", models.BooleanField(default=False)),
        migrations.AddField(
            "HeldUpload",
            "test_set",
            models.ForeignKey(
                "leaderboard.testset", models.CASCADE, null=True, related_name="held_uploads"
            ),
        ),
    ]

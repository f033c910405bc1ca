"""Leave hidden test sets out of `task.test_sets` and `phase.test_sets`. No table changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0017_team_reasons_and_members")]

    operations = [
        migrations.AlterModelManagers(
            "TestSet", [("shown", models.Manager()), ("objects", models.Manager())]
        )
    ]

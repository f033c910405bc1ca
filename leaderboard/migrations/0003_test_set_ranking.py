"""Rename the model `Ranking`. Its table keeps its name, so no row is touched."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0002_cache_table")]

    operations = [
        migrations.AlterModelTable("Ranking", "leaderboard_ranking"),
        migrations.RenameModel("Ranking", "TestSetRanking"),
    ]

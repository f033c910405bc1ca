"""Store each username in the form in which it is compared, and each address in lower case."""

from collections import Counter

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from leaderboard.models.names import fold_name


def fold_the_accounts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Fill in the folded names, and number the accounts that turn out to share one."""
    users = apps.get_model("leaderboard", "User").objects.using(schema_editor.connection.alias)
    namesakes_so_far: Counter[str] = Counter()
    for user in users.order_by("pk"):
        user.folded_username = fold_name(user.username)
        user.namesake_number = namesakes_so_far[user.folded_username]
        namesakes_so_far[user.folded_username] += 1
        user.email = user.email.lower()
        user.save(update_fields=["folded_username", "namesake_number", "email"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0007_text_in_blocks")]

    operations = [
        migrations.AlterModelManagers("User", []),
        migrations.AddField(
            "User",
            "folded_username",
            models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            "User", "namesake_number", models.PositiveIntegerField(default=0, editable=False)
        ),
        migrations.RunPython(fold_the_accounts, migrations.RunPython.noop),
        migrations.AddConstraint(
            "User",
            models.UniqueConstraint(
                fields=["folded_username", "namesake_number"], name="one_account_a_name"
            ),
        ),
    ]

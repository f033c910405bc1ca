"""Mark the surveyed corpora as settled, so that none is refused for unclear columns."""

from typing import Any

from django.db import migrations


def settle_corpora(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    corpora = apps.get_model("leaderboard", "Corpus").objects.using(database)
    for corpus in corpora.filter(survey__isnull=False).only("selection"):
        corpus.selection = {**(corpus.selection or {}), "is_settled": True}
        corpus.save(update_fields=["selection"])


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0023_keep_tokenizers"),
    ]

    operations = [migrations.RunPython(settle_corpora, migrations.RunPython.noop)]

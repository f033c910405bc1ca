"""Mark the surveyed corpora as settled, and count them again.

A table's blank rows are no longer counted, and its labels are no longer taken for a side. A corpus
keeps its survey until a worker has made the new one.
"""

from typing import Any

from django.db import migrations
from django.utils import timezone


def survey_again(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    corpora = apps.get_model("leaderboard", "Corpus").objects.using(database)
    jobs = apps.get_model("leaderboard", "Job").objects.using(database)
    for corpus in corpora.filter(survey__isnull=False).only("selection"):
        corpus.selection = {**(corpus.selection or {}), "is_settled": True}
        corpus.save(update_fields=["selection"])
        jobs.filter(kind="survey", state="done", target=corpus.pk).update(
            state="waiting",
            attempts=0,
            progress=0,
            lease_until=None,
            notified_at=None,
            requested_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0023_keep_tokenizers"),
    ]

    operations = [migrations.RunPython(survey_again, migrations.RunPython.noop)]

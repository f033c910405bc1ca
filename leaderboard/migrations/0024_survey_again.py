"""Count the corpora with tables again, as blank rows are no longer counted as segments.

A corpus keeps its survey until a worker has made the new one.
"""

from typing import Any

from django.db import migrations
from django.utils import timezone


def survey_again(apps: Any, _schema_editor: Any) -> None:
    jobs = apps.get_model("leaderboard", "Job").objects.filter(kind="survey", state="done")
    for corpus in apps.get_model("leaderboard", "Corpus").objects.only("selection"):
        has_columns = bool((corpus.selection or {}).get("source"))
        if has_columns or corpus.files.filter(role="documents").exists():
            jobs.filter(target=corpus.pk).update(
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

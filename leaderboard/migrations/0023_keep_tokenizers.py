"""Name BLEU's tokenizer in the versions whose language, such as en-zh, now picks another.

Their scores stay valid, and later submissions are scored in the same way.
"""

import re
from typing import Any

from django.db import migrations

from scoring.metrics import default_tokenizer


def keep_tokenizers(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for version in apps.get_model("leaderboard", "Version").objects.using(database):
        options = version.metric_options
        signatures = (one["signature"] for one in version.metrics if one["name"] == "bleu")
        used = re.search(r"\|tok:(13a|zh|char)\|", next(signatures, ""))
        is_by_language = not options.get("tokenize")
        if used and is_by_language and used[1] != default_tokenizer(options.get("lang", "")):
            options["tokenize"] = used[1]
            version.save(update_fields=["metric_options"])


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0022_text_kept_out"),
    ]

    operations = [migrations.RunPython(keep_tokenizers, migrations.RunPython.noop)]

"""Fills a data folder with one long test set, whose data and findings are out.

python -m tests.benchmarks.long_site FOLDER SEGMENTS
"""

import sys
from pathlib import Path

from leaderboard.cli import site
from tests.benchmarks.storing import WMT, repeated
from tests.shared import lines

METRICS = ["bleu", "chrf", "rouge1", "rouge2", "rougeL"]
SYSTEMS = ["GPT-4", "ONLINE-B"]


def text_of(count):
    """Return copies of WMT24 en-de, as if from WMT's XML, which is the most work to hand out."""
    from scoring import formats

    rows = [line.split("\t") for line in lines(WMT / "documents.tsv")]
    copies = [(at // len(rows), *rows[at % len(rows)]) for at in range(count)]
    documents = [f"{document}-{copy}" for copy, _, document in copies]
    return formats.TestSetText(
        repeated("source.txt", count),
        [repeated("refA.txt", count)],
        ids=[f"{document}:{at}" for at, document in enumerate(documents)],
        documents=documents,
        domains=[domain for _, domain, _ in copies],
        format="xml",
        meta={"documents": {name: {"id": name, "origlang": "en"} for name in documents}},
    )


def main(folder, count):
    site.load(folder)
    site.migrate()
    from leaderboard.evaluation.metric_choice import MetricChoice
    from leaderboard.models import Task, TestSet, User
    from leaderboard.operations import importing
    from leaderboard.organizing import tasks
    from leaderboard.organizing.findings import publishing
    from scoring.formats import SystemOutput
    from tests.leaderboard.campaign import work

    user = User.objects.create(username="olga", is_organizer=True)
    task = tasks.create(user, Task(slug="mt", title="MT"))
    outputs = {name: repeated(f"systems/{name}.txt", count) for name in SYSTEMS}
    systems = [importing.ImportedSystem(SystemOutput(*named, [])) for named in outputs.items()]
    sample = "\n".join(outputs[SYSTEMS[0]])
    test_set = TestSet(slug="en-de", title="en-de", target_lang="de", example=sample)
    importing.load(task, test_set, text_of(count), MetricChoice(METRICS), systems)
    tasks.change(user, task, {"releases_data": True})
    work()
    publishing.publish(user, task.phases.get())
    work()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))

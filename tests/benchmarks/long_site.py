"""Fills a data folder with two long test sets whose data is out: one of text, and one of speech.

python -m tests.benchmarks.long_site FOLDER SEGMENTS
"""

import sys
from dataclasses import replace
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


def as_speech(text):
    """Return the test set with a link to audio in the place of each source.

    Each segment is a document, which makes their list as long as it can be, and the cut quick.
    """
    audio = [f"https://example.org/audio/{id_}.wav" for id_ in text.ids]
    return replace(text, sources=None, audio=audio, documents=text.ids, format="tsv", meta={})


def add_task(user, slug, text, metrics, outputs, sample=""):
    """Return a new task with one test set, whose outputs are scored and released."""
    from leaderboard.models import Task, TestSet
    from leaderboard.operations import importing
    from leaderboard.organizing import tasks
    from scoring.formats import SystemOutput
    from tests.leaderboard.campaign import work

    task = tasks.create(user, Task(slug=slug, title=slug))
    systems = [importing.ImportedSystem(SystemOutput(*named, [])) for named in outputs.items()]
    test_set = TestSet(slug="en-de", title="en-de", target_lang="de", example=sample)
    importing.load(task, test_set, text, metrics, systems)
    tasks.change(user, task, {"releases_data": True})
    work()
    return task


def main(folder, count):
    site.load(folder)
    site.migrate()
    from leaderboard.evaluation.metric_choice import MetricChoice
    from leaderboard.models import User
    from leaderboard.organizing.findings import publishing
    from tests.leaderboard.campaign import work

    user = User.objects.create(username="olga", is_organizer=True)
    text, first = text_of(count), SYSTEMS[0]
    outputs = {name: repeated(f"systems/{name}.txt", count) for name in SYSTEMS}
    task = add_task(user, "mt", text, MetricChoice(METRICS), outputs, "\n".join(outputs[first]))
    publishing.publish(user, task.phases.get())
    work()
    by_wer = MetricChoice(["wer"], resegment=True)
    add_task(user, "st", as_speech(text), by_wer, {first: outputs[first]})


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))

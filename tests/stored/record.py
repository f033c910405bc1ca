"""Saves a made-up site as this release stores it, for every later release to open.

python -m tests.stored.record NAME

Run it after a change to what is stored, with a new name. A saved folder is never changed.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests import texts
from tests.forms import Visitor
from tests.processes import Site
from tests.remote import SET, Remote
from tests.stored import mended_task, phased_task, rated_task, scored_task, speech_task

TASK = "/api/v1/tasks/mt"
VIEWS = [
    f"{SET}/ranking",
    f"{SET}/ranking?primary=1&part=public",
    f"{SET}/ranking?version=1",
    f"{SET}/ranking?derived=1",
    f"{TASK}/test-sets/drawn/ranking",
    f"{TASK}/ranking",
    *phased_task.VIEWS,
    *mended_task.VIEWS,
    *scored_task.VIEWS,
    *speech_task.VIEWS,
    *rated_task.VIEWS,
]


def play(site):
    """Return the secrets that the site keeps no copy of, by the name of the file for each."""
    files = {
        "source": texts.sources(),
        "references": texts.reference(),
        "documents": texts.documents(),
    }
    files = {field: texts.encoded(lines) for field, lines in files.items()}
    remote = Remote(
        site,
        "ada",
        "bob",
        metrics="bleu,chrf,rougeL",
        files=files,
        board="part",
        releases_data=True,
    )
    otto = Visitor(site.url).sign_up("otto")
    site.run("organizer", "otto", "--task", "mt")
    # A draw takes no sentence that a test set has.
    sides = {"source": texts.sources(), "references": texts.reference()}
    other = {field: texts.encoded(f"{line} too" for line in sides[field]) for field in sides}
    otto.post("/manage/mt/corpora/new/", files | other)
    site.idle()
    plan = {"size": 40, "unit": "segment", "method": "stride", "offset": 0, "seed": 1}
    draw = otto.post("/manage/mt/corpora/1/", action="draw", **plan).url
    site.idle()
    options = {"smooth": "exp", "rouge_tokenize": "unicode", "test": "bootstrap", "unit": "auto"}
    options |= {"correction": "max-t", "alpha": 0.05, "resamples": 1000, "seed": 7}
    otto.post(draw, title="Drawn", slug="drawn", target_lang="de", official="bleu", **options)
    for errors, by in ((0.2, "ada"), (0.25, "ada"), (0.3, "bob"), (0.6, "olga")):
        remote.submit(by, f"Système {errors}", texts.output(errors))
        file = {"file": texts.encoded(texts.output(errors)[::3])}
        remote.call(
            by, "POST", f"{TASK}/test-sets/drawn/submissions", data={"name": by}, files=file
        )
    site.idle()
    remote.call("olga", "PATCH", f"{SET}/segments", json={"numbers": "4-6"})
    rows = [
        f"{team}\t{n}\t{n * step % 9}"
        for step, team in ((2, "ada"), (5, "bob"))
        for n in range(step, 99)
    ]
    fields = {"label": "Human", "higher_is_better": True}
    remote.call(
        "olga", "POST", f"{SET}/outside-scores", data=fields, files={"file": texts.encoded(rows)}
    )
    otto.post("/manage/mt/test-sets/en-de/", action="consensus")
    site.idle()
    remote.call("olga", "POST", f"{TASK}/reveal")
    remote.call("olga", "POST", f"{TASK}/findings")
    site.idle()
    phased_task.play(remote, otto)
    mended_task.play(remote)
    speech_task.play(remote)
    return {
        rated_task.LINK_FILE: rated_task.play(remote),
        scored_task.TOKEN_FILE: scored_task.play(remote, otto),
    }


def main(name):
    folder = Path(__file__).parent / name
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, Site(scratch) as site:
        site.serve()
        secrets = play(site)
        answers = {path: site.http.get(path).raise_for_status().json() for path in VIEWS}
        site.server.kill()
        site.shell(scored_task.LEAVE_A_SLOW_JOB)
        site.shell("Session.objects.all().delete(); Worker.objects.all().delete()")
        site.run("backup", folder / "backup.zip")
        with closing(sqlite3.connect(site.data / "deadheat.sqlite3")) as database:
            dump = "\n".join(database.iterdump())
    for file_name, secret in secrets.items():
        (folder / file_name).write_text(f"{secret}\n")
    (folder / "sqlite.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))
    (folder / "rankings.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])

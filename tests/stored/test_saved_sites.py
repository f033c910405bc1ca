"""What any release stored opens whole, and ranks the same, in this one."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests import texts
from tests.forms import Visitor
from tests.processes import MANAGE
from tests.stored import mended_task, phased_task, rated_task, scored_task, speech_task

SAVED = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))
# This site has the most kinds of row, and the first goes through the most migrations. So these two
# are also scored and ranked anew.
LARGEST = max(SAVED, key=lambda saved: (saved / "backup.zip").stat().st_size)
# After each of these, the site must come to the same rankings by itself.
FORGETTING = (
    "TestSetRanking.objects.all().delete(); OverallRanking.objects.all().delete()",
    "[Statistics.objects.filter(version__test_set=one, version__digest=one.version.digest)"
    ".delete() for one in TestSet.objects.all()]; "
    "TestSetRanking.objects.update(fingerprint='')",
)
LATER_KEYS = {"scores", "lacks", "answers", "after_results", "rated_only"}


def essentials(answer):
    """Wording may change, and keys may be added."""
    return [
        value
        for ranking in answer["rankings"]
        for value in (
            ranking["signature"],
            *(v for s in ranking["systems"] for v in (s["id"], s["name"], s["score"], s["group"])),
            *(v for s in ranking["systems"] for v in (*s["ci"], *s["rank"])),
            *(pair[key] for pair in ranking["pairs"] for key in ("delta", "wins", "p")),
        )
    ]


def assert_later_keys_hold(answer, saved_answer):
    """Compare the keys that only the sites of later releases were saved with."""
    for ranking, saved in zip(answer["rankings"], saved_answer["rankings"], strict=True):
        for rows in saved.keys() & {"systems", "left_out"}:
            for row, saved_row in zip(ranking[rows], saved[rows], strict=True):
                for key in saved_row.keys() & LATER_KEYS:
                    assert row[key] == pytest.approx(saved_row[key]), key


def assert_is_whole(site, saved, *, ranks_anew):
    answers = json.loads(gzip.decompress((saved / "rankings.json.gz").read_bytes()))
    for step in ("", *(FORGETTING if ranks_anew else ())):
        if step:
            rebuild = "[rankings.request(test_set) for test_set in TestSet.objects.all()]"
            site.shell(f"from leaderboard.evaluation import rankings; {step}; {rebuild}")
        site.idle()
        for ranking in site.http.get("/api/v1/tasks/mt/ranking").json()["rankings"]:
            assert all(system["scores"] for system in ranking["systems"]), "a table without cells"
        for path, answer in answers.items():
            assert essentials(answer), path
            now = site.http.get(path).json()
            assert essentials(now) == pytest.approx(essentials(answer)), path
            assert_later_keys_hold(now, answer)
    visitor = Visitor(site.url).sign_in("otto")
    otto = visitor.http
    assert otto.get("/tasks/mt/en-de/submissions/1/file").content == texts.encoded(
        texts.output(0.2)
    )
    assert otto.get("/findings/mt/1/download").content.startswith(b"PK")
    for path in (
        *("/findings/mt/1/", "/tasks/mt/en-de/pairs/3/5/?metric=human", "/manage/mt/log/"),
        *("/manage/mt/test-sets/drawn/design/", "/manage/mt/corpora/1/"),
        *(phased_task.PAGES if phased_task.VIEWS[0] in answers else ()),
    ):
        assert otto.get(path).status_code == 200, path
    for path in mended_task.PAGES if mended_task.VIEWS[0] in answers else ():
        assert (otto.get(path).status_code, site.http.get(path).is_success) == (200, False), path
    if speech_task.VIEWS[0] in answers:
        speech_task.assert_is_whole(site, visitor)
    if rated_task.VIEWS[0] in answers:
        rated_task.assert_goes_on(site, visitor, saved)
    if scored_task.VIEWS[0] in answers:
        scored_task.assert_goes_on(site, visitor, saved)
    assert "Traceback" not in site.logs


def test_there_is_a_saved_site():
    assert SAVED


def unpack(saved, site):
    site.data.mkdir()
    with closing(sqlite3.connect(site.data / "deadheat.sqlite3")) as database:
        database.executescript(gzip.decompress((saved / "sqlite.sql.gz").read_bytes()).decode())
    with zipfile.ZipFile(saved / "backup.zip") as archive:
        archive.extractall(site.data, [n for n in archive.namelist() if n.startswith("files/")])


@pytest.mark.unmigrated
@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_a_saved_data_folder_opens(embedded, saved):
    unpack(saved, embedded)
    embedded.serve()
    assert_is_whole(embedded, saved, ranks_anew=saved.name == "first" or saved == LARGEST)


@pytest.mark.unmigrated
def test_the_kinds_of_measure_migrate_there_and_back(embedded):
    def measures():
        with closing(sqlite3.connect(embedded.data / "deadheat.sqlite3")) as database:
            rows = database.execute("SELECT metrics FROM leaderboard_version ORDER BY id")
            return [measure for (metrics,) in rows for measure in json.loads(metrics)]

    unpack(Path(__file__).parent / "first", embedded)
    before = measures()
    embedded.run("migrate", "leaderboard", "0003", program=MANAGE)
    assert {(one["name"] == "human", one["kind"]) for one in measures()} == {
        (True, "outside"),
        (False, "computed"),
    }
    embedded.run("migrate", "leaderboard", "0002", program=MANAGE)
    assert measures() == before


# A restore makes the tables before it opens the backup, so one of these shows that it does.
@pytest.mark.parametrize(
    "saved",
    [pytest.param(SAVED[0], marks=pytest.mark.unmigrated), *SAVED[1:]],
    ids=lambda path: path.name,
)
def test_a_saved_backup_restores_to_postgresql(deployed, saved):
    deployed.run("restore", saved / "backup.zip")
    deployed.start_all()
    assert_is_whole(deployed, saved, ranks_anew=saved == LARGEST)

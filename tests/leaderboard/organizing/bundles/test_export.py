"""What an export holds, and that importing it gives the same test sets and scores."""

import csv
import io
import json
import tomllib
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from leaderboard.evaluation import versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Answer, Question, Split, Submission, Task, Team, TestSet
from leaderboard.organizing import outside_scores, testsets
from leaderboard.participating import new_entries
from leaderboard.rules import splits
from scoring import formats
from scoring.metrics import MetricOptions
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, work
from tests.leaderboard.organizing.bundles.samples import load_zip


def export(campaign):
    response = campaign.api("olga", "get", "/mt/export")
    assert response.headers["Content-Disposition"] == 'attachment; filename="mt-export.zip"'
    return response.getvalue()


def files_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def import_again(campaign):
    load_zip(export(campaign), slug="next", user=campaign.users["olga"])
    work()
    return Task.objects.get(slug="next")


def numbers(campaign, task, part):
    reply = campaign.api("olga", "get", f"/{task}/test-sets/en-de/ranking", part=part).json()
    return [
        (ranking["metric"], [(one["score"], one["ci"], one["rank"]) for one in ranking["systems"]])
        for ranking in reply["rankings"]
    ]


def test_an_export_is_laid_out_as_wmts_repositories(entered):
    entered.post("ada", entered.submit("ada", "Regret", 0.9).get_absolute_url() + "withdraw")
    question = Question.objects.create(task=entered.task, key="cost", text="Cost?", public=False)
    Answer.objects.create(system=entered.first.system, question=question, value="=1+1")
    work()
    files = files_of(export(entered))
    assert set(files) == {
        *("task.toml", "entries.csv", "scores.csv", "answers.csv", "versions.csv"),
        *("sources/en-de.txt", "references/en-de.refA.txt", "documents/en-de.docs"),
        *(f"system-outputs/en-de/{name}.txt" for name in ("Aurora", "Borealis", "Weak")),
        "unranked-outputs/en-de/Regret.txt",
    }
    assert files["references/en-de.refA.txt"].splitlines() == texts.reference()
    assert files["documents/en-de.docs"].splitlines() == texts.documents()
    assert files["system-outputs/en-de/Aurora.txt"].splitlines() == texts.output(0.2, 1)
    entries = rows_of(files["entries.csv"])
    assert [(row["team"], row["system"], row["primary"], row["state"]) for row in entries] == [
        ("Alpha Lab", "Aurora", "true", "ranked"),
        ("Beta Works", "Borealis", "true", "ranked"),
        (entered.baseline.team.name, "Weak", "true", "ranked"),
        ("Alpha Lab", "Regret", "false", "withdrawn"),
    ]
    assert all(row["file"] in files for row in entries)
    assert {(row["system"], float(row["score"])) for row in rows_of(files["scores.csv"])} == {
        (one["name"], one["score"]) for ranking in entered.rankings() for one in ranking["systems"]
    }
    [answer] = rows_of(files["answers.csv"])
    assert (answer["system"], answer["public"], answer["answer"]) == ("Aurora", "false", "'=1+1")
    assert entered.task.events.filter(text__startswith="Exported", user__username="olga").exists()


def test_importing_an_export_gives_the_same_scores_on_both_parts(entered):
    olga = entered.users["olga"]
    entered.set(board="part", tracks=["open"], anonymity="all", primary_in_each_track=False)
    again = entered.submit("ada", "Aurora", 0.4, seed=5, track="open", description="Second try")
    ratings = [
        f"{one.pk}\t{n}\t{n * one.pk % 7 / 3}"
        for one in (again, entered.second)
        for n in range(5, 121)
    ]
    outside_scores.upload(
        olga,
        entered.test_set,
        file(ratings),
        label="Human MQM",
        higher_is_better=False,
        official=True,
    )
    corrections.edit_reference(olga, entered.test_set, 1, 9, "two\nlines")
    corrections.set_scored(olga, entered.test_set, "1-3, 50", scored=False)
    work()
    assert entered.test_set.split.secret not in "".join(files_of(export(entered)).values())
    copy = import_again(entered).test_sets.get()
    assert versions.whole(copy.version) == versions.whole(entered.test_set.version)
    assert copy.split.secret != entered.test_set.split.secret
    for part in ("public", "hidden"):
        before = numbers(entered, "mt", part)
        assert [(metric, len(rows)) for metric, rows in before] == [
            ("human-mqm", 2),
            ("bleu", 4),
            ("chrf", 4),
        ]
        assert numbers(entered, "next", part) == before
    assert set(copy.submissions.values_list("name", "track", "description")) == {
        ("Aurora (Alpha Lab)", "open", "Second try"),
        (f"Aurora (Alpha Lab, submission {entered.first.pk})", "", ""),
        ("Borealis (Beta Works)", "", ""),
        ("Weak", "", ""),
    }


def test_the_overall_table_is_exported_and_comes_back(entered):
    entered.add_test_set("other")
    for user, system in (("ada", "Aurora"), ("bob", "Borealis"), ("bob", "Borealis XL")):
        entered.submit(user, system, 0.3, len(system), test_set="other")
    work()
    import_again(entered)
    replies = [entered.api("olga", "get", f"/{task}/ranking").json() for task in ("mt", "next")]
    before, after = ([one["score"] for one in reply["rankings"][0]["systems"]] for reply in replies)
    assert len(before) == 2
    assert after == before
    assert {one["name"] for one in replies[1]["rankings"][0]["systems"]} == {
        "Aurora (Alpha Lab)",
        "Primary (Beta Works)",
    }
    rows = rows_of(files_of(export(entered))["overall/main.csv"])
    assert [float(row["score"]) for row in rows[:2]] == pytest.approx(before)


def test_a_system_that_is_primary_in_two_tracks_comes_back_as_two_rows(campaign):
    campaign.set(tracks=["open", "small"])
    campaign.add_test_set("other")
    for test_set, tracks in (("en-de", ["open", "small"]), ("other", ["small", "open"])):
        for track in tracks:
            campaign.submit("ada", "Aurora", seed=len(track), track=track, test_set=test_set)
    copy = tomllib.loads(files_of(export(campaign))["task.toml"])
    for test_set in copy["test_sets"]:
        tracks = {name: one["track"] for name, one in test_set["baselines"].items()}
        assert tracks == {"Aurora (Alpha Lab)": "open", "Aurora (Alpha Lab, small)": "small"}


@pytest.mark.parametrize(
    ("settings", "visibility"),
    [
        ({"anonymity": "all"}, "draft"),
        ({"board": "none"}, "draft"),
        ({"opens_at": hours(5)}, "draft"),
        ({"visibility": "invitation"}, "invitation"),
        ({"anonymity": "all", "results_at": hours(-1), "releases_data": True}, "public"),
    ],
)
def test_the_imported_task_shows_nothing_that_the_exported_one_hides(
    campaign, settings, visibility
):
    campaign.set(**settings)
    copy = import_again(campaign)
    phase = copy.phases.get()
    assert (copy.visibility, phase.releases_data) == (visibility, False)
    assert (phase.opens_at, phase.results_at) == (
        campaign.phase.opens_at,
        campaign.phase.results_at,
    )


def test_importing_an_export_into_its_own_running_task_reveals_no_name(entered):
    entered.set(anonymity="all")
    reply = entered.api("olga", "post", "/mt/import", file=io.BytesIO(export(entered)))
    assert "more people would see" in reply.json()["detail"]


def test_names_become_safe_and_distinct_paths(campaign):
    names = [
        "../../up",
        "a/b",
        "a\\b",
        "Same",
        "SAME",
        "CON",
        "._x",
        "=cmd",
        "é" * 200,
        "e\u0301" * 100,
    ]
    Team.objects.filter(pk=campaign.beta.pk).update(name="@SUM(1)/" + "x" * 140)
    for number, name in enumerate(names):
        campaign.submit("bob", name, seed=number)
    campaign.submit("ada", "Same")
    # A site's older test sets may have addresses that differ only in case.
    twin = TestSet.objects.filter(pk=campaign.add_test_set("twin").pk)
    twin.update(slug="EN-DE")
    files = files_of(export(campaign))
    outputs = [path for path in files if path.startswith("system-outputs/")]
    assert len({path.casefold() for path in files}) == len(files)
    assert len(outputs) == len(names) + 1
    for path in outputs:
        _, _, step = path.split("/")
        assert len(step.encode()) < 256
        assert not step.startswith((".", "CON"))
        assert "\\" not in step
    cells = [cell for row in rows_of(files["entries.csv"]) for cell in row.values()]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    twin.update(slug="twin")
    assert len(load_zip(export(campaign)).test_sets[0].new_baselines) == len(outputs)


XML = """<dataset id="d"><doc id="a" origlang="en" domain="news"><src lang="en"><p>
<seg id="1">One</seg>
<seg id="2">Two</seg></p></src></doc><doc id="t" origlang="en" testsuite="x"><src lang="en"><p>
<seg id="1">Three</seg></p></src></doc></dataset>"""
RECORDS = "".join(
    json.dumps({"id": id, "domain": domain, "source": source}) + "\n"
    for id, domain, source in [("3", "a", "One\nmore"), ("1", "b", "Two"), ("2", "", "Three")]
)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("s.xml", XML),
        ("s.jsonl", RECORDS),
        ("s.tsv", "id\tdoc_id\tsource\n0\td\tOne\n1\td\tTwo\n2\te\tThree\n"),
        ("s.txt", "One\n\nThree\n"),
    ],
    ids=lambda value: value[:7],
)
def test_text_of_any_format_survives(campaign, name, source):
    text = formats.read_test_set(formats.File.from_bytes(name, source.encode()))
    text = replace(text, references=[["Eins\nmehr", "Zwei", ""], ["Ein", "Zwo", ""]])
    original = TestSet(
        task=campaign.task, slug="odd", title="Odd", target_lang="de", example="a\nb\nc\n"
    )
    options = MetricOptions(lang="zh", smooth="floor", smooth_value=0.5)
    testsets.create(None, original, text, MetricChoice(["bleu"], options))
    outputs = {"Breaks": ["a\nb", "c", "d"], "Cut": ["a", "", ""], "Mute": ["", "", ""]}
    for system, segments in outputs.items():
        entry = Submission(test_set=original, team=campaign.alpha, name=system)
        new_entries.enter_text(entry, formats.SystemOutput(system, segments, []))
    copy = import_again(campaign).test_sets.get(slug="odd")
    assert versions.whole(copy.version) == versions.whole(original.version)
    assert (copy.version.metrics, copy.example) == (original.version.metrics, original.example)
    assert {one.name.split()[0]: one.output.segments for one in copy.submissions.all()} == outputs


def test_settings_phases_and_questions_survive(campaign):
    campaign.set(terms='Say """yes"""\n\\ twice', time_zone="Etc/GMT+12", deadline=hours(3))
    campaign.add_phase("later", official=False, quota_total=2)
    campaign.add_test_set("later", references=[], phase="later")
    Question.objects.create(task=campaign.task, key="k", text="K?", kind="one", options=["a", "b"])
    first = tomllib.loads(files_of(export(campaign))["task.toml"])
    import_again(campaign)
    second = files_of(campaign.api("olga", "get", "/next/export").getvalue())["task.toml"]
    assert tomllib.loads(second) == first
    assert first["terms"] == campaign.task.terms
    assert [len(first[key]) for key in ("phases", "questions", "test_sets")] == [2, 1, 2]


def test_a_split_can_be_arranged_to_have_any_public_part():
    random = np.random.default_rng(1)
    for attempt in range(200):
        size, percent = random.integers(2, 30), int(random.integers(1, 100))
        wanted = [True, False, *(random.random(size - 2) < random.random()).tolist()]
        split = Split(units=[at // 3 for at in range(size)], secret=str(attempt))
        splits.arrange(split, percent, wanted)
        assert splits.public_segments(split, percent).tolist() == wanted

"""The overall tables of the findings, and the script that gives them again."""

import csv
import io
import json

import pytest

from leaderboard.models import Publication, TestSet
from leaderboard.organizing import outside_scores, overall_rules
from leaderboard.organizing.findings import planning
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, work
from tests.leaderboard.organizing.reproducing import publish, reproduced
from tests.leaderboard.web.reading import column, main_text

PAGE, PUBLISH = "/findings/mt/1/", "/manage/mt/publish"
TRACK = '../"Open" & free'
SLUGS = ("en-de", "same-source", "other-source")


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)


def numbers(table):
    keys = ("id", "name", "score", "ci", "rank", "group", "scores", "unbeaten_in", "lacks")
    rows = [[row.get(key) for key in keys] for row in table["systems"] + table["left_out"]]
    columns = [(one["slug"], one["worst_score"]) for one in table["test_sets"]]
    return table["metric"], table["method"], columns, rows, table["tied"], table["pairs"]


@pytest.fixture
def varied(campaign):
    """Two test sets share a source but not their scored segments, and each has its own settings."""
    c, olga = campaign, campaign.users["olga"]
    c.set(tracks=[TRACK, "closed", "unused"])
    c.add_test_set("same-source", ["bleu"], references=[texts.reference(), texts.output(0.3, 9)])
    c.add_test_set("other-source", ["bleu"], sources=[f"Other {line}" for line in texts.sources()])
    c.add_test_set("uncounted", ["bleu"])
    TestSet.objects.update(method_options={"resamples": 200})
    overall_rules.choose_test_sets(olga, c.phase, {"uncounted": False})
    c.submit("ada", "Aside", test_set="uncounted", track="closed")
    for seed, slug in enumerate(SLUGS):
        c.submit("ada", "Aurora", 0.2, seed, test_set=slug, track=TRACK)
        c.submit("ada", "Astra", 0.22, seed + 10, test_set=slug, track="closed")
        c.submit("olga", "Weak", 0.25, seed + 20, test_set=slug)
        if slug != "same-source":
            c.submit("bob", "Borealis", 0.1, seed + 30, test_set=slug, track="closed")
        systems = ["Aurora", "Astra", "Weak"] + ["Borealis"] * (slug != "same-source")
        rated = [n for n in range(1, 121) if n % (seed + 4)]
        rows = [f"{s}\t{n}\t{n * len(s) % 11 / 3}" for s in systems for n in rated]
        test_set = TestSet.objects.get(slug=slug)
        outside_scores.upload(olga, test_set, file(rows), label="MQM", higher_is_better=False)
    corrections.set_scored(olga, c.test_set, "5-39", False)
    settings = {"alpha": 0.4, "unit": "document", "metric_options": {"tokenize": "char"}}
    assert c.api("olga", "patch", "/mt/test-sets/same-source", settings).status_code == 200
    c.set(board="part", results_at=hours(-1))
    return c


def assert_is_reproduced(campaign, folder, track=""):
    """The script gives the published tables, and with as many resamples so does the live board."""
    frozen = json.loads((folder / "ranking.json").read_text())["rankings"]
    live = campaign.api(None, "get", "/mt/ranking", track=track).json()["rankings"]
    assert list(map(numbers, reproduced(folder))) == list(map(numbers, frozen))
    assert list(map(numbers, live)) == list(map(numbers, frozen))
    assert [table["metric"] for table in frozen] == ["bleu", "mqm"]
    assert [one["slug"] for one in frozen[0]["test_sets"]] == list(SLUGS)
    draw = json.loads((folder / "table-draws/en-de.json").read_text())
    assert None in draw["segments"], "the draw must be a shared one"
    return frozen[0]


def test_findings_hold_each_tracks_table_and_the_script_gives_it_again(varied, tmp_path):
    preview = varied.page(PUBLISH, "olga")
    assert "Beta Works No entry for same-source." in main_text(preview)
    assert len(column(preview, "cell")) == 5 and "The table of the track “closed”" in preview

    first = publish(varied, tmp_path / "first")
    assert len(assert_is_reproduced(varied, first / "overall")["left_out"]) == 1
    folders = {path.name for path in (first / "overall/tracks").iterdir()}
    assert folders == {"closed", "_.__open_ & free"}

    page = varied.page(PAGE)
    of_alpha = [text.split()[2:5] for text in column(page, "system") if "Alpha Lab" in text]
    assert of_alpha == [["7", "entries", "Aurora"], ["7", "entries", "Astra"]], "all of the team's"
    assert "Overall, in the track “closed”" in page and "does not count uncounted" in page
    assert varied.client().get(f"{PAGE}download").status_code == 403
    assert "Beta Works" in (first / "overall/table.csv").read_text()
    assert "Beta Works" not in (first / "overall/ranking.csv").read_text()
    for stem, suffix in (("table", "csv"), ("ranking", "tex")):
        in_archive = (first / f"overall/tracks/closed/{stem}.{suffix}").read_text()
        assert varied.page(f"{PAGE}overall.{suffix}", track="closed") == in_archive
    assert varied.client().get(f"{PAGE}overall.csv?track=unused").status_code == 404
    assert "already hold all of this" in varied.page(PUBLISH, "olga")

    varied.set_phase("main", missing_counts_as_worst=True)
    assert varied.page(PAGE) == page
    second = publish(varied, tmp_path / "second")
    assert not assert_is_reproduced(varied, second / "overall/tracks/closed", "closed")["left_out"]


def test_a_track_has_a_table_of_its_own_test_sets_though_nobody_has_a_mean(campaign, tmp_path):
    c = campaign
    c.set(tracks=["open", "closed"])
    c.add_test_set("second", ["bleu"], documents=False)
    c.add_test_set("third", ["bleu"])
    TestSet.objects.update(method_options={"resamples": 50})
    for slug in ("en-de", "second", "third"):
        c.submit("olga", "Weak", 0.5, test_set=slug)
    c.submit("bob", "Once", test_set="third", track="closed")
    for slug, rated in (("en-de", "Aurora"), ("second", "Weak"), ("third", "Weak")):
        if slug != "third":
            c.submit("ada", "Aurora", test_set=slug, track="open")
        scores = file([f"{rated}\t{n}\t{n % 7}" for n in range(1, 60)])
        test_set = TestSet.objects.get(slug=slug)
        outside_scores.upload(c.users["olga"], test_set, scores, label="MQM", higher_is_better=True)
    work()
    folder = publish(c, tmp_path) / "overall/tracks/open"
    assert Publication.objects.get().plan.tracks == ["open"]
    bleu, mqm = frozen = json.loads((folder / "ranking.json").read_text())["rankings"]
    assert [one["name"] for one in bleu["systems"]] == ["Alpha Lab", "Weak"]
    assert (mqm["systems"], len(mqm["left_out"])) == ([], 2)
    assert list(map(numbers, reproduced(folder))) == list(map(numbers, frozen))


def test_a_plan_and_results_of_an_earlier_release_still_open(entered):
    entered.add_test_set("other")
    entered.submit("ada", "Aurora", test_set="other")
    work()
    entered.post("olga", PUBLISH)
    plan = Publication.objects.get().plan_json
    del plan["tracks"], plan["missing_counts_as_worst"]
    for test_set in plan["test_sets"]:
        del test_set["counts_overall"]
        for system in test_set["systems"]:
            del system["entered_as"]
    Publication.objects.update(plan_json=plan)
    work()
    assert column(entered.page(PAGE), "system")[0].startswith("Alpha Lab 2 entries Aurora")

    results = Publication.objects.get().results
    for table in results["overall"]:
        del table["test_sets"], table["left_out"], table["not_counted"]
    Publication.objects.update(results={key: results[key] for key in ("test_sets", "overall")})
    assert column(entered.page(PAGE), "other")[0]
    [first, _] = csv.DictReader(io.StringIO(entered.page(f"{PAGE}overall.csv")))
    assert first["system"] == "Alpha Lab"
    assert "already hold all of this" in entered.page(PUBLISH, "olga")

"""Score files, AutoRank and entries that are only rated, in a `task.toml` written by hand."""

import io
import json
import zipfile

import pytest

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Submission, TestSet
from leaderboard.operations.importing import load_bundle
from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles import score_files
from leaderboard.organizing.bundles.faults import BundleError
from tests import texts
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.organizing.bundles.samples import SIZE, in_folder, listed_test_set, load
from tests.leaderboard.organizing.outside_scores.test_real_files import PUBLISHED_AUTORANK

pytestmark = pytest.mark.django_db

BASELINES = 'baselines = { Good = "runs/good.de", Weak = "runs/weak.de" }'


def table(header, *rows):
    lines = (row.replace("#", str(number)) for row in rows for number in range(1, SIZE + 1))
    return texts.encoded([header, *lines])


def packed(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


BARE = {"Good.txt": b"9\n" * SIZE, "Weak.txt": b"2\n" * SIZE}
FILES = {
    "all.csv": table(
        "lp,system,segment,comet,chrf",
        *("en-de,good,#,0.9,60", "en-de,Weak,#,0.4,20", "en-cs,Good,#,0.7,50"),
    ),
    "regions.csv": table("lp,system,segment,score", "en-de_DE,Good,#,1", "en-de_CH,Good,#,2"),
    "rated.csv": table("system,segment,rater,score", "Good,#,r,80", "refA,#,r,95"),
    "twice.csv": table("system,segment,score", "Good,#,1", "runs/good.de,#,2"),
    "strangers.csv": table("system,segment,score", "Other,#,1"),
    "packed.zip": packed(BARE),
    **{f"judged/{name}": content for name, content in BARE.items()},
}


def with_scores(*tables, more=""):
    return listed_test_set(more=f"{BASELINES}\n{more}\noutside_scores = [{', '.join(tables)}]")


def means(slug="en-de"):
    """Each entry's mean, by the label of each metric of outside scores."""
    test_set = TestSet.objects.get(slug=slug)
    names = dict(test_set.submissions.values_list("pk", "name"))
    return {
        measure.label: {
            names[pk]: round(rows[:, 0].sum() / rows[:, 1].sum(), 6)
            for pk, rows in Outside(measure).whole_tables(test_set.pk)
        }
        for measure in outside_scores.uploaded(test_set.version)
    }


def test_one_file_serves_several_metrics_and_test_sets_and_is_read_once(monkeypatch):
    read, calls = score_files.read_scores, []
    monkeypatch.setattr(
        score_files, "read_scores", lambda *a, **k: calls.append(a) or read(*a, **k)
    )
    german = with_scores(
        '{ file = "all.csv", label = "COMET", higher_is_better = true }',
        '{ file = "all.csv", metric = "chrf", label = "Our chrF", higher_is_better = true }',
        more='metrics = ["AutoRank", "bleu"]\nautorank = ["Our chrF", "BLEU", "comet"]',
    )
    czech = german.replace('"en-de"', '"en-cs"').replace('"de"', '"ces"')
    load(german + czech, FILES)
    assert means() == {"COMET": {"Good": 0.9, "Weak": 0.4}, "Our chrF": {"Good": 60, "Weak": 20}}
    assert means("en-cs") == {"COMET": {"Good": 0.7}, "Our chrF": {"Good": 50}}
    assert TestSet.objects.last().version.measures[0].parts == ("our-chrf", "bleu", "comet")
    assert len(calls) == 1


@pytest.mark.parametrize("path", ["judged", "judged/", "packed.zip"])
def test_scores_may_be_a_folder_or_an_archive(path, tmp_path):
    toml = with_scores(f'{{ file = "{path}", label = "Judge", higher_is_better = true }}')
    load(toml, FILES)
    assert means() == {"Judge": {"Good": 9, "Weak": 2}}
    (in_folder(tmp_path, toml.replace("en-de", "on-disk")) / "judged").mkdir()
    for name, content in (FILES | {"judged/.DS_Store": b"\0"}).items():
        (tmp_path / name).write_bytes(content)
    load_bundle(tmp_path, "other")
    assert means("on-disk") == means()


def test_a_link_in_a_folder_of_scores_cannot_lead_outside(tmp_path):
    toml = with_scores('{ file = "judged", label = "Judge", higher_is_better = true }')
    folder = in_folder(tmp_path / "bundle", toml)
    (tmp_path / "Good.txt").write_bytes(BARE["Good.txt"])
    (folder / "judged").mkdir()
    (folder / "judged/Good.txt").symlink_to(tmp_path / "Good.txt")
    with pytest.raises(BundleError, match="leads outside the bundle"):
        load_bundle(folder, "new")


@pytest.mark.parametrize(
    ("unknown", "expected"), [("skip", {"Good": 80}), ("add", {"Good": 80, "refA": 95})]
)
def test_systems_that_are_no_baseline(unknown, expected):
    keys = f'file = "rated.csv", label = "DA", higher_is_better = true, unknown = "{unknown}"'
    report = load(with_scores(f"{{ {keys} }}"), FILES)
    assert means() == {"DA": expected}
    assert ("left out refA" in " ".join(report.all_warnings)) == (unknown == "skip")
    assert ("refA" in report.test_sets[0].new_baselines) == (unknown == "add")
    assert TestSet.objects.get().version.measures[-1].by_people
    again = load(with_scores(f"{{ {keys} }}"), FILES)
    assert (again.adds_anything, again.warnings) == (False, [])
    other = load(with_scores(f"{{ {keys.replace('true', 'false')} }}"), FILES)
    assert "outside scores" in other.warnings[0]


def test_a_table_as_earlier_releases_exported_it():
    toml = listed_test_set("fr-it", BASELINES + '\nmetrics = ["autorank", "bleu"]') + (
        '[[test_sets.outside_scores]]\nlabel = "AutoRank"\nhigher_is_better = false\n'
        'file = "outside-scores/fr-it/1-autorank.tsv"\nby_number = true'
    )
    scores = table("system\tsegment\tscore", "runs/good.de\t#\t1.5")
    load(toml, {"outside-scores/fr-it/1-autorank.tsv": scores})
    assert means("fr-it") == {"AutoRank": {"Good": 1.5}}


UP = "higher_is_better = true"


@pytest.mark.parametrize(
    ("keys", "more", "problem"),
    [
        (f'file = "all.csv", label = "X", {UP}', "", "scores by comet and chrf, and “X” picks"),
        (f'file = "all.csv", {UP}', "", 'Write metric = "chrf" and another label'),
        ('file = "all.csv", label = "COMET"', "", "Write higher_is_better = true or false"),
        (f'file = "all.csv", lang_pair = "en-fr", {UP}', "", "en-cs, and none for “en-fr”"),
        (f'file = "all.csv", {UP}', 'source_lang = "ja"', "the test set has other languages"),
        (f'file = "regions.csv", label = "X", {UP}', "", "several fit this test set"),
        (f'file = "judged", {UP}', "", "does not name its metric. Give it a label"),
        (f'file = "rated.csv", label = "X", {UP}', "", "no baseline is called refA"),
        (f'file = "twice.csv", label = "X", {UP}', "", "are one baseline"),
        (f'file = "strangers.csv", label = "X", unknown = "skip", {UP}', "", "no score for any"),
        (f'file = "judge", label = "X", {UP}', 'metrics = ["X"]', "no file “judge”"),
        (f'file = "judged", label = "X", unknown = "drop", {UP}', "", "“drop” is no choice"),
        (f'file = "judged", label = "X", first_segment = 2, {UP}', "", "must be 0 or 1"),
        (f'file = "judged", label = "Judge", {UP}', 'autorank = ["bleu", "juge"]', "mean “judge”"),
        (f'file = "judged", label = "X", {UP}', 'autorank = ["X"]', "at least 2 metrics"),
    ],
)
def test_each_mistake_is_one_fault(keys, more, problem):
    with pytest.raises(BundleError) as refusal:
        load(with_scores(f"{{ {keys} }}", more=more), FILES)
    [fault] = refusal.value.faults
    assert problem in fault and fault.startswith("task.toml, test set “en-de”, ")


def test_autorank_at_the_top_holds_for_each_test_set_that_does_not_empty_it():
    load('autorank = ["chrf", "bleu"]' + listed_test_set() + listed_test_set("b", "autorank = []"))
    parts = [[m.parts for m in one.version.measures if m.parts] for one in TestSet.objects.all()]
    assert parts == [[("chrf", "bleu")], []]


def test_a_rated_text_is_kept_back_as_a_reference_is(campaign):
    load(listed_test_set("more"), slug="mt")
    campaign.set(results_at=hours(-1), releases_data=True)
    rated = "[test_sets.baselines]\nrefC = { rated_only = true }\n"
    with_text = rated + 'refB = { rated_only = true, file = "runs/good.de" }'
    with pytest.raises(BundleError, match="would come out at once"):
        load(listed_test_set("more", with_text), slug="mt")
    assert load(listed_test_set("more", rated), slug="mt").test_sets[0].new_baselines == ["refC"]
    report = load("releases_data = true" + listed_test_set("more", with_text), slug="mt")
    assert report.test_sets[0].new_baselines == ["refB"]
    work()
    assert not Submission.objects.filter(rated_only=True, statistics__isnull=False).exists()


def test_wmt25s_folder_gives_the_published_autorank(data, client):
    folder = data / "ratings/wmt25-en-is"
    files = {f"scores/{path.name}": path.read_bytes() for path in folder.iterdir()}
    documents = [json.loads(line) for line in files["scores/Shy.jsonl"].splitlines()]
    files["docs.tsv"] = texts.encoded(f"{one['domain']}\t{one['document_id']}" for one in documents)
    files["source.txt"] = texts.encoded(texts.sources(len(documents)))
    toml = """
        [[test_sets]]
        slug = "en-is"
        target_lang = "is"
        source = "source.txt"
        documents = "docs.tsv"
        metrics = ["autorank"]
        method = { resamples = 20 }
        outside_scores = [{ file = "scores", unknown = "add" }]
    """
    load('visibility = "public"' + toml, files)
    work()
    rankings = client.get("/api/v1/tasks/new/test-sets/en-is/ranking").json()["rankings"]
    assert [len(ranking["systems"]) for ranking in rankings] == [33] * 6
    autorank = {one["name"]: round(one["score"], 1) for one in rankings[0]["systems"]}
    assert autorank.items() >= PUBLISHED_AUTORANK.items()

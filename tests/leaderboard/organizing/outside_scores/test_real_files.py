"""Score files of WMT and of Google, as they are, give their known values through the pages."""

import csv
import io
import json
import zipfile

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import TestSet
from leaderboard.organizing import testsets
from leaderboard.organizing.findings import planning
from scoring import formats
from scoring.formats.scores import read_scores
from tests.leaderboard.campaign import file, upload, work
from tests.leaderboard.organizing.outside_scores.pages import Preview, means
from tests.leaderboard.organizing.reproducing import assert_all_reproduce, frozen
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import column

PUBLISHED_AUTORANK = {
    **{"Shy": 1.0, "Gemini-2.5-Pro": 1.8, "GPT-4.1": 1.9, "Erlendur": 2.2},
    **{"TowerPlus-9B": 3.9, "ONLINE-B": 4.4, "AMI": 7.4},
}
ADD_ALL = {"The board lacks": "Add them"}


_read_by_name = {}


@pytest.fixture(autouse=True)
def each_file_is_parsed_once(monkeypatch):
    """Every step of a preview reads its files again, which would take most of these tests' time."""

    def read_once(files, limits):
        [one] = files
        if one.name not in _read_by_name:
            _read_by_name[one.name] = read_scores(files, limits=limits)
        return _read_by_name[one.name]

    monkeypatch.setattr("leaderboard.organizing.outside_scores.reading.read_scores", read_once)


def add_test_set(c, slug, source, documents=None, **method):
    source_lang, target_lang = slug.split("-")[:2]
    test_set = TestSet(task=c.task, phase=c.phase, slug=slug, title=slug)
    test_set.source_lang, test_set.target_lang = source_lang, target_lang
    test_set.method_options = {"resamples": 20, **method}
    text = formats.read_test_set(source, [], documents)
    testsets.create(c.users["olga"], test_set, text, MetricChoice(["bleu"]))


def as_sent(path):
    return upload(path.read_bytes(), path.name)


def assert_is_published_autorank(ranking):
    autorank = {system["name"]: system["score"] for system in ranking["systems"]}
    assert {name: round(autorank[name], 1) for name in PUBLISHED_AUTORANK} == PUBLISHED_AUTORANK


def assert_findings_reproduce(c, folder):
    OpenForm(c.client("olga"), "/manage/mt/publish", "Publish the findings").send()
    work()
    assert column(c.page("/findings/mt/1/"), "system")[0].startswith("Shy")
    download = c.client("olga").get("/findings/mt/1/download")
    zipfile.ZipFile(io.BytesIO(download.content)).extractall(folder)
    assert_is_published_autorank(frozen(folder / "test-sets/en-is")[0])
    assert len(assert_all_reproduce(folder)["en-is"]) == 6


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("segment", ["paragraph", "document"])
def test_wmt25s_archive_gives_the_published_autorank(
    campaign, data, segment, tmp_path, monkeypatch
):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    folder = data / "ratings/wmt25-en-is"
    lengths = [
        (one["domain"], one["document_id"], len(one["metric_scores"]["CometKiwi-XL"]))
        for one in records(folder / "Shy.jsonl")
    ][::-1]
    if segment == "paragraph":
        documents = [f"{domain}\t{name}" for domain, name, size in lengths for _ in range(size)]
        sources = [f"Paragraph {number}." for number in range(len(documents))]
        add_test_set(campaign, "en-is", file(sources), file(documents))
    else:
        sources = [
            {"doc_id": f"en-is_IS_#_{domain}_#_{name}", "src_text": "\n\n".join([name] * size)}
            for domain, name, size in lengths
        ]
        add_test_set(campaign, "en-is", file(map(json.dumps, sources), "wmt25.jsonl"))
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"{folder.name}/{path.name}")

    preview = Preview(campaign, upload(zipped.getvalue(), "wmt25-en-is.zip"))
    assert preview.asked == ["The board lacks 33 systems of the files"]
    assert len(preview.update(ADD_ALL).rows) == 33
    preview.confirm()

    rankings = campaign.rankings("olga", test_set="en-is")[1:]
    by_system = {path.stem: records(path) for path in folder.iterdir()}
    assert [len(ranking["systems"]) for ranking in rankings] == [33] * 5
    for ranking in rankings:
        for system in ranking["systems"]:
            documents = [
                one["metric_scores"][ranking["label"]] for one in by_system[system["name"]]
            ]
            scores = [score for document in documents for score in document if score is not None]
            assert system["score"] == pytest.approx(sum(scores) / len(scores))

    settings = OpenForm(campaign.client("olga"), "/manage/mt/test-sets/en-is/settings/")
    settings.send(autorank=[ranking["metric"] for ranking in rankings], official="autorank")
    assert_is_published_autorank(campaign.rankings("olga", test_set="en-is")[0])
    if segment == "document":  # Once is enough, and here the files must count paragraphs too.
        assert_findings_reproduce(campaign, tmp_path)


@pytest.mark.parametrize(
    ("name", "reference", "sign"),
    [("mqm_ted_ende.tsv", "ref", 1), ("mqm_ted_ende.avg_seg_scores.tsv", "ref-A", -1)],
)
def test_mqm_on_ted_talks(campaign, data, name, reference, sign):
    with (data / "ratings/mqm_ted_ende.tsv").open(newline="") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        talks = {int(row["seg_id"]): row["doc"] for row in rows}
    documents = [talks.get(number, "not rated") for number in range(1, max(talks) + 1)]
    sources = [f"Sentence {number}." for number in range(len(documents))]
    add_test_set(campaign, "en-de-ted", file(sources), file(documents))

    preview = Preview(campaign, as_sent(data / "ratings" / name))
    preview.update({"Test set of": "en-de-ted"}).update(ADD_ALL).confirm()

    measure = TestSet.objects.get(slug="en-de-ted").version.measures[1]
    found = means(campaign, measure.name, test_set="en-de-ted")
    published = {reference: 0.91, "Facebook-AI": 1.06, "Online-W": 1.12, "Nemo": 2.14}
    assert {one: round(sign * found[one], 2) for one in published} == published
    assert next(iter(found)) == reference
    assert measure.by_people


def test_appraises_export_for_two_test_sets_averaged_by_domain(campaign, data):
    source, documents = (data / "wmt24/en-hi" / name for name in ("source.txt", "documents.tsv"))
    for slug in ("en-hi", "en-cs"):
        given = formats.File.from_path(source), formats.File.from_path(documents)
        add_test_set(campaign, slug, *given, average="domains")

    preview = Preview(campaign, as_sent(data / "ratings/wmt24-esa.csv")).update(ADD_ALL)
    assert "92.15" in preview.text and "dropped" in preview.text.lower()
    preview.confirm()

    known = {
        "en-hi": {"Claude-3.5": 92.15, "TranssionMT": 92.10, "refA": 86.55, "IKUN-C": 71.93},
        "en-cs": {"refA": 93.88, "ONLINE-W": 92.82, "IKUN-C": 72.59},
    }
    for slug, values in known.items():
        found = means(campaign, "esa", test_set=slug)
        assert {name: round(found[name], 2) for name in values} == values

"""The published score files give the published numbers, as they are."""

import json

import pytest

from scoring.formats import File, read_test_set
from scoring.formats.scores import SegmentLayout, read_scores, write_scores
from tests.leaderboard.cli.offline.running import run, run_json, write
from tests.shared import lines

AUTORANK = {
    "Shy": 1.0,
    "Gemini-2.5-Pro": 1.8,
    "GPT-4.1": 1.9,
    "Erlendur": 2.2,
    "TowerPlus-9B": 3.9,
    "ONLINE-B": 4.4,
    "AMI": 7.4,
}
ESA = {
    "en-hi": {"Claude-3.5": 92.15, "TranssionMT": 92.10, "refA": 86.55, "IKUN-C": 71.93},
    "en-cs": {"refA": 93.88, "ONLINE-W": 92.82, "IKUN-C": 72.59},
}
RANK = ["rank", "--resamples", 100, "--segment-scores"]


def scores_of(ranking, names, decimals):
    found = {system["name"]: system["score"] for system in ranking["systems"]}
    return {name: round(found[name], decimals) for name in names}


def test_wmt25_gives_the_published_autorank(data):
    first, *others = run_json(*RANK, data / "ratings/wmt25-en-is", "--autorank")["rankings"]
    assert (first["metric"], len(first["systems"]), len(others)) == ("autorank", 33, 5)
    assert scores_of(first, AUTORANK, 1) == AUTORANK
    assert (first["method"]["unit"], first["method"]["units"]) == ("document", 87)


def test_so_do_its_scores_by_whole_document_once_written_out_again(data, tmp_path):
    records = map(json.loads, lines(data / "formats/wmt25.AMI.jsonl"))
    source = "".join(
        json.dumps({"doc_id": one["doc_id"], "src_text": "x"}) + "\n" for one in records
    )
    text = read_test_set(File.from_bytes("source.jsonl", source.encode()), [], None)
    layout = SegmentLayout(text.size, text.ids, text.documents, text.domains)
    files = list(map(File.from_path, (data / "ratings/wmt25-en-is").iterdir()))
    for number, found in enumerate(read_scores(files).sets):
        placed = found.place(layout)
        assert placed.dropped == [] and placed.tables["AMI"][:, 1].sum() == 332
        write(tmp_path / f"{number}.csv", write_scores(placed.tables, metric=found.metric))
    first = run_json(*RANK, tmp_path, "--autorank")["rankings"][0]
    assert scores_of(first, AUTORANK, 1) == AUTORANK


@pytest.mark.parametrize(
    ("name", "reference", "sign"),
    [("mqm_ted_ende.tsv", "ref", 1), ("mqm_ted_ende.avg_seg_scores.tsv", "ref-A", -1)],
)
def test_both_mqm_files_give_the_published_averages(data, name, reference, sign):
    [ranking] = run_json(*RANK, data / "ratings" / name)["rankings"]
    published = {reference: 0.91, "Facebook-AI": 1.06, "Online-W": 1.12, "Nemo": 2.14}
    assert scores_of(ranking, published, 2) == {key: sign * one for key, one in published.items()}
    assert ranking["systems"][0]["name"] == reference


@pytest.mark.parametrize("has_docs", [True, False])
@pytest.mark.parametrize(("pair", "dropped"), [("en-hi", "972"), ("en-cs", "1,368")])
def test_the_esa_export_gives_the_known_values(data, pair, dropped, has_docs):
    docs = ["--docs", data / "wmt24/en-hi/documents.tsv"] if has_docs else []
    options = ["--lang-pair", pair, "--average", "domains", "--format", "json", *docs]
    result = run(*RANK, data / "ratings/wmt24-esa.csv", *options)
    [ranking] = json.loads(result.stdout)["rankings"]
    assert scores_of(ranking, ESA[pair], 2) == ESA[pair]
    assert f"Dropped {dropped} rows" in result.stderr
    assert ("by their number, from 0" in result.stderr) == has_docs

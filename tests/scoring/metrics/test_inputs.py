"""Metrics that read the source, with a reference or without one."""

import pytest

import scoring
from scoring import InputError, Metric, MetricOptions
from scoring.decoding import mbr
from tests.scoring.metrics.installing import install_example

SOURCES = ["1 and 2", "3", "none", "4"]
OUTPUT = ["2 und 1", "drei", "keine", "4"]


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)


class Noting(Metric):
    """Scores an output by its length, and notes what it was given."""

    def __init__(self, options=None, **reads):
        super().__init__(options or MetricOptions())
        vars(self).update(reads)

    def index(self, *texts):
        self.given = texts
        return lambda output: [[len(text)] for text in output]

    def score(self, totals):
        return totals[..., 0]


def test_a_reference_changes_nothing_for_a_metric_that_reads_none():
    alone = scoring.score(OUTPUT, metric="numbers", sources=SOURCES)
    assert (alone.score, alone.segment_scores) == (75, [100, 0, 100, 100])
    assert alone.signature == "numbers|nrefs:0|package:exact-match-1.0"
    assert scoring.score(OUTPUT, [OUTPUT, SOURCES], "numbers", sources=SOURCES) == alone


def test_systems_are_ranked_with_no_reference():
    outputs = {"ours": OUTPUT, "copy": SOURCES}
    ranking = scoring.rank(outputs, metric="numbers", sources=iter(SOURCES), documents=list("aabb"))
    assert [(one.name, one.score) for one in ranking.systems] == [("copy", 100), ("ours", 75)]


@pytest.mark.parametrize(
    ("reads", "given"),
    [
        ({}, ([["ä"]],)),
        ({"reads_source": True}, ([["ä"]], ["ö"])),
        ({"reads_source": True, "reads_reference": False}, ([], ["ö"])),
        ({"reads_reference": False}, ([],)),
    ],
)
def test_a_metric_is_given_what_it_reads_and_that_is_normalized(reads, given):
    metric = Noting(MetricOptions(normalize="nfc"), **reads)
    scoring.score(["x"], [["a\u0308"]], metric, sources=["o\u0308"])
    assert metric.given == given


def test_a_metric_may_read_nothing_but_the_output():
    metric = Noting(reads_reference=False)
    assert scoring.score(["ab", "c"], metric=metric).score == 3
    with pytest.raises(InputError, match="System 'b' has the wrong number of segments: 1 given, 2"):
        scoring.rank({"a": ["x", "y"], "b": ["x"]}, metric=metric)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"references": [OUTPUT]}, "Kept numbers reads the source, and no sources were given"),
        ({"sources": SOURCES, "metric": "bleu"}, "no references to score against"),
        ({"sources": SOURCES, "metric": "exact"}, "no references to score against"),
        ({"sources": SOURCES[:3]}, "output has the wrong number of segments: 4 given, 3"),
        ({"sources": SOURCES[:3], "references": [OUTPUT]}, "sources have the wrong number"),
        ({"sources": "text"}, "sources must be a list"),
        ({"sources": [SOURCES]}, "sources, segment 1: expected a string"),
        ({"sources": [], "output": []}, "no segments to score"),
    ],
)
def test_texts_that_are_missing_or_do_not_fit_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        scoring.score(**{"output": OUTPUT, "metric": "numbers", **arguments})


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("numbers", "Kept numbers reads the source"),
        (Noting(reads_reference=False, label="Length"), "Length reads no reference"),
    ],
)
def test_mbr_refuses_a_metric_that_does_not_compare_two_candidates(metric, message):
    with pytest.raises(InputError, match=message):
        mbr([["a", "b"]], metric)

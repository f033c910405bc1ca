import json
import os
import subprocess
import sys

import numpy as np
import pytest

import scoring
from scoring import InputError, Metric, MetricOptions
from scoring.metrics import BUILT_IN, get_metric, metric_names
from tests.scoring.metrics.installing import EXAMPLE, install_example, install_package
from tests.shared import ROOT


@pytest.fixture
def install(tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)
    return lambda **entries: install_package(tmp_path, monkeypatch, "other", "2", entries)


def test_a_plug_in_scores_and_signs_with_its_package(install):
    result = scoring.score(
        ["a", "b", "", "d"], [["a", "x", "", "x"], ["x", "b", "c", "x"]], "EXACT"
    )
    assert (result.metric, result.score) == ("exact", 50)
    assert result.segment_scores == [100, 100, 0, 0]
    assert result.signature == "exact|nrefs:var|package:exact-match-1.0"
    assert "exact" in metric_names()[len(BUILT_IN) :]
    assert get_metric("exact").slow


def test_a_plug_in_gets_normalized_text(install):
    result = scoring.score(["a\u0308"], [["ä"]], "exact", options=MetricOptions(normalize="nfc"))
    assert (result.score, result.signature.count("unicode:nfc")) == (100, 1)


def test_the_command_line_ranks_by_a_plug_in(install, tmp_path):
    (tmp_path / "good").write_text("yes\n" * 40)
    (tmp_path / "poor").write_text("yes\nno\nno\nno\n" * 10)
    arguments = ["rank", "-r", "good", "-m", "exact,chrf", "--format", "json", "poor", "good"]
    output = subprocess.check_output(
        [sys.executable, "-m", "leaderboard.cli", *arguments],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (tmp_path, EXAMPLE, ROOT)))},
    )
    systems = json.loads(output)["rankings"][0]["systems"]
    assert [(s["name"], s["score"], s["group"]) for s in systems] == [
        ("good", 100, 1),
        ("poor", 25, 2),
    ]


def test_the_manual_shows_the_example_as_it_is():
    manual = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    for name in ("exact_match.py", "kept_numbers.py", "pyproject.toml"):
        assert (EXAMPLE / name).read_text() in manual


def test_no_plug_in_replaces_a_built_in_metric(install):
    install(BLEU="exact_match:ExactMatch")
    assert get_metric("bleu").label == "BLEU"
    assert "BLEU" not in metric_names()


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("gone", "no_such_module:Gone", r"gone \(no_such_module:Gone\) could not be loaded"),
        ("plain", "builtins:repr", "must name a subclass of scoring.Metric"),
        ("exact", "json:loads", "define the metric exact: exact_match:ExactMatch and json:loads"),
    ],
)
def test_a_plug_in_that_cannot_load_is_named(install, name, target, message):
    install(**{name: target})
    with pytest.raises(InputError, match=message):
        get_metric(name)


class Own(Metric):
    higher_is_better = False

    def __init__(self, statistics, score=lambda totals: totals[..., 0]):
        self.index, self.score = lambda references: statistics, score


def test_a_callers_own_metric_needs_no_entry_point():
    metric = Own(lambda output: [[len(text)] for text in output])
    ranking = scoring.rank({"long": ["aaa", "bb"], "short": ["a", "b"]}, [["x", "y"]], metric)
    assert [(system.name, system.score) for system in ranking.systems] == [
        ("short", 2),
        ("long", 5),
    ]
    assert ranking.signature == "Own|nrefs:1"


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (Own(lambda output: [1, 2]), r"shape \(2,\), not \(2, k\)"),
        (Own(lambda output: [[1]]), r"shape \(1, 1\), not \(2, k\)"),
        (Own(lambda output: [[1], [np.nan]]), "segment 2 are not finite"),
        (Own(lambda output: 1 / 0), "failed on an output: ZeroDivisionError"),
        (Own(lambda output: [[1], [2]], lambda totals: np.inf), "a score is not finite"),
        (Own(lambda output: [[1], [2]], np.sum), r"scores of shape \(\), not \(2,\)"),
        (Metric(), "defines no index"),
    ],
)
def test_a_metric_that_breaks_the_rules_is_refused_with_the_cause(metric, message):
    with pytest.raises(InputError, match=message):
        scoring.score(["a", "b"], [["a", "b"]], metric)

"""A ranking by AutoRank has a column for each of its metrics, in every format."""

import csv
import io
import json
import shutil

import pytest

from scoring import plots
from scoring.inference import Method, rank_statistics
from scoring.inference.autorank import rank_by_autorank
from scoring.tables.rankings import format_rankings
from scoring.tables.text import width
from tests.scoring.inference.test_autorank import noisy, part
from tests.scoring.tables.test_latex import assert_fits_the_page

LONG = ["CometKiwi-XL", "GEMBA-ESA-CMDA", "GEMBA-ESA-GPT4.1", "MetricX-24-Hybrid-XL", "XCOMET-XL"]
METHOD = Method(resamples=400)


def parts(labels, systems):
    means = {f"TranssionTranslate{number}": 50 + number for number in range(systems)}
    return [
        part(label, noisy(seed, **means), higher_is_better="MetricX" not in label)
        for seed, label in enumerate(labels)
    ]


def ranked(labels, systems=6):
    return rank_by_autorank(parts(labels, systems), method=METHOD)


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
@pytest.mark.parametrize("labels", [["X", "MetricX"], LONG])
def test_every_score_stands_in_the_row_of_its_system(labels, format):
    ranking = ranked(labels)
    written = format_rankings([ranking], format, columns=80)
    for one in ranking.parts:
        for system, score in one.written().items():
            assert any(system in line and score in line for line in written.splitlines())
    assert "Lower is better for MetricX" in written
    assert format == "markdown" or ("The metrics of AutoRank" in written) == (labels == LONG)


@pytest.mark.parametrize("columns", [65, 80, 200])
def test_five_long_names_fit_the_terminal(columns):
    lines = format_rankings([ranked(LONG)], "text", columns=columns).splitlines()
    assert max(width(line) for line in lines if "|" not in line) <= columns
    assert "XCOMET-XL|test" in lines


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_they_fit_the_page(tmp_path):
    rankings = [ranked([*LONG[:4], "50% of R&D_x"], systems=33), ranked(["BLEU", "TER"])]
    assert_fits_the_page(tmp_path, format_rankings(rankings, "latex"))


def test_csv_and_json_gain_the_scores_and_other_rankings_stay_as_they_were():
    both = parts(["X", "Y"], 3)
    combined = rank_by_autorank(both, method=METHOD)
    plain = rank_statistics(both[0].metric, both[0].entries, signature="x", method=METHOD)
    header, *rows = csv.reader(io.StringIO(format_rankings([combined, plain], "csv")))
    plain_header = format_rankings([plain], "csv").splitlines()[0].split(",")
    assert header == [*plain_header, "score_x", "score_y"]
    best = combined.systems[0].id
    scores = {one.metric: one.scores[best] for one in combined.parts}
    assert (list(map(float, rows[0][-2:])), rows[-1][-2:]) == (list(scores.values()), ["", ""])

    first, second = json.loads(format_rankings([combined, plain], "json"))["rankings"]
    assert first["systems"][0]["parts"] == scores
    assert first["parts"][1] == {"metric": "y", "label": "Y", "higher_is_better": True}
    assert "parts" not in second


def test_the_figure_says_that_it_depends_on_the_field():
    assert "who else" in plots.ranking_svg(ranked(["X", "Y"]))

"""The overall table in each format."""

import csv
import io
import re

import pytest

from scoring.inference import Method, ScoredTestSet
from scoring.inference.overall import OverallColumn, rank_overall
from scoring.presentation.context import Context, Credit, Scope
from scoring.tables.overall import format_overall
from scoring.tables.rankings import format_rankings
from tests.scoring.inference.boards import Mean, entries, noisy

CONTEXT = Context(
    Scope("A task, overall", "primary entries", "whole test set", "1"),
    {
        "A": Credit("=Alpha", "=Alpha", "open", system_names=["big", "small"]),
        "B": Credit("Beta", "Beta", after_results=True),
        "C": Credit("Gamma", "Gamma", "closed", system_names=["c|1"]),
    },
)


def table_of(means_by_slug, **choices):
    test_sets = {
        OverallColumn(slug, slug.upper()): ScoredTestSet(Mean(), entries(noisy(*means)), slug)
        for slug, means in means_by_slug.items()
    }
    return rank_overall(test_sets, signature="mean|v:1", method=Method(resamples=99), **choices)


@pytest.fixture(scope="module")
def table():
    return table_of({"de": (30, 20, 40), "hi": (10, 12), "zh": ()})


def test_the_text_marks_the_unbeaten_scores_and_says_who_lacks_what(table):
    text = format_overall([table], "text")
    assert re.search(r"\n +1 +A +30.00  +10.00  +20.00 ", text)
    assert re.search(r"\n +2 +B +20.00  +12.00\* +16.00 ", text)
    assert re.search(r"\n +C +40.00\* +– +–\n", text)
    assert "C lacks hi." in text and "leaves out ZH, which has no entries." in text


def test_a_document_sets_them_in_bold_and_credits_those_left_out_too(table):
    markdown = re.sub(" +", " ", format_overall([table], "markdown", context=CONTEXT))
    assert r"| Gamma | **40.00** | – | – | | c\|1 | closed |" in markdown
    assert "| big and small | open |" in markdown
    latex = format_overall([table], "latex", context=CONTEXT)
    assert r"\textbf{40.00}" in latex and r"\textbf{30.00}" not in latex
    assert r"c\textbar{}1, closed" in latex


def test_the_csv_starts_like_a_rankings_and_has_a_column_for_each_test_set(table):
    text = format_overall([table], "csv", context=CONTEXT)
    plain_header = format_rankings([table.ranking], "csv", context=CONTEXT).split("\n")[0]
    assert text.startswith(f"{plain_header},") and plain_header.endswith("notes,after_results")
    a, b, c = csv.DictReader(io.StringIO(text))
    assert (a["full_name"], a["system_names"], a["left_out"]) == ("'=Alpha", "big | small", "False")
    assert (b["unbeaten_in"], b["after_results"]) == ("hi", "True")
    assert (c["left_out"], c["lacks"], c["score"], c["score_hi"]) == ("True", "hi", "", "")
    assert float(c["score_de"]) == pytest.approx(40)


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_an_entry_that_came_after_the_results_is_marked(table, format):
    assert "after the results" in format_rankings([table.ranking], format, context=CONTEXT)


def test_a_score_that_stands_in_is_in_parentheses():
    table = table_of({"de": (30, 20, 40), "hi": (10, 12)}, missing_counts_as_worst=True)
    text = format_overall([table], "text")
    assert f"({table.columns[1].worst_score:.2f})" in text and "in parentheses" in text


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv", "json"])
def test_a_table_in_which_nobody_is_ranked_still_has_the_scores(format):
    a, b = entries(noisy(31.5, 22.5))
    test_sets = {
        OverallColumn(one.id, one.id): ScoredTestSet(Mean(), [one], one.id) for one in (a, b)
    }
    text = format_overall([rank_overall(test_sets, signature="mean")], format)
    assert re.search(r"31\.(5|49)", text) and re.search(r"22\.(5|49)", text)


def test_thirty_test_sets_fit_a_terminal_in_panels():
    table = table_of({f"en-x{number}": (30, 20) for number in range(30)})
    text = format_overall([table], "text", columns=80)
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("30.00*") == 30 and "part 1 of" in text


def test_many_small_test_sets_give_one_warning_about_their_size():
    test_sets = {
        OverallColumn(str(size), ""): ScoredTestSet(
            Mean(), entries(noisy(1, 2, segments=size)), str(size)
        )
        for size in (50, 40, 60)
    }
    [warning] = rank_overall(test_sets, signature="mean").ranking.warnings
    assert warning.startswith("A test set has only 40 segments.")

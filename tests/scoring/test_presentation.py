"""The sentence, the bars and the context, which every table and figure of a ranking shows."""

import csv
import io
import json
from dataclasses import replace
from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pytest
from lxml import etree
from markdown_it import MarkdownIt

from scoring.inference import RankedSystem
from scoring.inference.ranking import rank_ranges
from scoring.plots import ranking_svg
from scoring.presentation.bars import Bars
from scoring.presentation.context import Context, Credit, Scope
from scoring.presentation.headline import headline
from scoring.tables.rankings import format_rankings
from tests.scoring.inference.boards import noisy, rank

SCOPE = Scope("Task, Set", "primary entries", "public part", "3")


def systems(count, wins):
    """Systems A, B, ..., where "AB" in `wins` says that A is significantly better than B."""
    beats = np.zeros((count, count), bool)
    for winner, loser in wins.split():
        beats[ascii_uppercase.index(winner), ascii_uppercase.index(loser)] = True
    return [
        RankedSystem(name, name, 0, (0, 0), 1, ranks)
        for name, ranks in zip(ascii_uppercase, rank_ranges(beats), strict=False)
    ]


@pytest.fixture(scope="module")
def chained():
    """A ties with B and B with C, but A beats C. D is far below."""
    ranking = rank(noisy(30.22, 30.11, 30, 20))
    assert ranking.tied == [["A", "B"], ["B", "C"]]
    return ranking


def svg_texts(svg, path="//*[local-name()='text']"):
    return [text.text for text in etree.fromstring(svg.encode()).xpath(path)]


@pytest.mark.parametrize(
    ("count", "wins", "sentence"),
    [
        (0, "", ""),
        (1, "", "A is the only system in this ranking."),
        (2, "", "A and B are tied for first."),
        (3, "AB AC", "A wins: it is significantly better than every other system."),
        (2, "BA", "B wins: it is significantly better than every other system."),
        (4, "AD", "A, B and C are tied for first."),
        (9, "", "All 9 systems are tied for first: no two differ significantly."),
        (9, "AI", "8 systems are tied for first: A, B, C, D and 4 more."),
        (
            3,
            "AB BC",
            "A is the only unbeaten system, but it is not significantly better than 1 other.",
        ),
        (
            4,
            "AB AD",
            "A and C are unbeaten and share the lead, although C stands below B, which is beaten.",
        ),
        (
            9,
            "AB",
            "A, C, D, E and 4 more are unbeaten and share the lead, although C stands below B, "
            "which is beaten.",
        ),
        (3, "AB BC CA", "No system is unbeaten: each is significantly worse than some other."),
    ],
)
def test_the_headline_says_no_more_than_the_tests_do(count, wins, sentence):
    assert headline(systems(count, wins)) == sentence


def test_bars_that_share_a_row_never_share_a_lane_or_a_letter():
    ranking = rank(noisy(*np.linspace(0, 3, 100)), resamples=199)
    bars = Bars.of(ranking)
    assert len(bars.all) > 26 and len({bar.letter for bar in bars.all}) == len(bars.all)
    for one, other in combinations(bars.all, 2):
        assert one.lane != other.lane or one.last_row < other.first_row
    for system, own in zip(ranking.systems, bars.by_row, strict=True):
        assert len(own) == sum(system.id in run for run in ranking.tied)


def test_the_terminal_stars_the_unbeaten_and_brackets_each_run(chained):
    lines = format_rankings([chained], "text", columns=45).splitlines()
    start = lines[4].index("Tied")
    assert [line[start:] for line in lines[6:9]] == ["* ┐", "* ┘┐", "   ┘"]


def test_documents_set_the_unbeaten_in_bold_and_give_each_run_a_letter(chained):
    markdown = format_rankings([chained], "markdown")
    cells = [line.split("|")[1:-1] for line in markdown.splitlines() if line.startswith("|")][2:]
    assert [(row[1].strip(), row[-2].strip()) for row in cells] == [
        ("**A**", "a"),
        ("**B**", "a b"),
        ("C", "b"),
        ("D", ""),
    ]
    latex = format_rankings([chained], "latex")
    assert r"\textbf{B}" in latex and r"\textbf{C}" not in latex
    rows = csv.DictReader(io.StringIO(format_rankings([chained], "csv")))
    marks = [(row["unbeaten"], row["tied"]) for row in rows]
    assert marks == [("True", "a"), ("True", "a b"), ("False", "b"), ("False", "")]


def test_the_figure_draws_each_run_from_its_first_row_to_its_last(chained):
    svg = ranking_svg(chained)
    tree = etree.fromstring(svg.encode())
    middles = [float(y) for y in tree.xpath("//@cy")]
    spans = [path.split()[1].split("V") for path in tree.xpath("//*[@class='plot-tie']/@d")]
    covered = [[float(top) < y < float(bottom) for y in middles] for top, bottom in spans]
    assert covered == [[True, True, False, False], [False, True, True, False]]
    bold = svg_texts(svg, "//*[@font-weight='bold']/*")
    assert bold == ["A and B are tied for first.", "A", "30.22", "B", "30.11"]


def test_scores_from_0_to_1_have_four_decimals_everywhere():
    ranking = rank(noisy(0.8299, 0.8274))
    assert {"0.8299", "0.8274"} <= set(svg_texts(ranking_svg(ranking)))
    for format in ("text", "markdown", "latex"):
        assert "0.8274" in format_rankings([ranking], format)


def test_every_format_states_the_context(chained):
    credits = {"A": Credit("A (Lab)", "Lab", "open", contrastive=True, team_entries=7)}
    context = Context(SCOPE, credits, ["A note."])
    written = [format_rankings([chained], one, context=context) for one in ("markdown", "latex")]
    for text in (*written, " ".join(svg_texts(ranking_svg(chained, context)))):
        for said in ("A (Lab) and B are tied", "open", "contrastive", " 7", "A note."):
            assert said in text
        assert "Task, Set: primary entries, on the public part, version 3." in text
    assert json.loads(format_rankings([chained], "json", context=context))["scope"] == vars(SCOPE)


@pytest.mark.parametrize("pairs", [False, True])
def test_a_csv_gains_its_context_only_at_the_end(chained, pairs):
    plain = format_rankings([chained], "csv", pairs=pairs).splitlines()
    gained = format_rankings([chained], "csv", pairs=pairs, context=Context(SCOPE)).splitlines()
    assert all(long.startswith(f"{short},") for short, long in zip(plain, gained, strict=True))
    assert ",primary entries,public part,3" in gained[1]


@pytest.mark.parametrize(
    "name", ["- x", "1. x", "2) x", "+ x", "# x", "    x", "> x", "*x*", "x\\"]
)
def test_a_name_that_opens_a_paragraph_or_is_bold_stays_text_in_markdown(chained, name):
    renamed = replace(
        chained, systems=[replace(chained.systems[0], name=name), *chained.systems[1:]]
    )
    rendered = MarkdownIt().enable("table").render(format_rankings([renamed], "markdown"))
    page = etree.HTML(rendered)
    assert f"{name.strip()} and B are tied for first." in page.xpath("//body/p/text()")
    assert page.xpath("//td/strong/text()")[0] == name.strip()


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_a_system_without_a_rival_has_no_mark_and_no_key(format):
    text = format_rankings([rank(noisy(30))], format)
    assert "A is the only system" in text
    assert not any(mark in text for mark in ("**A**", "textbf", "A * marks", "in bold"))

"""A table in LaTeX fits an article's page, however long its names and however many its rows."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from scoring.inference import Method, ScoredTestSet
from scoring.inference.overall import OverallColumn, rank_overall
from scoring.presentation.context import Context, Credit, Scope
from scoring.tables.overall import format_overall
from scoring.tables.rankings import format_rankings
from tests.scoring.inference.boards import Mean, entries, noisy, rank

SCOPE = Scope("A shared task, English to German", "all entries", "whole test set", "1")


def board(count, name):
    outputs = noisy(*np.linspace(30, 32, count)).values()
    return rank({name.format(number): one for number, one in enumerate(outputs)}, resamples=499)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("count", "name", "has_teams", "pairs"),
    [
        (26, "Unbabel-Tower{}B", False, False),
        (100, "System {}", False, False),
        (30, "Tower-Instruct-{}B_mbr_finetuned_v2.contrastive", True, False),
        (12, "primary {}", True, True),
    ],
)
def test_nothing_runs_off_the_page(tmp_path, count, name, has_teams, pairs):
    ranking = board(count, name)
    credits = {
        one.id: Credit(
            f"{one.name} (University of Somewhere)", "U", "constrained", True, team_entries=12
        )
        for one in ranking.systems
    }
    context = Context(SCOPE, credits if has_teams else {})
    tables = format_rankings([ranking], "latex", pairs=pairs, context=context)
    assert tables.count(r" \\") - tables.count(r"\toprule") == count + pairs * len(ranking.pairs)
    assert_fits_the_page(tmp_path, tables)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("slug", "test_sets", "count"),
    [("en-d{}", 5, 8), ("spa_Latn-quy_Latn-test-{}", 30, 30), ("e{}", 30, 3)],
)
def test_an_overall_table_is_cut_into_panels_that_fit(tmp_path, slug, test_sets, count):
    names = [f"R&D_{number} University of Somewhere" for number in range(count)]
    outputs = dict(
        zip(names, noisy(*np.linspace(30, 31, count), segments=40).values(), strict=True)
    )
    columns = {
        OverallColumn(slug.format(number), ""): ScoredTestSet(
            Mean(), entries(outputs)[number == 1 :], str(number)
        )
        for number in range(test_sets)
    }
    signature = " + ".join(f"mqm|outside|better:lower|data:{n:012}" for n in range(test_sets))
    table = rank_overall(columns, signature=signature, method=Method(resamples=99))
    credit = Credit("", "U", "constrained", team_entries=120, system_names=["Tower-70B_v2", "b"])
    context = Context(SCOPE, {name: replace(credit, full_name=name) for name in names})
    tables = format_overall([table], "latex", context=context)
    assert tables.count("30.00") == test_sets - 1  # These are the scores of the one left out.
    assert_fits_the_page(tmp_path, tables)


def assert_fits_the_page(tmp_path, tables):
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{tables}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout
    assert "Float too large" not in result.stdout and "Overfull" not in result.stdout


def test_a_script_that_pdflatex_lacks_is_named_in_a_comment():
    assert "XeLaTeX" in format_rankings([board(2, "清华 {}")], "latex")
    assert "XeLaTeX" not in format_rankings([board(2, "Köln “{}”")], "latex")

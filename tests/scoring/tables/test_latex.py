"""A table in LaTeX fits an article's page, however long its names and however many its rows."""

import shutil
import subprocess

import numpy as np
import pytest

from scoring.presentation.context import Context, Credit, Scope
from scoring.tables.rankings import format_rankings
from tests.scoring.inference.boards import noisy, rank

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
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{tables}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout
    assert "Float too large" not in result.stdout and "Overfull" not in result.stdout


def test_a_script_that_pdflatex_lacks_is_named_in_a_comment():
    assert "XeLaTeX" in format_rankings([board(2, "清华 {}")], "latex")
    assert "XeLaTeX" not in format_rankings([board(2, "Köln “{}”")], "latex")

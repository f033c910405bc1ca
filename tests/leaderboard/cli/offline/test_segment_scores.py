import csv

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write

RANK = ["rank", "--segment-scores", "comet.tsv"]
ROWS = [
    f"{system}\t{n}\t{base + n * step % 7 / 10}\n"
    for system, base, step in (("low", 1, 2), ("high", 2, 3))
    for n in range(1, 61)
]
EASY = [f"low\t{n}\t9\n" for n in range(61, 81)]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("comet.tsv", "".join(ROWS))


@pytest.mark.parametrize(
    ("options", "metric", "names"),
    [([], "comet", ["high", "low"]), (["--lower-is-better", "--name", "X"], "X", ["low", "high"])],
)
def test_outside_scores_are_ranked_in_their_direction(options, metric, names):
    [ranking] = run_json(*RANK, *options)["rankings"]
    assert ranking["metric"] == metric
    assert [(s["group"], s["name"]) for s in ranking["systems"]] == list(enumerate(names, 1))


def test_neither_the_order_of_the_rows_nor_an_equal_second_rating_leaves_a_trace():
    rows = ROWS + EASY
    first, second = (
        run_json("rank", "--segment-scores", "-", stdin="".join(given))
        for given in (rows, rows[::-1] + rows[:9])
    )
    assert first == second


def test_documents_are_resampled_where_they_are_given():
    write("docs.tsv", "".join(f"news\t{n // 2}\n" for n in range(60)))
    [ranking] = run_json(*RANK, "--docs", "docs.tsv")["rankings"]
    assert (ranking["method"]["unit"], ranking["method"]["units"]) == ("document", 30)
    write("comet.tsv", "".join(ROWS + EASY))
    assert "line 121: there is no segment “61”" in refusal(*RANK, "--docs", "docs.tsv")


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ("news\ta\nb\n" * 30, "docs.tsv, line 2: 1 cell, where the table has 2 columns"),
        ("news\ta\tb\n" * 60, "docs.tsv: the document ids could be in column 1"),
        ("\n\n", "docs.tsv, line 1: there is no document id"),
    ],
    ids=["mixed tabs", "three columns", "blank"],
)
def test_a_documents_file_is_held_to_the_rules_of_the_other_commands(documents, expected):
    write("docs.tsv", documents)
    assert expected in refusal(*RANK, "--docs", "docs.tsv")


def test_each_format_says_where_a_pair_disagrees_with_the_means_and_on_how_many_segments():
    write("comet.tsv", "".join(ROWS + EASY))
    for format in "text", "markdown", "latex":
        assert "against the means, on 60" in run(*RANK, "--pairs", "--format", format).stdout
    [row] = csv.DictReader(run(*RANK, "--pairs", "--format", "csv").stdout.splitlines())
    assert (row["a"], row["segments"], row["disagrees"].lower()) == ("low", "60", "true")
    assert float(row["delta"]) < 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*RANK, "-m", "bleu"], "takes no SYSTEM, -r or -m"),
        ([*RANK, "comet.tsv"], "takes no SYSTEM"),
        (["rank", "--lower-is-better", "-r", "comet.tsv", "comet.tsv"], "go with --segment-scores"),
        (["rank", "--segment-scores", "none.tsv"], "none.tsv: No such file"),
    ],
)
def test_a_refusal_names_the_cause(arguments, cause):
    assert cause in refusal(*arguments)

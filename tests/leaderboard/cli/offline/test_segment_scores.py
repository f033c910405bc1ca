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
        ([*RANK, "-m", "bleu"], "no metric “bleu”. They have comet. To compute it, give -r"),
        ([*RANK, "-r", "comet.tsv", "-m", "comet", "comet.tsv"], "SYSTEM and -r have no use"),
        ([*RANK, "--lower-is-better-for", "x"], "no metric “x”"),
        ([*RANK, "--average", "domains"], "Add a column called domain"),
        ([*RANK, "comet.tsv"], "takes no SYSTEM"),
        (["rank", "--lower-is-better", "-r", "comet.tsv", "comet.tsv"], "go with --segment-scores"),
        (["rank", "--segment-scores", "none.tsv"], "none.tsv: No such file"),
    ],
)
def test_a_refusal_names_the_cause(arguments, cause):
    assert cause in refusal(*arguments)


def summary(*arguments):
    """The metric and the best system of each ranking."""
    rankings = run_json(*arguments)["rankings"]
    return [(ranking["metric"], ranking["systems"][0]["name"]) for ranking in rankings]


def write_wide():
    rows = (row.replace("\n", f"\t{row.split()[2]}\n") for row in ROWS)
    write("wide.tsv", "system\tsegment\tLLM judge\tMetricX\n" + "".join(rows))
    return ["rank", "--segment-scores", "wide.tsv"]


def test_a_table_of_one_metric_is_called_after_its_file_unless_the_metric_is_picked():
    write("comet.tsv", "system\tsegment\tCOMET-22\n" + "".join(ROWS))
    assert summary(*RANK) == [("comet", "high")]
    assert summary(*RANK, "-m", "comet-22") == [("COMET-22", "high")]


def test_each_metric_is_ranked_and_m_picks_among_them():
    wide = write_wide()
    assert summary(*wide) == [("LLM judge", "high"), ("MetricX", "high")]
    picked = summary(*wide, "--segment-scores", "comet.tsv", "-m", "COMET,llm judge")
    assert picked == [("comet", "high"), ("LLM judge", "high")]
    assert summary(*wide, "-m", "metricx", "--name", "X") == [("X", "high")]
    assert "--name is for one metric" in refusal(*wide, "--name", "X")


def test_each_metric_has_its_own_direction():
    wide = write_wide()
    assert "add --lower-is-better-for MetricX" in run(*wide).stderr
    named = [*wide, "--lower-is-better-for", "metricx"]
    assert summary(*named) == [("LLM judge", "high"), ("MetricX", "low")]
    assert "counts errors" not in run(*named).stderr
    write("printed.txt", "a.txt\tSegment 0\tscore: 1\nb.txt\tSegment 0\tscore: 0\n")
    both = summary(*RANK, "--segment-scores", "printed.txt", "--lower-is-better")
    assert both == [("comet", "low"), ("COMET", "a")]


def test_one_of_several_language_pairs_must_be_chosen():
    write("all/comet.en-de.tsv", "".join(ROWS))
    write("all/comet.en-zh_CN.tsv", "".join(ROWS).replace("high", "best"))
    folder = ["rank", "--segment-scores", "all"]
    assert "en-de and en-zh_CN. Choose one with --lang-pair" in refusal(*folder)
    assert summary(*folder, "--lang-pair", "eng-zho") == [("comet", "best")]
    assert "no de-en. They have en-de and en-zh_CN" in refusal(*folder, "--lang-pair", "de-en")


def test_a_language_pair_that_picks_nothing_gets_a_warning():
    assert "--lang-pair changes nothing" in run(*RANK, "--lang-pair", "en-de").stderr


def test_first_segment_settles_a_numbering_that_the_documents_leave_open():
    write("docs.tsv", "x\nx\nx\ny\ny\ny\n")
    write("comet.tsv", "system,doc,seg,score\nA,x,1,1\nA,y,4,2\nB,x,1,3\nB,y,4,4\n")
    assert "Choose with --first-segment" in refusal(*RANK, "--docs", "docs.tsv")
    assert "from 0, which fits" in run(*RANK, "--docs", "docs.tsv", "--first-segment", 0).stderr


def test_autorank_combines_computed_metrics_and_those_of_files():
    write("ref.txt", "a b c d\n" * 60)
    for name, text in {"high": "a b c x", "low": "a b c d", "other": "x y z w"}.items():
        write(f"{name}.txt", f"{text}\n" * 60)
    write("comet.tsv", "".join(ROWS).replace("low", "low.txt"))
    texts = ["-r", "ref.txt", "high.txt", "low.txt", "other.txt"]
    mixed = [*RANK, *texts, "-m", "chrF,comet,bleu", "--autorank"]
    expected = [("autorank", "low"), ("chrf", "low"), ("comet", "high"), ("bleu", "low")]
    assert summary(*mixed) == expected
    assert "comet has no scores under the names other" in run(*mixed).stderr
    assert [name for name, _best in summary(*RANK, *texts)] == ["comet", "bleu", "chrf"]
    assert summary("rank", *texts, "--autorank")[:2] == [("autorank", "low"), ("bleu", "low")]

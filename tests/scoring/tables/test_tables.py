import csv
import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from scoring.errors import InputError
from scoring.tables import FORMATS
from scoring.tables.rankings import format_rankings
from scoring.tables.scores import ReportedMetric, ScoreReport, SystemScores, format_scores
from scoring.tables.text import for_csv, for_latex, printable, width
from tests.scoring.inference.boards import Loss, noisy, rank

HOSTILE = [
    "R&D_100%",
    "a|b",
    "a\\|b",
    "<script>alert(1)</script>",
    "[x](http://example.com) ![y](z)",
    "**bold** `code` ~~gone~~ &amp;",
    "\\input{secrets} $x^2$ #1",
    '=HYPERLINK("x"),"y"',
    "two\nlines\r\x1b[2J\u202e",
    "stray\udcff",
    "系统 é",
]


def ranking(*names, **settings):
    """The first two tie, and the third is below."""
    systems = dict(zip(names or "ABC", noisy(30.01, 30, 20).values(), strict=False))
    return rank(systems, **settings)


def scores(name="A"):
    return ScoreReport(
        metrics={
            "bleu": ReportedMetric("BLEU", True, "bleu|tok:13a"),
            "ter": ReportedMetric("TER", False, "ter|case:lc"),
        },
        systems=[SystemScores(name, {"bleu": 33.14159, "ter": 50.0}, {}, {})],
    )


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def markdown_cells(text):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    cells = [tokens[i + 1].children for i, token in enumerate(tokens) if token.type == "td_open"]
    assert all(child.type == "text" for cell in cells for child in cell)
    return ["".join(child.content for child in cell) for cell in cells]


def test_text_has_a_line_between_groups_and_each_interval():
    result = ranking()
    lines = format_rankings([result], "text").splitlines()
    low, high = result.systems[0].ci
    assert lines[0] == "Ranking by Mean (higher is better)"
    assert lines[2] == "A and B are tied for first."
    assert lines[6].split()[:6] == ["1–2", "A", "30.01", f"{low:.2f}", "–", f"{high:.2f}"]
    assert set(lines[8]) == {"─"}
    assert lines[9].split()[:3] == ["3", "C", "20.00"]
    assert lines[11] == "mean|v:1"
    assert lines[6].index("●") > lines[9].index("●")


def test_the_title_says_when_lower_is_better():
    assert "(lower is better)" in format_rankings([ranking(metric=Loss())], "text")


@pytest.mark.parametrize("columns", [45, 60, 80, 200])
def test_text_fits_the_terminal(columns):
    lines = format_rankings([ranking()], "text", columns=columns).splitlines()
    assert max(map(width, lines)) <= columns


def test_wide_characters_and_accents_keep_the_columns_straight():
    lines = format_rankings([ranking("系统", "e\u0301", "abc")], "text").splitlines()
    assert [lines[row].index(".") for row in (6, 7, 9)] == [14, 17, 16]


def test_csv_holds_unrounded_numbers_and_the_settings():
    result = ranking()
    first = read_csv(format_rankings([result], "csv"))[0]
    assert [float(first["ci_low"]), float(first["ci_high"])] == list(result.systems[0].ci)
    assert (first["rank_worst"], first["signature"], first["seed"]) == ("2", "mean|v:1", "12345")
    pairs = read_csv(format_rankings([result], "csv", pairs=True))
    assert [float(row["p"]) for row in pairs] == [pair.p for pair in result.pairs]


def test_json_is_the_ranking_itself():
    result = ranking(*HOSTILE[-3:])
    assert json.loads(format_rankings([result], "json").encode()) == {
        "rankings": [result.as_dict()]
    }


def test_latex_has_a_rule_between_groups():
    text = format_rankings([ranking()], "latex")
    marks = re.findall(r"\\(\w+rule)|[ {]([ABC])}? +&", text)
    assert " ".join(map("".join, marks)) == "toprule midrule A B midrule C bottomrule"


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_an_exported_table_carries_its_warnings(format):
    assert "no difference can be significant" in format_rankings([ranking(resamples=9)], format)


def test_a_p_value_is_never_rounded_to_zero():
    result = ranking()
    result = replace(result, pairs=list(result.pairs))
    result.pairs[1] = replace(result.pairs[1], p=1 / 100_001)
    assert " 0.00001 " in format_rankings([result], "text", pairs=True)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("systems", [{}, {"A": [0.0]}])
def test_an_empty_or_tiny_board_is_written_with_its_signature_column(format, systems):
    text = format_rankings([rank(systems)], format, pairs=True)
    assert ("signature" if format == "csv" else "v:1") in text


def test_scores_stand_side_by_side_above_their_signatures():
    assert format_scores(scores(), "text") == (
        "System   BLEU    TER\n"
        "━━━━━━━━━━━━━━━━━━━━\n"
        "A       33.14  50.00\n"
        "\nbleu|tok:13a\nter|case:lc\n"
        "\nFor TER, lower is better.\n"
    )
    assert format_scores(scores(), "csv") == (
        "system,bleu,ter,bleu_signature,ter_signature\nA,33.14159,50.0,bleu|tok:13a,ter|case:lc\n"
    )


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="'html'"):
        format_scores(scores(), "html")


@pytest.mark.parametrize("name", HOSTILE)
@pytest.mark.parametrize("format", FORMATS)
def test_no_name_adds_a_line_or_a_control_character(name, format):
    for write in (
        lambda name: format_scores(scores(name), format),
        lambda name: format_rankings([ranking(name, "B")], format, pairs=True),
    ):
        text = write(name).encode().decode()
        assert len(text.splitlines()) == len(write("A").splitlines())
        assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_is_plain_text_in_rendered_markdown(name):
    assert markdown_cells(format_scores(scores(name), "markdown"))[0] == printable(name)


@given(st.text("\\|`*_[]()<>&!#~:/;a\n", min_size=1))
def test_any_punctuation_is_plain_text_in_rendered_markdown(name):
    cells = markdown_cells(format_scores(scores(name), "markdown"))
    assert cells == [printable(name), "33.14", "50.00"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("a;=1", "a;'=1"),
        ("\t=1", "\\t=1"),
        ("GPT-4", "GPT-4"),
    ],
)
def test_a_spreadsheet_gets_no_formula(name, cell):
    assert for_csv(name) == read_csv(format_scores(scores(name), "csv"))[0]["system"] == cell


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("R&D_100%", r"R\&D\_100\%"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("$a^b~#", r"\$a\textasciicircum{}b\textasciitilde{}\#"),
        ("[1]*", "{[}1{]}{*}"),
        ("a--b", "a-{}-b"),
    ],
)
def test_latex_gets_no_command(name, escaped):
    assert for_latex(name) == escaped
    assert escaped in format_rankings([ranking(name)], "latex")

import json

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, write


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.txt", "a b\nx y\n")
    write("b.txt", "a b c d\nx\n")
    write("c.txt", "c d\ny\n")


def test_the_chosen_line_is_printed_for_each_segment():
    assert run("mbr", "a.txt", "b.txt", "c.txt").stdout == "a b c d\nx y\n"
    assert run("mbr", "-", "b.txt", "c.txt", stdin="a b\nx y\n").stdout == "a b c d\nx y\n"


def test_a_file_that_is_named_again_counts_again():
    assert run("mbr", "a.txt", "b.txt", *["c.txt"] * 4).stdout == "c d\ny\n"


def test_the_similarity_can_be_chosen():
    text = "x\nwalked\nwalking\n"
    assert run("mbr", "--candidates", 3, "-", stdin=text).stdout == "x\n"
    assert run("mbr", "--candidates", 3, "-m", "chrf", "-", stdin=text).stdout == "walking\n"


@pytest.mark.parametrize(
    ("texts", "chosen"),
    [
        (["a\n\n", "a\n\n"], "a\n\n"),
        (["a\n\n\n", "a\nb\n", "a\nb\n"], "a\nb\n"),
        (["a\n\n", "a\n"], "a\n"),
        (["a\n", "a\n\n"], "a\n"),
    ],
)
def test_a_blank_last_line_is_a_segment_if_every_file_has_that_line(texts, chosen):
    for at, text in enumerate(texts):
        write(f"{at}.txt", text)
    assert run("mbr", *(f"{at}.txt" for at in range(len(texts)))).stdout == chosen


@pytest.mark.parametrize(
    "rest", ["", " ||| -1.5", " ||| F0= -3 ||| -1", " ||| 0-0 ||| F0= 1 ||| 1"]
)
@pytest.mark.parametrize("first", [0, 1])
def test_an_n_best_list_may_have_any_fields_after_the_text(first, rest):
    rows = [(1, "x ||| y"), (0, "a b"), (0, "a b c d"), (0, "c d"), (2, "")]
    text = "".join(f"{first + at} ||| {candidate}{rest}\n" for at, candidate in rows)
    assert run("mbr", "-", stdin=text).stdout == "a b c d\nx ||| y\n\n"


def test_candidates_with_line_breaks_come_out_as_json_lines():
    write("a.jsonl", json.dumps({"text": "One.\nTwo."}) + "\n")
    result = run("mbr", "a.jsonl", "a.jsonl")
    assert "One.\nTwo." in json.loads(result.stdout).values() and "JSON Lines" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["a.txt"], None, "a.txt, line 1: an n-best list"),
        (["-"], "0 ||| a\n2 ||| b\n", "no candidate for segment 1"),
        (["--candidates", 2, "-"], "a\nb\nc\n", "3 lines, which is not a multiple of 2"),
        (["--candidates", 2, "a.txt", "b.txt"], None, "describes one file"),
        (["a.txt", "-"], "one\n", "a.txt stands for the test set"),
        (["-", "-"], "one\n", "only once"),
    ],
)
def test_a_refusal_names_the_cause(arguments, stdin, cause):
    assert cause in refusal("mbr", *arguments, stdin=stdin)

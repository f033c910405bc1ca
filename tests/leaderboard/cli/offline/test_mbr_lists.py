"""N-best lists that were joined, and several lists at once."""

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, write

FIRST = ["The cat sleeps on the mat", "Prices rose again in June"]
SECOND = ["The cat sleeps on a rug", "Prices went up again in June"]
OTHER = ["Nobody knows his name", "We walked by the river"]


def listed(*systems, start=0):
    return "".join(
        f"{number} ||| {text} ||| F0= -1 ||| -1\n"
        for number, texts in enumerate(zip(*systems, strict=True), start)
        for text in texts
    )


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.nbest", listed(FIRST))
    write("a.txt", "\n".join(FIRST))


@pytest.mark.parametrize("start", [0, 1])
def test_joined_shards_are_refused_where_their_numbers_start_again(start):
    shards = listed(FIRST, SECOND, start=start) + listed(OTHER, start=start)
    cause = f"line 5: the segments' numbers start again at {start}"
    assert cause in refusal("mbr", "-", stdin=shards)


def test_a_shard_is_found_after_many_lists_of_the_same_segments():
    assert "line 11: " in refusal("mbr", "-", stdin=listed(FIRST) * 5 + listed(OTHER))


def test_joined_lists_of_the_same_segments_are_pooled():
    assert run("mbr", "-", stdin=listed(FIRST) + listed(SECOND) * 2).stdout.splitlines() == SECOND


@pytest.mark.parametrize("start", [0, 1])
def test_several_lists_are_pooled_by_segment(start):
    result = run("mbr", "a.nbest", "-", stdin=listed(SECOND, SECOND, start=start))
    assert result.stdout.splitlines() == SECOND and not result.stderr


def test_lists_that_seem_to_be_shards_get_a_warning():
    assert "different segments" in run("mbr", "a.nbest", "-", stdin=listed(OTHER)).stderr


def test_files_that_are_not_plain_text_are_named():
    write("log.txt", "D-0\t-0.1\ta\nD-1\t-0.2\tb\n")
    assert "fairseq" in run("mbr", "a.txt", "log.txt").stderr
    assert "fairseq" in refusal("mbr", "log.txt")


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["a.txt", "a.nbest"], None, "a.nbest is an n-best list, but a.txt is not"),
        (["a.nbest", "-"], "0 ||| a\n", "has 1 segment, but a.nbest has 2"),
        (["--candidates", 2, "a.nbest"], None, "Leave out --candidates"),
    ],
)
def test_a_refusal_names_the_cause(arguments, stdin, cause):
    assert cause in refusal("mbr", *arguments, stdin=stdin)

"""The flags that set a metric's options, and the warnings that one is missing."""

import pytest

from scoring.metrics import ter
from tests.leaderboard.cli.offline.running import run, run_json, write

FILES = ["-r", "ref.txt", "out.txt"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ref.txt", "The ferry left. Mary stayed at home.\n")
    write("out.txt", "Mary stayed at home. The ferry left.\n")


@pytest.mark.parametrize(
    ("flag", "metric", "field"),
    [
        ("--ter-case-sensitive", "ter", "case:mixed"),
        ("--ter-normalized", "ter", "norm:yes"),
        ("--ter-no-punct", "ter", "punct:no"),
        ("--ter-asian-support", "ter", "asian:yes"),
        ("--wer-lowercase", "wer", "case:lc"),
        ("--wer-no-punct", "cer", "punct:no"),
        ("--split-sentences", "rougeLsum", "lang:en"),
    ],
)
def test_a_flag_shows_in_the_signature(flag, metric, field):
    assert field not in run_json("score", "-m", metric, *FILES)["signatures"][metric]
    assert field in run_json("score", "-m", metric, flag, *FILES)["signatures"][metric]


def test_lsum_asks_for_its_flag_and_then_scores_by_sentence():
    assert "Give --split-sentences." in run("score", "-m", "rougeLsum", *FILES).stderr
    assert "Give --split-sentences." in run("mbr", "-m", "rougeLsum", *FILES[1:]).stderr
    split = run("score", "-m", "rougeLsum", "--split-sentences", *FILES)
    assert "100.00" in split.stdout and split.stderr == ""


def test_bleus_flag_for_case_points_to_that_of_wer():
    assert "give --wer-lowercase" in run("score", "-m", "wer", "--lowercase", *FILES).stderr
    assert run("score", "-m", "wer,bleu", "--lowercase", *FILES).stderr == ""


def test_mbr_takes_the_candidate_with_the_lowest_error_rate():
    write("pool.txt", "x y z\na b c\nA B D\na b e\n")
    assert run("mbr", "--candidates", 4, "-m", "wer", "pool.txt").stdout == "a b c\n"


@pytest.mark.parametrize("command", [["score", *FILES], ["mbr", "--candidates", 2, "pool.txt"]])
def test_a_slow_run_of_ter_warns_as_the_command_does(kernels, monkeypatch, command):
    write("pool.txt", "a b c\na b d\n")
    monkeypatch.setattr(ter, "_WORDS_OF_A_SLOW_RUN", 1)
    ter._say_how_to_compile.cache_clear()
    said = run(*command, "-m", "ter").stderr
    assert said.startswith("Warning: TER is running without") == (kernels == "plain")
    assert said.count("\n") == (kernels == "plain")

from functools import cache

import pytest

from scoring import pretrained
from scoring.metrics import extras
from tests.leaderboard.cli.offline.running import refusal, run, write
from tests.scoring.decoding.oracles import PREFIX, T5
from tests.scoring.neural import require_neural

DECODE = ["decode", "--model", T5, "--prefix", PREFIX, "source.txt"]
load_once = cache(pretrained.load)


@pytest.fixture(autouse=True)
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("source.txt", "Thank you.\n\nThe house is small.\n")


@pytest.fixture
def decode(monkeypatch):
    require_neural()
    monkeypatch.setattr(pretrained, "load", load_once)

    def decode(*options):
        result = run(*DECODE, "--max-length", 10, *options)
        assert result.exit_code == 0, result.stderr
        return result

    return decode


@pytest.mark.parametrize(
    "options", [[], ["--strategy", "beam"], ["--strategy", "sample", "--top-k", 1]]
)
def test_there_is_a_line_for_each_source_line_in_its_place(decode, options):
    result = decode(*options)
    assert (result.stdout, result.stderr) == ("Vielen Dank.\n\nDas Haus ist klein.\n", "")


def test_mbr_chooses_as_the_mbr_command_does_from_the_same_samples_in_any_batches(decode):
    shared = ["--seed", 0, "--temperature", 1.3]
    samples = decode("--strategy", "sample", "--n-best", 5, "--batch-size", 1, *shared).stdout
    chosen = decode("--strategy", "mbr", "--samples", 5, "-m", "chrf", *shared).stdout
    assert len(set(samples.splitlines())) > 6
    assert chosen == run("mbr", "-m", "chrf", "-", stdin=samples).stdout


def test_an_n_best_list_has_the_best_first_with_scores(decode):
    listed = decode("--strategy", "beam", "--n-best", 2).stdout
    rows = [line.split(" ||| ") for line in listed.splitlines()]
    assert [row[0] for row in rows] == ["0", "0", "1", "2", "2"]
    assert rows[3][1] == "Das Haus ist klein." and 0 > float(rows[3][3]) > float(rows[4][3])


def test_outputs_that_the_limit_cut_short_are_reported(decode):
    assert "cut 1 of the outputs short, first that of segment 3" in decode("--max-length", 5).stderr


def test_a_source_past_the_models_last_position_is_refused(decode, monkeypatch):
    _, transformers = require_neural()
    monkeypatch.setattr(transformers.T5Config, "max_position_embeddings", 10, raising=False)
    assert "source.txt, segment 3: 11 tokens, where the model takes 10" in refusal(*DECODE)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--width", 2], "--width has no effect with --strategy greedy"),
        (["--strategy", "beam", "--top-p", 0.9], "--top-p has no effect"),
        (["--strategy", "beam", "--n-best", 5], "at most --width"),
        (["--strategy", "sample", "--temperature", 0], "temperature must be above 0"),
        (["--strategy", "mbr", "-m", "blue"], "Unknown metric"),
        ([], 'pip install ".[neural]"'),
    ],
)
def test_refusals_need_no_model(monkeypatch, options, cause):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert cause in refusal(*DECODE, *options)

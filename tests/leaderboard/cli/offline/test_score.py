import csv
import os
import subprocess
import sys

import pytest
from sacrebleu import BLEU

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write

REFERENCE = "John thinks he loves Mary\nThe ferry leaves at noon.\n"
OUTPUT = "John knows he loves Mary\nthe ferry leaves at dawn.\n"
SCORE = ["score", "-r", "ref.txt"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ref.txt", REFERENCE)
    write("perfect.txt", REFERENCE)
    write("model-3.5.txt", OUTPUT)


def test_systems_keep_their_order_and_metrics_their_spelling():
    result = run_json(*SCORE, "-m", "ROUGEL,Bleu", "-m", "bleu", "perfect.txt", "model-3.5.txt")
    assert [system["name"] for system in result["systems"]] == ["perfect", "model-3.5"]
    assert result["systems"][0]["scores"] == {"rougeL": 100, "bleu": 100}
    assert list(result["signatures"]) == ["rougeL", "bleu"]


def test_folders_tell_apart_files_of_one_name():
    write("a/out.txt", OUTPUT)
    write("b/out.txt", OUTPUT)
    systems = run_json(*SCORE, "a/out.txt", "b/out.txt")["systems"]
    assert [system["name"] for system in systems] == ["a/out", "b/out"]


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ([], {}),
        (["--lowercase"], {"lowercase": True}),
        (["--tokenize", "none"], {"tokenize": "none"}),
        (["--lang", "ja"], {"tokenize": "char"}),
        (["--smooth", "none"], {"smooth_method": "none"}),
        (["--smooth", "add-k", "--smooth-value", 2], {"smooth_method": "add-k", "smooth_value": 2}),
    ],
)
def test_flags_give_sacrebleus_score_and_signature(flags, settings):
    oracle = BLEU(**settings)
    expected = oracle.corpus_score(OUTPUT.splitlines(), [REFERENCE.splitlines()])
    result = run_json(*SCORE, *flags, "model-3.5.txt")
    assert result["systems"][0]["scores"]["bleu"] == pytest.approx(expected.score, abs=1e-9)
    assert result["signatures"]["bleu"] == f"bleu|{oracle.get_signature()}"


@pytest.mark.parametrize("dash", [[], ["-"]])
def test_an_output_can_come_on_standard_input(dash):
    [piped] = run_json(*SCORE, *dash, stdin=OUTPUT)["systems"]
    assert piped == {**run_json(*SCORE, "model-3.5.txt")["systems"][0], "name": "stdin"}


def test_segment_scores_come_with_their_own_signature():
    result = run(*SCORE, "-m", "bleu", "--by-segment", "--format", "csv", "model-3.5.txt")
    first, second = csv.DictReader(result.stdout.splitlines())
    assert (first["segment"], second["segment"]) == ("1", "2")
    assert float(first["bleu"]) == pytest.approx(42.7287, abs=1e-4)
    assert "|eff:yes|" in first["bleu_signature"]


@pytest.mark.parametrize("format", ["text", "csv", "markdown", "latex"])
def test_every_format_has_the_score_and_its_signature(format):
    text = run(*SCORE, "--format", format, "perfect.txt").stdout
    assert "100.0" in text and "tok:13a" in text


def test_a_warning_names_the_system_and_stays_out_of_the_result():
    write("gap.txt", "John knows\n\n")
    result = run(*SCORE, "gap.txt")
    assert result.stderr.startswith("Warning: gap: ") and "line 2" in result.stderr.lower()
    assert result.stdout.startswith("System")


def test_chinese_without_a_language_gets_a_warning():
    write("ref.txt", "小船下午离开港口。\n")
    assert "Give --lang" in run(*SCORE, "ref.txt").stderr
    for flags in (["--lang", "zh"], ["--tokenize", "13a"], ["-m", "chrf"]):
        assert run(*SCORE, *flags, "ref.txt").stderr == ""


def test_the_language_that_a_file_states_picks_the_tokenizer_unless_one_is_given():
    write(
        "all.xml",
        '<dataset id="t"><doc id="d"><src lang="en"><p><seg id="1">A boat.</seg></p></src>'
        '<ref lang="zh" translator="A"><p><seg id="1">小船。</seg></p></ref></doc></dataset>',
    )
    for flags, tokenizer in (([], "zh"), (["--lang", "ja"], "char")):
        result = run_json("score", "-r", "all.xml", *flags, stdin="小船。\n")
        assert f"|tok:{tokenizer}|" in result["signatures"]["bleu"]


def test_a_copy_of_the_source_is_noticed_when_the_source_is_given():
    write("ref.txt", "".join(f"Das ist der Satz mit der Nummer {n}.\n" for n in range(30)))
    for name in ("in.txt", "copy.txt"):
        write(name, "".join(f"This here is sentence number {n}.\n" for n in range(30)))
    assert "source" in run(*SCORE, "--source", "in.txt", "copy.txt").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "absent.txt"),
        (["."], "."),
        (["-m", "blue", "perfect.txt"], "Unknown metric 'blue'"),
        (["-m", ",", "perfect.txt"], "names no metric"),
        (["--tokenize", "moses", "perfect.txt"], "Unknown tokenizer 'moses'"),
        (["-", "-"], "only once"),
        (["-r", "-"], "Name at least one"),
        ([], "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    assert cause in refusal(*SCORE, *arguments)


@pytest.mark.parametrize("command", ["score", "rank"])
def test_help_has_examples(command):
    assert f"\n    deadheat {command} -r ref.txt" in run(command, "--help").stdout


def test_the_published_wmt22_scores_come_from_one_xml_file(data):
    file = data / "formats" / "wmttest2022.liv-en.all.xml"
    scores = {s["name"]: s["scores"] for s in run_json("score", "-r", file, file)["systems"]}
    assert len(scores) == 5
    assert scores["TAL-SJTU"] == pytest.approx({"bleu": 30.4067, "chrf": 53.1535}, abs=1e-4)


@pytest.mark.parametrize("command", ["score", "rank"])
def test_the_real_process_imports_nothing_heavy_and_writes_utf_8_in_any_locale(command):
    program = [sys.executable, "-X", "importtime", "-m", "leaderboard.cli"]
    done = subprocess.run(
        [*program, command, "-r", "ref.txt"],
        input=OUTPUT.encode(),
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONIOENCODING": "latin-1"},
    )
    assert "━" in done.stdout.decode()
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode("latin-1").splitlines()}
    assert ("scoring.inference" in imported) == (command == "rank")
    assert not imported & {"django", "celery", "rich", "sacrebleu", "scipy", "charset_normalizer"}
    assert "numpy.ma" not in imported

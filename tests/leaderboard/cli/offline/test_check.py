import gzip

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write
from tests.scoring.formats.samples import SOURCES, TARGETS, as_outputs, table, text


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("src.txt", text(SOURCES))
    write("good.txt", text(TARGETS))
    write("gap.txt", text([TARGETS[0], "", TARGETS[2]]))


def test_each_output_gets_a_verdict_and_warnings_do_not_refuse():
    result = run("check", "--source", "src.txt", "good.txt", "gap.txt")
    assert result.exit_code == 0
    assert result.stdout == "good: 3 segments, no warnings\ngap: 3 segments, 1 warning\n"
    assert result.stderr == "Warning: gap: 1 of 3 lines is empty, and will earn nothing: line 2.\n"


@pytest.mark.parametrize(
    ("arguments", "status"), [(["good.txt"], 0), (["gap.txt"], 3), (["-r", "gap.txt"], 3)]
)
def test_strict_turns_a_warning_into_a_status(arguments, status):
    assert run("check", "--source", "src.txt", "--strict", *arguments).exit_code == status


def test_json_holds_the_warnings_of_the_references_and_of_each_system():
    assert run_json("check", "--source", "src.txt", "-r", "gap.txt", "good.txt") == {
        "segments": 3,
        "warnings": ["The reference is blank in line 2."],
        "systems": [{"name": "good", "warnings": []}],
    }


def test_the_language_is_the_one_given_or_else_the_one_that_the_files_state():
    assert "Wrong script" in run("check", "--source", "src.txt", "--lang", "uk", "good.txt").stderr
    write("ref.sgm", as_outputs()["out.sgm"].replace("tstset setid", 'tstset trglang="uk" setid'))
    assert "uk is written in Cyrillic" in run("check", "-r", "ref.sgm").stderr


def test_score_and_rank_give_the_same_warnings():
    files = ["--source", "src.txt", "-r", "good.txt", "gap.txt", "src.txt"]
    warnings = run("check", *files).stderr
    assert "empty" in warnings and "copied" in warnings
    assert warnings == run("score", *files).stderr and warnings in run("rank", *files).stderr


def test_a_packed_output_can_come_on_standard_input():
    packed = gzip.compress(as_outputs()["out.jsonl"].encode())
    result = run("check", "--source", "src.txt", "-", stdin=packed)
    assert result.stdout == "stdin: 3 segments, no warnings\n"


def test_columns_are_chosen_by_options():
    rows = zip(["B", *TARGETS], ["A", *SOURCES], ["C", "x y", "", "x y"], strict=True)
    write("set.dat", table(rows))
    options = ["--read-as", "csv", "--header", "--source-column", "A", "--reference-column"]
    assert run_json("check", "-r", "set.dat", *options, "B")["warnings"] == []
    assert "blank in line 2" in run_json("check", "-r", "set.dat", *options, "3")["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["good.txt"], "Give the source"),
        (["--source", "src.txt"], "Name at least one"),
        (["--source", "src.txt", "absent.txt"], "absent.txt: No such file"),
        (["--source", "src.txt", "."], ".: Is a directory"),
        (["--source", "src.txt", "short.txt"], "short.txt has 1 line, but the test set has 3"),
    ],
)
def test_what_cannot_be_checked_is_refused(arguments, expected):
    write("short.txt", "Eins.\n")
    assert expected in refusal("check", *arguments)


def test_the_limits_are_the_environments(monkeypatch):
    monkeypatch.setenv("DEADHEAT_MAX_SEGMENTS", "2")
    assert "more than 2 segments" in refusal("check", "--source", "src.txt", "good.txt")


def test_each_system_of_a_campaigns_file_is_checked_under_its_own_name(data):
    path = data / "formats/wmttest2022.liv-en.all.xml"
    result = run_json("check", "--source", path, path)
    names = {system["name"] for system in result["systems"]}
    assert names == {"TAL-SJTU", "TartuNLP", "HuaweiTSC", "Liv4ever", "NiuTrans"}

"""Every case of ../shared/cases.json, through the command."""

import json
import re

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write
from tests.shared import SHARED

_FILE = SHARED / "cases.json"
CASES = {case["name"]: case for case in json.loads(_FILE.read_bytes())} if _FILE.exists() else {}


@pytest.fixture(autouse=True)
def folder(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arguments(case):
    write("output.txt", case["output"])
    result = ["score", "output.txt", "--lang", case["lang"]]
    for letter, text in zip("AB", case["references"], strict=False):
        write(f"ref{letter}.txt", text)
        result += ["-r", f"ref{letter}.txt"]
    return result


@pytest.mark.parametrize("name", CASES)
def test_a_case_gets_its_scores_or_its_refusal(name):
    case = CASES[name]
    if "refusal" in case:
        message = refusal(*arguments(case))
        assert {"output.txt", *case["refusal"]["names"]} <= set(
            re.findall(r"\w+(?:\.txt)?", message)
        )
    else:
        result = run_json(*arguments(case), *case.get("flags", []), "-m", ",".join(case["scores"]))
        assert result["systems"][0]["scores"] == pytest.approx(case["scores"], abs=1e-4)


def test_a_segment_without_a_reference_is_named_in_a_warning():
    result = run(*arguments(CASES["segment_without_any_reference"]))
    assert re.search(r"(?i)Warning: .*(reference.*line 2|line 2.*reference)", result.stderr)


def test_another_unicode_form_is_warned_of_unless_it_is_normalized():
    given = arguments(CASES["nfd_output"])
    assert "nfc" in run(*given).stderr.lower()
    assert run(*given, "--normalize", "nfc").stderr == ""


def test_sound_files_get_no_warning():
    assert run(*arguments(CASES["baseline"])).stderr == ""

from pathlib import Path

import pytest

from tests.leaderboard.cli.offline.running import run, run_json, write
from tests.scoring.formats.samples import doc, sgml, tmx, xml

TEXT = "渡轮每天早上七点离开港口。"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("zh.txt", f"{TEXT}\n")


def test_a_pair_picks_the_tokenizer_and_the_script_of_its_target():
    result = run_json("score", "--lang", "en-zh", "-r", "zh.txt", "zh.txt")
    assert "|tok:zh|" in result["signatures"]["bleu"]
    assert "Wrong script" not in run("check", "--lang", "en-zh", "-r", "zh.txt").stderr
    assert "but en is written in Latin" in run("check", "--lang", "zh-en", "-r", "zh.txt").stderr


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("es-ar", "is taken as one language with its region. For the target of a pair, write ar."),
        ("en-my", "is taken as a pair with the target my. For a region, write en-MY."),
        ("chineese", "is no language that is known."),
        *[(lang, "") for lang in ("en-zh", "en-ru", "zh-tw", "de-ch", "fr-ca", "es-AR", "quy")],
    ],
)
def test_only_a_doubt_that_matters_is_mentioned(lang, said):
    stderr = run("score", "--lang", lang, "-r", "zh.txt", "zh.txt").stderr
    assert f"--lang {lang} {said}" in stderr if said else "--lang" not in stderr


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xml", xml(doc("d", src=["x"], ref=[TEXT])).replace("<ref>", '<ref lang="zh">')),
        ("a.sgm", sgml("refset", [TEXT]).replace("setid", 'trglang="Chinese" setid')),
        ("a.tmx", tmx([{"en": "x", "zh-CN": TEXT}])),
    ],
)
def test_the_language_that_a_file_states_picks_the_tokenizer(name, data):
    write(name, data)
    assert "|tok:zh|" in run_json("score", "-r", name, "zh.txt")["signatures"]["bleu"]


def test_a_sample_holds_no_supplemental_material():
    data = xml(doc("d", src=["one", "two"], ref=["eins", "zwei"], supplemental=["secret"]))
    write("a.xml", data)
    assert run("sample", "--size", 2, "--out", "drawn", "a.xml").exit_code == 0
    drawn = "".join(path.read_text() for path in Path("drawn").iterdir())
    assert "zwei</seg>" in drawn and "secret" not in drawn

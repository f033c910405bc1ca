import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from leaderboard.organizing import outside_scores
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, said, work

PAGE = "/findings/mt/1/"


@pytest.fixture
def published(entered, tmp_path):
    entered.add_test_set("other")
    entered.submit("eve", "R&D_100% {\\x} ~^#$", 0.3)
    entered.submit("bob", "Aurora", 0.25, seed=5)
    for name in ("ada", "bob"):
        entered.submit(name, "Elsewhere", 0.3, len(name) + ord(name[0]), test_set="other")
    ratings = [
        f"{system}\t{n}\t{(n * step) % 11 / 3}"
        for step, system in enumerate(("Alpha Lab", "Beta Works", "Weak"), 2)
        for n in range(1, 121)
        if n % step
    ]
    olga = entered.users["olga"]
    outside_scores.upload(
        olga, entered.test_set, file(ratings), label="MQM", higher_is_better=False
    )
    corrections.set_scored(olga, entered.test_set, "5-9", False)
    entered.set(board="part", releases_data=True, results_at=hours(-1))
    entered.post("olga", "/manage/mt/publish")
    work()
    zipfile.ZipFile(io.BytesIO(entered.client().get(PAGE + "download").content)).extractall(
        tmp_path
    )
    return entered


def numbers(ranking):
    systems = [(s["score"], s["ci"], s["group"], s["rank"]) for s in ranking["systems"]]
    return ranking["metric"], ranking["method"], systems, [pair["p"] for pair in ranking["pairs"]]


def test_the_command_in_the_download_gives_the_same_rankings(published, tmp_path):
    folder = tmp_path / "test-sets" / "en-de"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = subprocess.run(
        ["sh", "reproduce.sh", "--format", "json"],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    first, end = json.JSONDecoder().raw_decode(printed)
    again = first["rankings"] + json.loads(printed[end:])["rankings"]
    frozen = json.loads((folder / "ranking.json").read_text())["rankings"]
    assert list(map(numbers, again)) == list(map(numbers, frozen))
    assert [ranking["metric"] for ranking in frozen] == ["bleu", "chrf", "mqm"]
    assert frozen[0]["method"]["resamples"] == 10_000
    names = {system["name"] for system in frozen[0]["systems"]}
    assert names >= {"Aurora (Alpha Lab)", "Aurora (Beta Works)"} and "Borealis" not in names
    files = {"source.txt", "signatures.txt", "figure-bleu.svg", "ranking.csv", "pairs.csv"}
    assert files <= {file.name for file in folder.iterdir()}
    assert (tmp_path / "overall" / "ranking.tex").exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_with_awkward_names(published, tmp_path):
    assert r"R\&D\_100\%" in (tmp_path / "test-sets/en-de/ranking.tex").read_text()
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\input{test-sets/en-de/ranking}\input{overall/ranking}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout


def test_findings_stay_as_they_were_whatever_happens_later(published):
    before = published.page(PAGE), published.client().get(PAGE + "download").content
    published.post("olga", published.first.get_absolute_url() + "disqualify", reason="Late")
    corrections.upload_reference(
        published.users["olga"], published.test_set, file(texts.output(0.6)), 1
    )
    published.users["bob"].delete()
    work()
    assert (published.page(PAGE), published.client().get(PAGE + "download").content) == before
    published.post("olga", "/manage/mt/publish")
    work()
    assert "/findings/mt/2/" in published.page(PAGE)


def test_findings_wait_for_the_results_date_and_for_the_scores(entered):
    entered.set(anonymity="all")
    assert "wait for the results date" in said(entered.post("olga", "/manage/mt/publish"))
    entered.set(anonymity="none")
    entered.submit("ada", "Not scored yet")
    assert "still being scored" in said(entered.post("olga", "/manage/mt/publish"))


def test_findings_leave_out_no_test_set_and_no_team_in_silence(entered):
    blind = entered.add_test_set("blind", references=[])
    entered.submit("ada", "Waiting", test_set="blind")
    assert "Add a reference first" in said(entered.post("olga", "/manage/mt/publish"))
    olga, rows = entered.users["olga"], [f"Alpha Lab\t{n}\t1" for n in range(1, 9)]
    outside_scores.upload(
        olga, blind, file(rows), label="Human", higher_is_better=True, official=True
    )
    assert entered.names(test_set="blind", primary=1) == ["Waiting"]
    entered.submit("ada", "Unrated", test_set="blind")
    assert entered.names(test_set="blind", primary=1) == []
    assert "Upload them again" in said(entered.post("olga", "/manage/mt/publish"))
    outside_scores.upload(olga, blind, file(rows), label="Human", higher_is_better=True)
    entered.submit("bob", "Too late", test_set="blind")
    work()
    entered.post("olga", "/manage/mt/publish")
    work()
    assert "Not scored by Human, and so not ranked: Too late." in entered.page(PAGE)

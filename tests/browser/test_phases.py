"""The five WMT24 pairs as one campaign: one upload sets it up, and one enters each phase."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests import texts
from tests.shared import lines

PAIRS = ("cs-uk", "en-de", "en-hi", "en-ja", "en-zh")
SEGMENTS = {"dev": slice(60), "test": slice(60, None)}
TEAMS = {"ada": "ONLINE-B", "bob": "IKUN-C", "cem": "CycleL"}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, segments in files.items():
            archive.writestr(name, texts.encoded(segments))
    return path


def from_the_script(folder):
    """The first table that the folder's reproduce.sh prints."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["sh", "reproduce.sh", "--format", "json"]
    printed = subprocess.check_output(command, cwd=folder, env=os.environ | {"PATH": path})
    return json.loads(printed)["rankings"][0]


def numbers(table):
    keys = ("name", "score", "ci", "rank", "scores", "unbeaten_in")
    return (
        [[system[key] for key in keys] for system in table["systems"]],
        table["tied"],
        table["pairs"],
    )


def test_five_pairs_from_one_upload_to_the_overall_table(
    embedded, data, person, first_organizer, tmp_path
):
    embedded.serve()
    wmt = data / "wmt24"
    test_sets = {
        f"{phase}/{pair}/{name}": lines(wmt / pair / name)[segments]
        for phase, segments in SEGMENTS.items()
        for pair in PAIRS
        for name in ("source.txt", "refA.txt", "documents.tsv")
    }
    olga = first_organizer(embedded)
    olga.actions = 0
    olga.click("New task").fill({"Title": "WMT24", "Address": "wmt"})
    olga.click("Create the task", "Upload many test sets")
    olga.fill({"Files or archives": zipped(tmp_path / "wmt24.zip", test_sets)})
    olga.click("Upload and review").fill({"The test phase opens": "2099-01-01T12:00"}).inspect()
    olga.click("Create the test sets")
    assert olga.actions <= 15
    phases = embedded.http.get("/api/v1/tasks/wmt/phases").json()["items"]
    assert [(one["slug"], one["official"], one["stage"], one["test_sets"]) for one in phases] == [
        ("dev", False, "open", [f"dev-{pair}" for pair in PAIRS]),
        ("test", True, "upcoming", list(PAIRS)),
    ]

    def enter(participant, system, phase):
        outputs = {
            f"{phase}.{pair}.txt": lines(wmt / pair / "systems" / f"{system}.txt")[SEGMENTS[phase]]
            for pair in PAIRS
        }
        participant.go("/tasks/wmt/").click("Submit to all test sets")
        participant.fill(
            {"Outputs": zipped(tmp_path / "outputs.zip", outputs), "System name": system}
        )
        return participant.click("Upload and review").sees("Outputs are ready for 5 of 5 test sets")

    people = {name: person(embedded).go("/accounts/signup/").sign_up(name) for name in TEAMS}
    enter(people["ada"], "GPT-4", "dev").inspect().click("Submit").sees("submitted to 5 test sets")
    assert embedded.http.get("/tasks/wmt/en-de/source").status_code == 403

    olga.go("/manage/wmt/?phase=test").click("Change this phase").inspect()
    olga.fill({"Opening": "2020-01-01T12:00"}).click("Save")
    for name, system in TEAMS.items():
        enter(people[name], system, "test").click("Submit").sees("submitted to 5 test sets")
    embedded.idle()
    people["ada"].go("/team/wmt/").sees("ONLINE-B").inspect()

    olga.click("Reveal the results now", "Preview the findings", "Publish the findings")
    olga.sees("reproduce.sh").inspect()
    assert olga.groups() == [["ada"], ["bob"], ["cem"]]
    table = olga.page.locator("table.overall").first
    assert table.locator("thead th.cell").all_inner_texts() == list(PAIRS)
    with olga.page.expect_download() as download:
        olga.page.get_by_role("link", name="Download tables").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path / "findings")

    overall = tmp_path / "findings" / "overall"
    published = json.loads((overall / "ranking.json").read_text())["rankings"][0]
    assert numbers(from_the_script(overall)) == numbers(published)
    shown = [float(cell.split()[0]) for cell in table.locator("td.cell").all_inner_texts()]
    scores = [system["scores"][pair] for system in published["systems"] for pair in PAIRS]
    assert shown == pytest.approx(scores, abs=0.05)

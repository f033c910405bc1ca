import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.scoring.testsets.test_archives import FILES, zipped


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("test.en").write_text("The tide is high.\nRain fell.\nSnow\nSun\n")
    Path("test.de").write_text("Es ist Flut.\nEs regnete.\nSchnee\nSonne\n")
    Path("train.en").write_text("Other\nThe tide is high.\nthe tide is high\n")
    Path("train.de.gz").write_bytes(gzip.compress(b"schnee !\n"))


def overlap(arguments, **options):
    return CliRunner().invoke(main, f"overlap {arguments}", catch_exceptions=False, **options)


def test_each_match_has_both_places():
    result = overlap("-t train.en -t train.de.gz test.en test.de")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "test.en:1  train.en:2  (exact, 2 times)  The tide is high.",
        "test.de:3  train.de.gz:1  (near)  Schnee",
        "Seen in the training data: 2 of 4 test segments (50.0%).",
    ]


def test_json_has_the_same():
    result = overlap("-t train.de.gz --format json test.en test.de")
    match = {"segment": 3, "side": 1, "position": 1, "times": 1, "exact": False}
    assert json.loads(result.stdout) == {
        "segments": 4,
        "sides": ["test.en", "test.de"],
        "seen": [3],
        "training": [{"name": "train.de.gz", "texts": 1, "matches": [match]}],
    }


def test_a_script_can_tell_a_match_from_none_and_from_a_refusal():
    runs = ["-t train.en test.en", "-t train.en test.de", "-t missing test.en"]
    assert [overlap(f"--fail-if-seen {run}").exit_code for run in runs] == [3, 0, 1]


def test_training_data_can_be_piped():
    assert "test.en:4  stdin:2" in overlap("-t - test.en", input="Moon\nSun\n").stdout


def test_every_side_of_a_table_is_searched():
    Path("train.tsv").write_text("Moon\tMond\nSunshine\tSonne\n")
    Path("test.tsv").write_text("Star\tStern\nSun\tSonne\nMoon\tLuna\n")
    assert json.loads(overlap("-t train.tsv --format json test.tsv").stdout)["seen"] == [2, 3]
    assert "  train.tsv  (exact)  Moon" in overlap("-t train.tsv test.tsv").stdout


def test_a_sentence_cannot_steer_the_terminal():
    Path("odd").write_text("a\x1b[2Jb\n")
    assert "a\\x1b[2Jb" in overlap("-t odd odd").stdout


def test_each_file_of_a_zip_is_read_and_named():
    Path("t.zip").write_bytes(zipped(FILES))
    result = overlap("-t t.zip test.de")
    assert result.stdout.splitlines() == [
        "test.de:3  t.zip/more/c.de.gz:1  (exact)  Schnee",
        "Read t.zip/c.en: 2 texts.",
        "Read t.zip/more/c.de.gz: 2 texts.",
        "Seen in the training data: 1 of 4 test segments (25.0%).",
    ]
    assert "t.zip/documents.tsv was not searched" in result.stderr

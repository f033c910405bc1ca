import gzip
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.shared import lines

CORPUS = "corpus.en corpus.de"


def write(name, texts):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("corpus.en", (f"house {n}" for n in range(1, 21)))
    write("corpus.de", (f"Häuser {n}" for n in range(1, 21)))
    write("docs.tsv", (f"{'law' if n < 4 else 'news'}\tdoc{n // 2}" for n in range(20)))


def sample(arguments, status=0, **options):
    result = CliRunner().invoke(main, f"sample {arguments}", catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def drawn(folder="out"):
    return list(map(int, lines(f"{folder}/lines.txt")))


def tree(folder="."):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_the_folder_holds_each_file_by_its_name_and_the_line_numbers():
    result = sample(f"--size 3 --out out {CORPUS}")
    assert tree("out") == {
        "out/corpus.en": b"house 1\nhouse 7\nhouse 14\n",
        "out/corpus.de": "Häuser 1\nHäuser 7\nHäuser 14\n".encode(),
        "out/lines.txt": b"1\n7\n14\n",
    }
    assert "3 segments drawn by an even stride" in result.stdout
    assert "look the references up" in result.stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--size 4 --offset 2", [3, 8, 13, 18]),
        ("--size 3 --method consecutive --offset 5", [6, 7, 8]),
        ("--size 2 --unit document --docs docs.tsv", [1, 2, 11, 12]),
        ("--size 5 --by-domain --method consecutive --docs docs.tsv", [1, 5, 6, 7, 8]),
    ],
)
def test_options_choose_the_lines(options, expected):
    sample(f"{options} --out out {CORPUS}")
    assert drawn() == expected
    for name in ["corpus.de", *["docs.tsv"] * ("--docs" in options)]:
        assert lines(f"out/{name}") == [lines(name)[line - 1] for line in expected]


def test_a_seed_fixes_a_random_draw_and_is_pointed_out_where_it_does_nothing():
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        sample(f"--size 5 --method random --seed {seed} --out {folder} {CORPUS}")
    assert drawn("a") == drawn("b") != drawn("c")
    assert "--seed changes only" in sample(f"--size 5 --seed 1 --out d {CORPUS}").stderr


def test_each_filter_says_how_many_it_removed():
    write("s", ["a b", "c d", "e f", "g", "h i j k l m", "n o", "A b!", "p q"])
    write("t", ["x y", "", "e f", "z z", "z z z z", "z z z z z", "y y", "w w"])
    filters = "--drop-empty --drop-copies --drop-duplicates --min-words 2 --max-words 5"
    result = sample(f"--size 2 --out out {filters} --max-ratio 2 s t")
    assert drawn() == [1, 8]
    assert re.findall(r"(?m)^ +(\d+)  ", result.stdout) == list("811111122")


def test_dev_test_and_training_data_share_nothing():
    write("corpus.en", [*lines("corpus.en")[:19], "HOUSE 1"])
    sample(f"--size 4 --out dev {CORPUS}")
    result = sample(f"--size 5 --out test --avoid dev --training-out train {CORPUS}")
    assert (drawn("dev"), drawn("test")) == ([1, 6, 11, 16], [2, 5, 9, 13, 17])
    rest = [3, 4, 7, 8, 10, 12, 14, 15, 18, 19]
    assert lines("train/corpus.en") == [f"house {n}" for n in rest]
    assert lines("train/corpus.de") == [f"Häuser {n}" for n in rest]
    assert "10  In the training data" in result.stdout


def test_an_earlier_draw_still_counts_after_its_references_were_corrected():
    sample(f"--size 4 --out dev {CORPUS}")
    write("dev/corpus.de", "abcd")
    sample(f"--size 1 --out out --avoid dev {CORPUS}")
    assert drawn() == [2]


def test_an_earlier_draw_is_refused_once_the_corpus_has_shifted():
    sample(f"--size 4 --out dev {CORPUS}")
    for name in CORPUS.split():
        write(name, ["new", *lines(name)])
    assert "another corpus" in sample(f"--size 1 --out out --avoid dev {CORPUS}", 1).stderr


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [(["1", "x"], "line 2"), (["0"], "line 1"), (["9" * 30], "line 1"), (["21"], "ends at 20")],
)
def test_bad_line_numbers_of_an_earlier_draw_are_refused(numbers, cause):
    write("dev/lines.txt", numbers)
    assert cause in sample(f"--size 1 --out out --avoid dev {CORPUS}", 1).stderr


def test_the_report_is_one_page_with_its_plots():
    sample(f"--size 5 --docs docs.tsv --out out --report out/report.html {CORPUS}")
    page = Path("out/report.html").read_text()
    assert page.count("<svg") == 4
    assert "look the references up" in page
    assert not re.search(r"src=|href=|<script", page)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"--size 3 --out . {CORPUS}", "overwrite an input"),
        (f"--size 3 --out out/.. {CORPUS}", "overwrite an input"),
        (f"--size 3 --out out --training-out . {CORPUS}", "overwrite an input"),
        (f"--size 3 --out out --docs docs.tsv --report docs.tsv {CORPUS}", "overwrite an input"),
        (f"--size 3 --out dev --avoid dev {CORPUS}", "overwrite an input"),
        (f"--size 3 --out out --training-out out {CORPUS}", "Two results"),
        (f"--size 3 --out corpus.en {CORPUS}", "not a folder"),
        (f"--size 21 --out dev --report new/r.html {CORPUS}", "has only 20"),
        (f"--size 0 --out out {CORPUS}", "1 or more"),
        (f"--size 3 --out out --unit document {CORPUS}", "document ids"),
        (f"--size 3 --out out --avoid nowhere {CORPUS}", "nowhere/lines.txt"),
        ("--size 3 --out out corpus.en dev/corpus.de", r"\b2\b.*\b20\b"),
        ("--size 3 --out out corpus.en missing", "missing"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(arguments, cause):
    sample(f"--size 2 --out dev {CORPUS}")
    before = tree()
    assert re.search(cause, sample(arguments, 1).stderr)
    assert tree() == before


def test_files_with_one_name_are_all_kept():
    write("en/lines.txt", "ab")
    write("de/lines.txt", "cd")
    sample("--size 1 --offset 1 --out out en/lines.txt de/lines.txt")
    assert tree("out") == {
        "out/lines.txt": b"2\n",
        "out/2.lines.txt": b"b\n",
        "out/3.lines.txt": b"d\n",
    }


def test_a_packed_file_comes_out_packed_and_a_pipe_as_stdin():
    Path("corpus.de.gz").write_bytes(gzip.compress(b"eins\nzwei\n"))
    sample("--size 1 --offset 1 --out out - corpus.de.gz", input="one\ntwo\n")
    assert gzip.decompress(Path("out/corpus.de.gz").read_bytes()) == b"zwei\n"
    assert lines("out/stdin") == ["two"]


def test_a_file_behind_standard_input_is_an_input_too():
    command = [sys.executable, "-m", "leaderboard.cli", "sample", "--size", "1", "--out", "out"]
    with Path("corpus.en").open() as piped:
        result = subprocess.run(
            [*command, "--report", "corpus.en", "-"], stdin=piped, capture_output=True, text=True
        )
    assert "overwrite an input" in result.stderr

import io
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from scoring.formats import CorpusReader, File
from scoring.testsets import pick
from tests.shared import lines


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sample(*arguments):
    result = CliRunner().invoke(main, ["sample", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def corpus(paths):
    return CorpusReader([File.from_path(path) for path in paths])


def record(**fields):
    return json.dumps(fields) + "\n"


@pytest.mark.parametrize(
    ("name", "options", "header", "row"),
    [
        ("c.tsv", "", "", "one {0}\teins {0}\n"),
        ("c.tsv", "", "id\tsource\ttarget\turl\r\n", "{0}\tone {0}\teins {0}\tx\r\n"),
        ("c.txt", "--read-as tsv", "", "one {0}\teins {0}\n"),
        ("c.csv", "", "source;target\n", '"one\n\n""{0}""";eins {0}\n'),
        ("c.csv", "--source-column 3 --reference-column 1", "", "eins {0},uno {0},one {0}\n"),
        ("c.jsonl", "", "", '{{"src": "one\\n{0}", "ref": "eins {0}", "more": [1, {{}}]}}\n'),
    ],
)
def test_a_table_keeps_its_header_and_its_rows_as_written(name, options, header, row):
    def table(numbers):
        return (header + "".join(map(row.format, numbers))).encode()

    Path(name).write_bytes(table(range(1, 7)))
    sample("--size", 2, "--offset", 2, "--out", "dev", *options.split(), name)
    sample("--size", 2, "--avoid", "dev", "--out", "test", *options.split(), name)
    assert Path("dev", name).read_bytes() == table([3, 6])
    assert Path("test", name).read_bytes() == table([1, 4])
    assert lines("dev/lines.txt") == ["3", "6"]


def test_records_matched_by_id_come_out_in_one_order():
    Path("s.jsonl").write_text("".join(record(id=n, text=f"one {n}") for n in "abcd"))
    Path("r.jsonl").write_text("".join(record(id=n, text=f"eins {n}") for n in "dcba"))
    sample("--size", 2, "--out", "out", "s.jsonl", "r.jsonl")
    assert Path("out/r.jsonl").read_text() == "".join(record(id=n, text=f"eins {n}") for n in "ac")


def test_a_table_can_stand_beside_plain_text():
    Path("s.tsv").write_text("doc\tsource\na\tone\nb\ttwo\n")
    Path("r.txt").write_text("eins\nzwei\n")
    sample("--size", 1, "--offset", 1, "--unit", "document", "--out", "out", "s.tsv", "r.txt")
    assert (lines("out/s.tsv"), lines("out/r.txt")) == (["doc\tsource", "b\ttwo"], ["zwei"])


def test_tmx_comes_out_as_tmx_even_from_one_line():
    unit = '<tu><tuv xml:lang="de"><seg>{0} &lt; ä</seg></tuv><tuv xml:lang="en"><seg>R&amp;D {0}'
    units = "".join(unit.format(n) + "</seg></tuv></tu>" for n in range(4))
    Path("c.tmx").write_text(f'<tmx><header srclang="en"/><body>{units}</body></tmx>')
    sample("--size", 2, "--out", "out", "c.tmx")
    assert next(corpus(["out/c.tmx"]).batches()).sides == [["R&D 0", "R&D 2"], ["0 < ä", "2 < ä"]]


def test_a_zip_comes_out_as_a_zip():
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr("inner.tsv", "one\teins\ntwo\tzwei\n")
    sample("--size", 1, "--out", "out", "c.zip")
    with zipfile.ZipFile(io.BytesIO(Path("out/c.zip").read_bytes())) as archive:
        assert archive.read("inner.tsv") == b"one\teins\n"


@pytest.mark.parametrize(
    "names",
    [
        ["wmttest2022.liv-en.all.xml"],
        ["sample-src-ref.xml"],
        ["newstest2019-ende-src.en.sgm", "newstest2019-ende-ref.de.sgm"],
        ["newstest2019-ende-src.en.sgm", "newstest2019-ende-ref.de.txt"],
    ],
)
def test_real_wmt_files_read_back_as_the_drawn_rows(data, names):
    paths = [data / "formats" / name for name in names]
    sample("--size", 9, "--out", "dev", *paths)
    sample("--size", 20, "--out", "out", "--avoid", "dev", "--training-out", "train", *paths)
    drawn = pick(corpus(paths), list(map(int, lines("out/lines.txt"))))
    [written] = corpus([Path("out", name) for name in names]).batches()
    assert len(written.sides) == 2
    assert (written.sides, written.documents) == (drawn.sides, drawn.documents)
    assert written.domains == drawn.domains

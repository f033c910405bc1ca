"""--resegment in the commands."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write

CUT = "Good morning all.\nBees are tiny things.\nThanks a lot.\nBye.\n"
RESEGMENT = ("-r", "ref.txt", "--docs", "docs.txt", "--resegment")
ITEM = '[[test_sets]]\nslug = "{}"\nreferences = ["ref.txt"]\ndocuments = "docs.txt"\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ref.txt", "Good morning, all.\nBees are small things.\nThank you a lot.\nBye.\n")
    write("source.txt", "Morgen.\nBienen sind klein.\nDanke.\nAde.\n")
    write("docs.txt", "a\na\nb\nb\n")
    write("own/one.txt", "a\tGood morning all. Bees\na\tare tiny things.\nb\tThanks a lot. Bye.\n")
    write("own/two.txt", "Morning. Bees are small.\nThank you. Bye.\n")
    write("cut/one.txt", CUT)
    write("cut/two.txt", "Morning.\nBees are small.\nThank you.\nBye.\n")


def test_scores_are_those_of_the_cut_output_and_say_so():
    result = run_json("score", *RESEGMENT, "--by-segment", "own/one.txt")
    plain = run_json("score", "-r", "ref.txt", "--by-segment", "cut/one.txt")
    assert result["systems"] == plain["systems"]
    for kind in ("signatures", "segment_signatures"):
        assert result[kind] == {name: f"{one}|resegment:word" for name, one in plain[kind].items()}


def test_without_documents_a_piped_output_is_one():
    result = run("score", "-r", "ref.txt", "--resegment", "--save-resegmented", "out", stdin=CUT)
    assert "all lines as one document" in result.stderr
    assert [path.read_text() for path in Path("out").iterdir()] == [CUT]


def test_the_language_that_a_file_states_picks_the_unit():
    write(
        "ref.sgm", '<refset trglang="zh"><doc docid="a"><seg>ab</seg><seg>cd</seg></doc></refset>'
    )
    result = run_json("score", "-r", "ref.sgm", "--resegment", "-m", "chrf", stdin="abcd")
    assert result["signatures"]["chrf"].endswith("|resegment:char")
    assert result["systems"][0]["scores"] == {"chrf": 100}


def test_rank_and_compare_rest_on_the_cut_outputs():
    ranked = run("rank", *RESEGMENT, "--autorank", "own/one.txt", "own/two.txt").stdout
    plain = run("rank", *RESEGMENT[:-1], "--autorank", "cut/one.txt", "cut/two.txt").stdout
    assert ranked.count("|resegment:word") >= 2
    assert ranked.replace("|resegment:word", "") == plain
    page = run("compare", *RESEGMENT, "own/one.txt", "own/two.txt").stdout
    plain = run("compare", *RESEGMENT[:-1], "cut/one.txt", "cut/two.txt").stdout
    assert "|resegment:word" in page and page.replace("|resegment:word", "") == plain


def test_each_test_set_of_overall_may_have_its_own_setting():
    own, cut = ITEM.format("own") + 'systems = "own"\n', ITEM.format("cut") + 'systems = "cut"\n'
    write("on.toml", own + "resegment = true\n" + cut)
    write("off.toml", own + cut + "resegment = false\n")
    table = run("overall", "on.toml", "-m", "chrf").stdout
    assert table == run("overall", "off.toml", "-m", "chrf", "--resegment").stdout
    signatures = [line for line in table.splitlines() if line.startswith("chrf|")]
    assert [line.endswith("|resegment:word") for line in signatures] == [True, False]


def test_check_needs_no_reference():
    write("mute.txt", "Morning.\n\n")
    options = ("--source", "source.txt", *RESEGMENT[2:])
    result = run("check", *options, "--strict", "own/one.txt", "mute.txt")
    assert result.stdout == "one: 2 documents, no warnings\nmute: 2 documents, 1 warning\n"
    assert result.exit_code == 3 and "document 2 (b)" in result.stderr


@pytest.mark.parametrize(
    "command", [("check", "--source", "source.txt", *RESEGMENT[2:]), ("score", *RESEGMENT)]
)
def test_a_long_document_is_refused_by_its_name(command):
    write("long.txt", "x\n" + "y " * 100_001)
    assert "long has more than 100,000 words in the document “b”" in refusal(*command, "long.txt")


def test_saving_overwrites_no_input_and_stays_in_its_folder():
    assert "overwrite an input" in refusal(
        "score", *RESEGMENT, "--save-resegmented", "own", "own/one.txt"
    )
    blocks = (f'<hyp system="{name}"><seg>Bye.</seg></hyp>' for name in ("../x", "..:x"))
    write("both.xml", f'<dataset><doc id="a">{"".join(blocks)}</doc></dataset>')
    run("score", "-r", "ref.txt", "--resegment", "--save-resegmented", "out", "both.xml")
    saved = {path.name: path.read_text() for path in Path("out").iterdir()}
    assert saved == dict.fromkeys(["_._x.txt", "_._x-2.txt"], "\n\n\nBye.\n")


def test_options_without_a_use_are_refused():
    assert "goes with --resegment" in refusal("score", "-r", "ref.txt", "--save-resegmented", "x")
    assert "needs a reference" in refusal("rank", "--segment-scores", "x.tsv", "--resegment")
    write("a.toml", '[[test_sets]]\nslug = "a"\nscores = "x.tsv"\n')
    assert "test sets that have outputs" in refusal("overall", "a.toml", "--resegment")
    write("b.toml", Path("a.toml").read_text() + "resegment = true\n")
    assert "“resegment” goes with “references”" in refusal("overall", "b.toml")


def test_only_an_output_that_may_be_in_its_own_segments_gets_the_hint():
    assert "use --resegment" in refusal("score", *RESEGMENT[:-1], "own/two.txt")
    assert "--resegment" not in refusal("score", "-r", "ref.txt", stdin=CUT + "More.\n")


def test_a_plain_score_starts_without_resegmentation():
    script = (
        "import sys; from leaderboard.cli import main;"
        "main(['score', '-r', 'ref.txt', 'cut/one.txt'], standalone_mode=False);"
        "sys.exit('scoring.resegmentation' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)

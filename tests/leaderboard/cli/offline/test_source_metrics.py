"""The commands with a metric that reads the source and no reference."""

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write
from tests.scoring.metrics.installing import install_example

LISTING = '[[test_sets]]\nslug = "{}"\nsystems = "systems"\n{}\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)
    monkeypatch.chdir(tmp_path)
    write("source", "".join(f"Line {n}\n" for n in range(40)))
    write("systems/good", "".join(f"Zeile {n}\n" for n in range(40)))
    write("systems/poor", "".join(f"Reihe {n if n % 4 == 0 else 'x'}\n" for n in range(40)))


def test_score_and_rank_need_only_the_source():
    arguments = ["--source", "source", "-m", "numbers", "systems/poor", "systems/good"]
    scores = [one["scores"] for one in run_json("score", *arguments)["systems"]]
    assert scores == [{"numbers": 25}, {"numbers": 100}]
    [alone] = run_json("rank", *arguments)["rankings"]
    assert [(one["name"], one["group"]) for one in alone["systems"]] == [("good", 1), ("poor", 2)]
    beside_bleu = run_json("rank", *arguments, "-m", "bleu", "-r", "systems/good")["rankings"]
    assert beside_bleu[0] == alone


def test_compare_says_nothing_of_a_reference_that_it_lacks():
    page = run("compare", "--source", "source", "-m", "numbers", "systems/poor", "systems/good")
    text = page.stdout.partition("<main>")[2].partition("</main>")[0]
    assert "Kept numbers: good 100.00" in text and "Line 39" in text
    assert "N-grams" not in text and "if a reference" not in text


def test_overall_takes_a_source_in_the_place_of_references():
    both = 'source = "source"\nreferences = ["systems/good"]'
    write("all.toml", LISTING.format("one", 'source = "source"') + LISTING.format("two", both))
    [table] = run_json("overall", "all.toml", "-m", "numbers")["rankings"]
    assert [one["score"] for one in table["systems"]] == [100, 25]
    assert "Test set one: BLEU needs a reference. Give “references”" in refusal(
        "overall", "all.toml"
    )
    write("all.toml", LISTING.format("one", 'references = ["systems/good"]'))
    assert "reads the source. Give it as “source”" in refusal(
        "overall", "all.toml", "-m", "numbers"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score -m numbers", "Missing option '--source'"),
        ("rank -m numbers,chrf --source source", "'--reference'. chrF needs a reference."),
        ("compare -m numbers -r source", "Kept numbers reads the source. Give it with --source."),
        ("mbr -m numbers", "MBR compares the candidates only with each other"),
    ],
)
def test_a_metric_that_lacks_what_it_reads_is_named(arguments, message):
    assert message in refusal(*arguments.split(), "systems/good", "systems/poor")

"""`--average domains` in `rank`, `compare` and `overall`, and `domains` in the library."""

import csv
from pathlib import Path

import pytest

import scoring
from scoring.comparison import Comparison, Side, Texts
from scoring.metrics import compute_statistics, get_metric
from tests import texts
from tests.leaderboard.cli.offline.running import refusal, run, run_json

BY_DOMAIN = "-m", "bleu", "--resamples", 400, "--average", "domains"
FILES = "-r", "ref.txt", "systems/even.txt", "systems/uneven.txt"
DOMAINS = [line.split("\t")[0] for line in texts.documents()]
NEWS = DOMAINS.count("news")
OUTPUTS = {"even": texts.output(0.2), "uneven": texts.output(0.1)[:NEWS] + texts.output(0.8)[NEWS:]}


def expected(name):
    output, reference = OUTPUTS[name], texts.reference()
    halves = slice(NEWS), slice(NEWS, None)
    return sum(scoring.score(output[rows], [reference[rows]]).score for rows in halves) / 2


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("systems").mkdir()
    members = {f"systems/{name}.txt": lines for name, lines in OUTPUTS.items()}
    for name, lines in {
        **members,
        "ref.txt": texts.reference(),
        "docs.tsv": texts.documents(),
    }.items():
        Path(name).write_bytes(texts.encoded(lines))


def test_the_command_and_the_library_give_the_mean_of_each_domains_corpus_score():
    [ranking] = run_json("rank", *FILES, "--docs", "docs.tsv", *BY_DOMAIN)["rankings"]
    method = scoring.Method(average="domains")
    library = scoring.rank(OUTPUTS, [texts.reference()], domains=DOMAINS, method=method, jobs=1)
    scores = pytest.approx({name: expected(name) for name in OUTPUTS})
    assert {one["name"]: one["score"] for one in ranking["systems"]} == scores
    assert {one.name: one.score for one in library.systems} == scores


def test_every_format_says_how_it_was_averaged():
    def written(format, *more):
        return run(
            "rank", *FILES, "--docs", "docs.tsv", *BY_DOMAIN, "--format", format, *more
        ).stdout

    for format in ("text", "markdown", "latex"):
        assert "Scores are averaged by domain" in " ".join(written(format).split())
    for table in (written("csv"), written("csv", "--pairs")):
        assert {row[-1] for row in csv.reader(table.splitlines())} == {"average", "domains"}


def test_without_domains_the_refusal_says_how_to_give_them():
    for command in ("rank", "compare"):
        assert "Give --docs a file" in refusal(command, *FILES, *BY_DOMAIN)
    with pytest.raises(scoring.InputError, match="Give domains"):
        scoring.rank(OUTPUTS, [texts.reference()], method=scoring.Method(average="domains"))


def test_a_comparison_shows_the_lead_that_the_ranking_tests():
    bleu, references = get_metric("bleu"), [texts.reference()]
    [statistics] = compute_statistics([bleu], references, list(OUTPUTS.values()), jobs=1)
    a, b = map(Side, OUTPUTS, OUTPUTS.values(), statistics)
    test_set = Texts(range(1, 121), references, domains=DOMAINS)
    whole = Comparison(bleu, a, b, test_set, scoring.Method(average="domains")).whole
    lead = expected("even") - expected("uneven")
    assert whole.lead.value == pytest.approx(lead) and whole.lead.low < lead < whole.lead.high
    page = run("compare", *FILES, "--docs", "docs.tsv", *BY_DOMAIN).stdout
    assert f"better than uneven, by {lead:.2f} BLEU" in page


def test_each_test_set_of_an_overall_table_has_its_own_average():
    def listing(last_line):
        block = '[[test_sets]]\nreferences = ["ref.txt"]\nsystems = "systems"\nslug = '
        Path("all.toml").write_text(f'{block}"a"\ndocuments = "docs.tsv"\n{block}"b"\n{last_line}')
        return "all.toml"

    assert "Test set b: The test set has no domains" in refusal("overall", listing(""), *BY_DOMAIN)
    [table] = run_json("overall", listing('average = "segments"'), *BY_DOMAIN)["rankings"]
    row = next(one for one in table["systems"] if one["name"] == "uneven")
    plain = scoring.score(OUTPUTS["uneven"], [texts.reference()]).score
    assert row["scores"] == pytest.approx({"a": expected("uneven"), "b": plain})
    assert row["score"] == pytest.approx((expected("uneven") + plain) / 2)

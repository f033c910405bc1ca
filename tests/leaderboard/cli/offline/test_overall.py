"""`deadheat overall`. The tests of the findings show that it gives the site's numbers."""

from pathlib import Path

import pytest

from tests import texts
from tests.leaderboard.cli.offline.running import refusal, run, run_json

QUICK = "-m", "bleu", "--resamples", 99


def block(slug, *lines):
    paths = f'references = ["ref.txt"]\nsystems = "{slug}"'
    return "\n".join(["[[test_sets]]", f'slug = "{slug}"', paths, *lines, ""])


def listing(*blocks):
    Path("data/all.toml").write_text("".join(blocks), encoding="utf-8-sig", newline="\r\n")
    return "data/all.toml"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {"ref.txt": texts.reference(), "src.txt": texts.sources(), "de/.DS_Store": ["\0"]}
    members |= {f"{slug}/good.txt": texts.output(0.1) for slug in ("de", "hi")}
    members |= {f"{slug}/poor.txt": texts.output(0.5) for slug in ("de", "hi")}
    members["de/only.txt"] = texts.output(0.05)
    for name, lines in members.items():
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data", name).write_bytes(texts.encoded(lines))


def test_the_cells_are_the_test_sets_own_scores_and_marks():
    [table] = run_json("overall", listing(block("de"), block("hi")), *QUICK)["rankings"]
    [own] = run_json("rank", "-r", "data/ref.txt", *Path("data/de").glob("*.txt"), *QUICK)[
        "rankings"
    ]
    rows = {row["name"]: row for row in table["systems"] + table["left_out"]}
    for system in own["systems"]:
        assert rows[system["name"]]["scores"]["de"] == system["score"]
        assert ("de" in rows[system["name"]]["unbeaten_in"]) == (system["rank"][0] == 1)
    assert [(one["name"], one["lacks"]) for one in table["left_out"]] == [("only", ["hi"])]
    assert rows["good"]["unbeaten_in"] == ["hi"]


def test_a_missing_test_set_can_count_as_the_worst_score():
    path = listing(block("de"), block("hi"))
    [table] = run_json("overall", path, "--missing-counts-as-worst", *QUICK)["rankings"]
    only = next(row for row in table["systems"] if row["name"] == "only")
    assert only["score"] == only["scores"]["de"] / 2 and not table["left_out"]


def test_a_copy_of_a_test_set_narrows_no_interval_if_its_source_is_named():
    def width(*lines):
        path = listing(block("de", *lines), block("hi", *lines))
        low, high = run_json("overall", path, *QUICK)["rankings"][0]["systems"][0]["ci"]
        return high - low

    assert width('source = "src.txt"') > 1.15 * width()


def test_a_test_set_has_options_of_its_own_and_a_system_another_name():
    names = '[names]\ngood = "Ours"\npoor = "Ours"\n'
    text = run("overall", listing(block("de"), block("hi", 'lang = "zh"'), names), *QUICK).stdout
    assert "tok:13a" in text and "tok:zh" in text and "Ours (good) wins" in text


def scores(slug, rated_of_b=30):
    rows = [f"a\t{n}\t{n % 3}" for n in range(30)] + [f"b\t{n}\t5" for n in range(rated_of_b)]
    Path(f"data/{slug}.tsv").write_bytes(texts.encoded(rows))
    return f'[[test_sets]]\nslug = "{slug}"\nscores = "{slug}.tsv"\n'


def test_tables_of_scores_are_ranked_if_all_have_the_same_segments():
    path = listing(scores("de"), scores("hi"))
    [table] = run_json("overall", path, "--lower-is-better", "--name", "MQM")["rankings"]
    assert [(one["name"], one["score"]) for one in table["systems"]] == [("a", 1), ("b", 5)]
    path = listing(scores("de"), scores("hi", rated_of_b=20))
    assert "Test set hi: a and b have scores for different segments" in refusal("overall", path)


def judged(*lines):
    """Two test sets whose scores by two metrics are in one file. The one for Hindi has a gap."""
    rows = [
        f"en-{slug},{system},{n},{(n * len(system)) % 7 + 2 * step},{n % 5 + step}"
        for slug, systems in (("de", ["poor", "good", "only"]), ("hi", ["poor", "good"]))
        for step, system in enumerate(systems)
        for n in range(1 + (slug == "hi" and system == "good"), 121)
    ]
    Path("data/all.csv").write_bytes(texts.encoded(["lp,system,segment,Quality,Errors", *rows]))
    keys = 'scores = "all.csv"', *lines
    return [block(slug, *keys, f'lang_pair = "en-{slug}"') for slug in ("de", "hi")]


def test_autorank_is_each_test_sets_own_and_a_missing_one_comes_after_the_last():
    chosen = "-m", "bleu,quality,errors", "--lower-is-better-for", "errors", "--resamples", 20
    result = run("overall", listing(*judged()), "--autorank", *chosen)
    assert "Test set hi: good and poor have scores for different segments" in result.stderr
    assert "by AutoRank" in result.stdout and "by BLEU" in result.stdout

    only = "--autorank-only", *chosen
    [table] = run_json("overall", listing(*judged()), *only, "--missing-counts-as-worst")[
        "rankings"
    ]
    outputs = "-r", "data/ref.txt", *Path("data/de").glob("*.txt")
    files = "--segment-scores", "data/all.csv", "--lang-pair", "en-de"
    [own] = run_json("rank", *outputs, *files, *only)["rankings"]
    cells = {row["name"]: row["scores"]["de"] for row in table["systems"]}
    assert cells == {system["name"]: system["score"] for system in own["systems"]}
    assert [one["worst_score"] for one in table["test_sets"]] == [None, 3]
    Path("data/hi/late.txt").write_bytes(texts.encoded(texts.output(0.3)))
    assert "by every metric: late." in run("overall", listing(*judged()), *only).stderr


def test_a_metric_and_a_language_pair_are_picked_from_the_score_files():
    de, hi = judged()
    [table] = run_json("overall", listing(de), "-m", "errors", "--lower-is-better")["rankings"]
    assert [(one["name"], one["score"]) for one in table["systems"]] == [
        *(("poor", 2), ("good", 3), ("only", 4))
    ]
    unpicked = listing(de.replace('lang_pair = "en-de"', ""))
    assert "en-de and en-hi. Choose one as its “lang_pair”." in refusal("overall", unpicked)
    uneven = listing(de + 'metrics = ["chrf"]\n', hi)
    assert "no mean by chrf, as the test set hi lacks it" in refusal("overall", uneven, *QUICK)
    assert "no metric “comet”" in refusal("overall", listing(scores("de")), "-m", "comet")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Nothing", "all.toml, test_sets: Field required"),
        ("[[test_sets]\n", "line 1"),
        (block("de", "reference = 1"), "test set de: there is no key “reference”"),
        (block("de", "documents = 1"), "test_sets, no. 1, documents: Input should be a valid str"),
        (block("de", "alpha = 2"), "Test set de: Alpha must lie"),
        (block("de", 'lang_pair = "en-de"'), "“lang_pair” goes with “scores”"),
        (block("de") * 2, "2 test sets have the slug “de”"),
        (block("fr"), "data/fr"),
        ('[[test_sets]]\nslug = "de"', "give “references” and “systems”"),
        (block("de", 'draw = "src.txt"'), "Test set de: data/src.txt: Expecting value"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(text, cause):
    assert cause in refusal("overall", listing(text), *QUICK)

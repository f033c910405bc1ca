import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write

RANK = ["rank", "-r", "ref.txt"]
SYSTEMS = ["poor.txt", "even.txt", "odd.txt"]


def text(is_wrong):
    return "".join(
        f"The ferry {n} leaves the {'moon' if is_wrong(n) else 'port'} at noon.\n"
        for n in range(120)
    )


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ref.txt", text(lambda n: False))
    write("even.txt", text(lambda n: n % 4 == 0 and n > 0))
    write("odd.txt", text(lambda n: n % 4 == 1))
    write("poor.txt", text(lambda n: True))


def test_two_systems_tie_and_one_is_below_by_each_metric_in_the_order_given():
    rankings = run_json(*RANK, "-m", "ter,bleu", *SYSTEMS)["rankings"]
    assert [ranking["metric"] for ranking in rankings] == ["ter", "bleu"]
    for ranking in rankings:
        assert [(s["name"], s["group"], s["rank"]) for s in ranking["systems"]] == [
            ("even", 1, [1, 2]),
            ("odd", 1, [1, 2]),
            ("poor", 2, [3, 3]),
        ]
        last = ranking["pairs"][-1]
        assert last.pop("delta") > 0
        assert last == {
            "a": "odd",
            "b": "poor",
            "a_id": ranking["systems"][1]["id"],
            "b_id": ranking["systems"][2]["id"],
            "wins": 1,
            "ties": 0,
            "p": 2 / 1001,
            "significant": True,
        }


def test_rank_and_score_give_the_same_numbers():
    scored = run_json("score", "-r", "ref.txt", "odd.txt")
    for ranking in run_json(*RANK, stdin=text(lambda n: n % 4 == 1))["rankings"]:
        assert ranking["systems"][0]["score"] == scored["systems"][0]["scores"][ranking["metric"]]
        assert ranking["signature"] == scored["signatures"][ranking["metric"]]


def test_the_order_of_the_files_leaves_no_trace():
    assert run_json(*RANK, *SYSTEMS) == run_json(*RANK, *reversed(SYSTEMS))


def test_every_setting_reaches_the_test():
    write("docs.tsv", "".join(f"news\td{n // 6}\n" for n in range(120)))
    settings = {
        "test": "randomization",
        "unit": "document",
        "correction": "max-t",
        "alpha": 0.1,
        "resamples": 99,
        "seed": 0,
        "average": "domains",
    }
    flags = [f"--{name}={value}" for name, value in settings.items()]
    ranking = run_json(*RANK, "--docs", "docs.tsv", *flags, *SYSTEMS)["rankings"][0]
    assert ranking["method"] == {**settings, "units": 20}
    assert ranking["pairs"][-1]["p"] == 0.01


def test_a_warning_is_given_once_on_standard_error():
    result = run(*RANK, "--resamples", 10, *SYSTEMS)
    assert result.stderr.count("no difference can be significant") == 1
    assert "no difference can be significant" not in result.stdout


def test_the_head_to_head_table_shows_on_request_and_for_two_systems():
    assert "Head to head" not in run(*RANK, *SYSTEMS).stdout
    assert "Head to head" in run(*RANK, "--pairs", *SYSTEMS).stdout
    assert "Head to head" in run(*RANK, *SYSTEMS[:2]).stdout


@pytest.mark.parametrize(
    ("format", "start"),
    [("csv", "metric,group,"), ("markdown", "**Ranking by BLEU"), ("latex", "% Needs")],
)
def test_a_ranking_is_exported(format, start):
    assert run(*RANK, "--format", format, *SYSTEMS[:2]).stdout.startswith(start)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--alpha", "5"], "between 0 and 1"),
        (["--alpha", "nan"], "between 0 and 1"),
        (["--resamples", "0"], "Resamples"),
        (["--seed", "-1"], "seed"),
        (["--correction", "holm"], "max-t"),
        (["--docs", "short.tsv"], "short.tsv"),
    ],
)
def test_bad_input_is_refused_with_its_cause(flags, cause):
    write("short.tsv", "a\nb\n")
    assert cause in refusal(*RANK, *flags, *SYSTEMS)


def test_wmt24_is_ranked_by_document(data):
    folder = data / "wmt24" / "en-de"
    files = ["-r", folder / "refA.txt", "--docs", folder / "documents.tsv"]
    [ranking] = run_json("rank", *files, "-m", "bleu", *(folder / "systems").iterdir())["rankings"]
    assert (ranking["method"]["units"], len(ranking["pairs"])) == (171, 325)
    assert [(s["name"], round(s["score"], 2)) for s in ranking["systems"][:3]] == [
        ("TranssionMT", 34.66),
        ("ONLINE-B", 34.63),
        ("ONLINE-W", 33.43),
    ]

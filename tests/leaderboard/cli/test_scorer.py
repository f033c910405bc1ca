"""`deadheat scorer` with real child processes, against the site in this process."""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner
from django.test import Client

import scoring
from leaderboard.cli import main, site_client
from leaderboard.cli.scorer import placeholders, site
from leaderboard.cli.scorer.engines import ClaimedEntry, ScoringFailedError
from leaderboard.cli.scorer.reading import read_segment_scores
from leaderboard.models import LiveMetric, LiveScores
from leaderboard.organizing.live import scorer_tokens
from scoring import bertscore
from tests import texts
from tests.leaderboard.scorers import is_running, scores_by_name
from tests.processes import until

COUNT_WORDS = ["awk", "{print NF}", "{output}"]
PLUGIN = """
import os, time
import numpy as np
from scoring.metrics import Metric

class Lengths(Metric):
    reads_source, reads_reference, higher_is_better = True, False, False
    model = None

    def index(self, references, sources):
        if self.model is None:
            print("Loading")
            self.model = open(os.environ["LOADS"], "a").write("loaded\\n")
        assert self.options.lang == "de" and "DEADHEAT_TOKEN" not in os.environ
        return lambda output: np.array([[self.rate(*two), 1] for two in zip(sources, output)])

    def rate(self, source, line):
        if line == "crash":
            os._exit(7)
        assert line != "raise"
        return len(source)

    def score(self, totals):
        return totals[..., 0] / totals[..., 1]
"""


class Wire:
    """Carries requests to the site. Each of `faults` spoils one after the site has handled it."""

    def __init__(self):
        self.faults = []

    def __call__(self, request):
        headers = {"Authorization": request.headers["Authorization"]}
        content_type = request.headers.get("Content-Type", "")
        reply = Client().generic(
            request.method, request.url.path, request.read(), content_type, headers=headers
        )
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, Exception):
            raise fault
        return fault or httpx.Response(reply.status_code, content=reply.content)


@pytest.fixture
def wire(monkeypatch):
    wire = Wire()
    monkeypatch.setattr(site_client, "transport_to", lambda url: httpx.MockTransport(wire))
    monkeypatch.setattr(site, "_FIRST_PAUSE", 0)
    return wire


@pytest.fixture
def run(campaign, wire):
    token = scorer_tokens.make(campaign.users["olga"], campaign.task, "test")
    environment = {
        "DEADHEAT_URL": "http://testserver",
        "DEADHEAT_TOKEN": token,
        "COPY": f"x{token}",
    }

    def run(*arguments):
        options = ["scorer", "--task", "mt", "--name", "Judge", "--once"]
        return CliRunner().invoke(
            main, [*options, *map(str, arguments)], env=environment, catch_exceptions=False
        )

    return run


def shell(script, *arguments):
    return ["--", "sh", "-c", script, "sh", *arguments]


def submit_starting_with(c, word, **fields):
    assert c.send("ada", [word, *texts.output(0.2)[1:]], word, **fields).status_code == 302


def test_files_reach_the_command_as_arguments_and_the_token_does_not(campaign, run, tmp_path):
    campaign.submit("ada", "Only")
    script = """cp "${1#--src=}" "$2" "$3" "$5"; echo "$4" > "$5/argument"; env > "$5/env"
        awk '{print NF}' "$3"
    """
    result = run(
        *shell(
            script, "--src={source}", "{reference}", "{output}", "$(id); {target_lang}", tmp_path
        )
    )
    assert result.exit_code == 0, result.output
    assert (tmp_path / "source.txt").read_bytes() == texts.encoded(texts.sources())
    assert (tmp_path / "reference.txt").read_bytes() == texts.encoded(texts.reference())
    assert (tmp_path / "argument").read_text() == "$(id); de\n"
    assert (
        "PATH=" in (tmp_path / "env").read_text() and "dhs_" not in (tmp_path / "env").read_text()
    )
    words = sum(len(line.split()) for line in texts.output(0.2))
    assert scores_by_name(campaign) == {"Only": pytest.approx(words / 120)}
    assert "over 120 segments" in result.stdout
    assert run(*shell("exit 1", "{source}", "{reference}", "{output}")).exit_code == 0


@pytest.mark.parametrize("reference_free", [False, True])
def test_json_lines_go_in_and_a_file_comes_out_as_with_metricx(campaign, run, reference_free):
    campaign.submit("ada", "Only")
    script = """
import json, sys
print("Loading the model")
with open(sys.argv[2], "w") as out:
    for record in map(json.loads, open(sys.argv[1])):
        print(json.dumps(record | {"prediction": len(record["reference"][:3]) + 1}), file=out)
"""
    options = ["--lower-is-better", *["--reference-free"] * reference_free]
    assert run(*options, "--", sys.executable, "-ISc", script, "{jsonl}", "{scores}").exit_code == 0
    assert scores_by_name(campaign) == {"Only": 1 if reference_free else 4}
    assert not campaign.rankings()[-1]["higher_is_better"]


def test_each_segment_is_one_line_and_json_lines_keep_the_exact_text(tmp_path):
    text = ["a\nb\r\nc\rd\u2028e\x85f\x0cg\x1ch", "", " ü "]
    entry = ClaimedEntry(1, 1, "en-de", "en", "de", 20, text, [text], text)
    lines, records = map(Path, placeholders.filled_in(["{output}", "{jsonl}"], entry, tmp_path))
    assert lines.read_bytes().decode().splitlines() == ["a b c d e f g h", "", " ü "]
    assert [json.loads(line)["hypothesis"] for line in records.read_text().splitlines()] == text


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("0.5\r\n-1e-1\r\n", [0.5, -0.1]),
        (
            "Seed set\no\tSegment 0\tscore: 0.5\no\tSegment 1\tscore: 1\no\tscore: 0.75\n",
            [0.5, 1],
        ),
        ("o.txt\tscore: 0.75\n", "without --only_system"),
        ("", "is empty"),
        ("1\n", "has 1 score, but the test set has 2"),
        ("1\n2\n1.5\n", "has 3 scores"),
        ("1\nnan\n", "lacks 1 score of 2, first for line 2"),
        ("1\ninf\n", "line 2: “inf” is not a score"),
        ("Loading model\n1\n2\n", "Its first line is “Loading model”"),
    ],
)
def test_what_a_command_may_print(tmp_path, printed, expected):
    (path := tmp_path / "stdout").write_text(printed)
    if isinstance(expected, list):
        assert read_segment_scores(path, "The output", 2) == expected
    else:
        with pytest.raises(ScoringFailedError, match=expected):
            read_segment_scores(path, "The output", 2)


def test_an_exit_a_timeout_or_wrong_numbers_fail_one_entry_each(campaign, run, tmp_path):
    for word in ("exit", "says", "hang", "short", "fine"):
        submit_starting_with(campaign, word)
    script = """case $(head -1 "$1") in
        exit) printf 'Out of \\033memory\\0' >&2; exit 5;;
        says) echo No model; exit 1;;
        hang) trap '' TERM; sleep 60 & echo "$! $1" > "$2"; trap - TERM; wait;;
        short) echo 1;;
        *) awk '{print NF}' "$1";;
    esac"""
    result = run("--timeout", 2, *shell(script, "{output}", tmp_path / "child"))
    assert result.exit_code == 3 and list(scores_by_name(campaign)) == ["fine"]
    errors = dict(LiveScores.objects.values_list("submission__name", "error"))
    assert (
        errors["exit"]
        == "The command ended with status 5. Its last words:\nOut of \\x1bmemory\\x00"
    )
    assert "within 2 s" in errors["hang"] and "has 1 score" in errors["short"]
    assert errors["says"].endswith("Its last words:\nNo model")
    child, path = (tmp_path / "child").read_text().split()
    until(lambda: not is_running(int(child)), what="the command's child to end")
    assert not Path(path).parent.exists()
    assert run("--", *COUNT_WORDS).exit_code == 3
    assert set(scores_by_name(campaign)) == {"fine", "hang"}
    assert run("--retry", "--", *COUNT_WORDS).exit_code == 0 and len(scores_by_name(campaign)) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "no-such-program", "{output}"], "There is no program “no-such-program”"),
        (["--", "cat {output}"], "Give its words apart"),
        (["--", "cat", "{source}"], "Give it {output} or {jsonl}"),
        (["--", "cat", "{output}", "--ref={refrence}"], "Write {reference}"),
        (["--reference-free", "--", "cat", "{output}", "{reference}"], "does not go with"),
        (["--test-set", "typo", "--", *COUNT_WORDS], "no test set “typo”"),
        (["--token", "dhs_wrong", "--", *COUNT_WORDS], "wrong or revoked"),
        (["--metric", "bleu"], "BLEU is not the mean of its segments' scores"),
        (["--metric", "rouge1", "--", "cat"], "either a command"),
    ],
)
def test_a_mistake_in_the_line_makes_no_metric(run, arguments, cause):
    result = run(*arguments)
    assert result.exit_code in (1, 2) and cause in result.stderr
    assert not LiveMetric.objects.exists()


def test_a_command_that_cannot_start_stops_the_scorer_and_fails_no_entry(campaign, run, tmp_path):
    campaign.submit("ada", "Only")
    (script := tmp_path / "script").write_text("#!/no/such/python\n")
    script.chmod(0o700)
    for command in ([script], ["env", "no-such-program"]):
        result = run("--", *command, "{output}")
        assert result.exit_code == 1 and "start" in result.stderr
    assert run("--", *COUNT_WORDS).exit_code == 0 and LiveScores.objects.get().attempts == 1


def test_lost_replies_and_a_restarting_site_cost_no_second_run(campaign, run, wire, tmp_path):
    for number in range(2):
        campaign.submit("ada", f"No. {number}", seed=number)
    lost = httpx.ReadError("reset")
    wire.faults = [None, lost, httpx.Response(502), None, lost, httpx.Response(404, text="Proxy")]
    result = run(*shell('echo >> "$2"; awk "{print NF}" "$1"', "{output}", tmp_path / "runs"))
    assert result.exit_code == 0 and "keeps trying" in result.stderr
    assert len(scores_by_name(campaign)) == 2 and (tmp_path / "runs").read_text() == "\n\n"
    wire.faults = [lost]
    assert "No answer from http://testserver" in run("--", *COUNT_WORDS).stderr


def test_a_command_that_writes_without_end_is_stopped(campaign, run, monkeypatch):
    monkeypatch.setenv("DEADHEAT_MAX_UPLOAD_BYTES", "1000")
    campaign.submit("ada", "Only")
    for redirection, name in [("", "stdout"), (">&2", "stderr"), ('> "$2"', "scores.out")]:
        script = f"seq 1000 {redirection}; sleep 60"
        result = run("--retry", "--timeout", 10, *shell(script, "{output}", "{scores}"))
        assert f"The program's {name}: " in result.stderr and "the limit" in result.stderr


def test_scores_that_the_site_no_longer_wants_are_not_reported_as_stored(campaign, run, wire):
    campaign.submit("ada", "Only")
    wire.faults = [None, httpx.Response(200, json={"held": False})]
    result = run("--", *COUNT_WORDS)
    assert not result.stdout and "no longer wants" in result.stderr


def test_a_built_in_mean_gives_the_librarys_score(campaign, run):
    campaign.submit("ada", "Only")
    assert run("--metric", "rouge1").exit_code == 0
    expected = scoring.score(texts.output(0.2), [texts.reference()], "rouge1").score
    assert scores_by_name(campaign) == {"Only": pytest.approx(expected)}


def test_a_plug_in_is_loaded_once_for_all_test_sets_and_again_only_after_a_crash(
    campaign, run, tmp_path, monkeypatch
):
    (tmp_path / "lengths.py").write_text(PLUGIN)
    (about := tmp_path / "lengths-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Name: lengths\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[deadheat.metrics]\nlengths = lengths:Lengths\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("LOADS", str(tmp_path / "loads"))
    campaign.add_test_set("blind", references=[], sources=["Four"] * 120)
    for word in ("raise", "crash", "after", "primary"):
        submit_starting_with(campaign, word)
    submit_starting_with(campaign, "blind", test_set="blind")
    assert run("--metric", "lengths").exit_code == 3
    assert (tmp_path / "loads").read_text() == "loaded\n" * 2
    assert set(scores_by_name(campaign)) == {"after", "primary"}
    assert scores_by_name(campaign, test_set="blind") == {"blind": 4}
    errors = dict(LiveScores.objects.values_list("submission__name", "error"))
    assert "AssertionError" in errors["raise"] and errors["crash"].endswith("ended with status 7.")
    assert not LiveMetric.objects.get().higher_is_better


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the neural extra")
def test_a_real_model_ranks_a_paraphrase_between_the_reference_and_other_text(
    campaign, run, monkeypatch
):
    monkeypatch.setenv(bertscore.MODEL_VARIABLE, "sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.setenv(bertscore.LAYER_VARIABLE, "4")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    reference = ["The ferry leaves at noon.", "Snow blocked the road.", "She sold her old bike."]
    outputs = {
        "Same": reference,
        "Close": ["The boat departs at midday.", "Snow closed the street.", "She sold a bicycle."],
        "Far": ["Taxes rise again.", "He likes soup.", "It is a Tuesday."],
    }
    campaign.add_test_set("en", ["bleu"], [reference], texts.sources(3), documents=False)
    for name, output in outputs.items():
        assert campaign.send("ada", output, name, test_set="en").status_code == 302
    result = run("--metric", "bertscore")
    assert result.exit_code == 0, result.output
    scores = scores_by_name(campaign, test_set="en")
    assert scores["Same"] == pytest.approx(100, abs=1e-3)
    assert 95 > scores["Close"] > scores["Far"] + 15 > 15

"""Real scorers on a real site: killed, interrupted, cut off and racing."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests import texts
from tests.leaderboard.scorers import is_running
from tests.processes import until
from tests.remote import TASK, Remote

# It notes its process and its file, waits for a gate to open, and then counts words.
GATED = (
    'echo "$$ $1" >> "$2/runs"; until [ -e "$2/open" ]; do sleep 0.1; done; awk "{print NF}" "$1"'
)


def start_scorer(remote, *arguments):
    token = remote.tokens["olga"]["Authorization"].removeprefix("Bearer ")
    command = [sys.executable, "-m", "leaderboard.cli", "scorer", "--task", "mt", "--name", "Judge"]
    settings = {"DEADHEAT_URL": remote.site.url, "DEADHEAT_TOKEN": token}
    return remote.site.start([*command, *arguments], **settings)


def judged(site, count):
    return {one["name"]: one["score"] for one in site.ranked("mt", "en-de", count)[-1]["systems"]}


def test_a_killed_or_interrupted_scorer_and_a_restart_of_the_site_lose_nothing(embedded, tmp_path):
    def start_until_run(number):
        scorer = start_scorer(remote, "--", "sh", "-c", GATED, "sh", "{output}", tmp_path)
        scorer.wait_for(lambda: len(runs.read_text().splitlines()) == number)
        return scorer

    (runs := tmp_path / "runs").touch()
    embedded.start_all()
    remote = Remote(embedded, "ada", metrics="bleu")
    remote.submit("ada", "Only")
    for number, stop in enumerate([signal.SIGKILL, signal.SIGINT], 1):
        start_until_run(number).signal(stop)
        command, path = runs.read_text().split()[-2:]
        until(lambda: not is_running(int(command)) and not Path(path).exists())  # noqa: B023

    survivor = start_until_run(3)
    embedded.server.kill()
    (tmp_path / "open").touch()
    survivor.wait_for(lambda: "keeps trying" in survivor.output)
    embedded.serve()
    remote.submit("ada", "Later")
    words = sum(len(line.split()) for line in texts.reference()) / 120
    assert judged(embedded, 2) == pytest.approx({"Only": words, "Later": words})
    assert len(runs.read_text().splitlines()) == 4


def test_on_postgresql_claims_at_once_make_one_metric_and_never_share_an_entry(deployed):
    deployed.environment["DEADHEAT_LEASE_SECONDS"] = "600"
    deployed.serve()
    remote = Remote(deployed, "ada", metrics="bleu")
    numbers = [remote.submit("ada", f"No. {number}") for number in range(6)]

    def claim(number):
        path = f"{TASK}/scorers/scorer{number}/claims"
        return remote.call("olga", "POST", path, json={"label": "Judge"})["entry"]

    with ThreadPoolExecutor(12) as pool:
        entries = [entry for entry in pool.map(claim, range(12)) if entry]
    assert sorted(entry["submission"] for entry in entries) == numbers
    assert [one["metric"] for one in deployed.ranking("mt", "en-de")] == ["bleu", "judge"]

"""A scorer that a test plays by hand, through the API."""

import json
from datetime import timedelta
from pathlib import Path

from django.test import Client
from django.utils import timezone

from leaderboard.models import LiveMetric, LiveScores, SeenScorer
from leaderboard.organizing.live import scorer_tokens
from tests.leaderboard.campaign import upload, work


def shares_right(entry):
    """Return, for each segment, the share of its words that are not wrong."""
    return [1 - line.count("falsch") / len(line.split()) for line in entry["output"]]


def is_running(pid):
    """Return whether the process is there, and is more than a zombie that nobody has reaped."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def let_leases_end():
    LiveScores.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def let_scorers_vanish():
    SeenScorer.objects.update(seen_at=timezone.now() - timedelta(hours=3))


def press(c, action, **fields):
    """Press a button on the page of the first live metric."""
    path = f"/manage/mt/scorers/{LiveMetric.objects.first().pk}/"
    response = c.post("olga", path, action=action, **fields)
    work()
    return response


class PlayedScorer:
    def __init__(self, c, process="one", token=None, **declared):
        self.token = token or scorer_tokens.make(c.users["olga"], c.task, process)
        self.path = f"/api/v1/tasks/mt/scorers/{process}"
        self.declared = {"label": "Judge", "machine": f"gpu-{process}", **declared}

    def send(self, path, body=None, method="post", **form):
        call = getattr(Client(headers={"Authorization": f"Bearer {self.token}"}), method)
        if body is None:
            return call(self.path + path, form)
        return call(self.path + path, body, content_type="application/json")

    def ask(self, **changes):
        return self.send("/claims", self.declared | changes)

    def refusal(self, **changes):
        response = self.ask(**changes)
        assert response.status_code == 422, response.content
        return response.json()["detail"]

    def claim(self, **changes):
        response = self.ask(**changes)
        assert response.status_code == 200, response.content
        return response.json()["entry"]

    def post(self, entry, scores=None):
        content = json.dumps(shares_right(entry) if scores is None else scores).encode()
        return self.send(f"/claims/{entry['claim']}/scores", file=upload(content)).json()

    def fail(self, entry, error="It broke.", **report):
        return self.send(f"/claims/{entry['claim']}/failure", {"error": error, **report}).json()

    def renew(self, entry):
        return self.send(f"/claims/{entry['claim']}/renewal").json()["held"]

    def leave(self):
        return self.send("", {}, method="delete").json()

    def score_all(self, **changes):
        """Score all that waits, and return the entries as they were handed out."""
        entries = []
        while entry := self.claim(**changes):
            assert self.post(entry) == {"held": True}
            entries.append(entry)
        work()
        return entries


def ids(entries):
    return [entry["submission"] for entry in entries]


def scores_by_name(c, metric="judge", by=None, **query):
    [ranking] = [one for one in c.rankings(by, **query) if one["metric"] == metric]
    return {system["name"]: system["score"] for system in ranking["systems"]}

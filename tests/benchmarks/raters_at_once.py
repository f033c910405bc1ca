"""Simulated raters on a running site, and the check of what it stored. Their scores are made up.

They know only what a browser does: the pages, and the route by which the script saves an answer.
"""

import html
import json
import random
import re
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx

from tests.processes import until
from tests.remote import SET

SCREEN = re.compile(r"/passages/(\d+)/(\d+)/$")
STORED = """
import json
fields = "assignment__passage", "assignment", "screen", "place"
more = "position", "is_spoiled", "submission_ids", "scores", "errors", "answered_at"
print(json.dumps(list(Item.objects.values(*fields, *more)), default=str))
"""


class RoundIsClosedError(Exception):
    """The site has refused a request, as the round is closed."""


class SimulatedRater:
    """Rates until no work is left, and sends a request again for as long as it gets no reply."""

    def __init__(self, site, link, *, uses_script, pause=0.0):
        # There is no TLS on loopback, so each client is spared the loading of certificates.
        self.http = httpx.Client(base_url=site.url, timeout=60, trust_env=False, verify=False)
        self.start, self.uses_script, self.pause = urlsplit(link).path, uses_script, pause
        self.random = random.Random(link)
        self.shown = []  # It has the assignment, screen and place of each item that came up.
        self.acknowledged = {}  # By those, it has the last score and errors that were confirmed.
        self.saves = Counter()  # By those, it counts the different answers that were confirmed.
        self.seconds = defaultdict(list)
        self.unanswered_requests = 0

    def work(self):
        with self.http:
            page = self.request("a page", "GET", self.start).text
            ask = html.unescape(re.search(r'action="([^"]*/next)"', page)[1])
            path = self.request("a new passage", "POST", ask).headers["Location"]
            try:
                while SCREEN.search(path):
                    path = self.rate_screen(path, ask)
            except RoundIsClosedError:
                return

    def rate_screen(self, path, ask):
        """Return where the rater goes next."""
        page = self.request("a page", "GET", path).text
        screen = tuple(map(int, SCREEN.search(path).groups()))
        items = [(*screen, int(place)) for place in re.findall(r'data-place="(\d+)"', page)]
        assert items, page
        self.shown += items
        if not self.uses_script:
            return self.send_form(path, items)
        for item in items:
            self.send_answer(path, item)
        following = re.search(r'data-next="([^"]*)"', page)[1]
        return following or self.request("a new passage", "POST", ask).headers["Location"]

    def send_form(self, path, items):
        self.think(len(items))
        scores = {item: self.random.randint(0, 100) for item in items}
        form = {f"score-{item[-1]}-1": score for item, score in scores.items()}
        reply = self.request("a screen's form", "POST", path, data=form | {"go": "on"})
        for item, score in scores.items():
            self.note(item, score, [])
        return reply.headers["Location"]

    def send_answer(self, path, item):
        """One in five is revised, and the first version then comes again, as if it was delayed."""
        self.think(1)
        revisions = [1, 2, 1] if self.random.random() < 0.2 else [1]
        scores = dict(enumerate(self.random.sample(range(101), 2), 1))
        for revision in revisions:
            errors = [[None, None, "major"]] * (scores[revision] < 30)
            body = {"scores": [scores[revision]], "errors": errors, "revision": revision}
            self.request("an answer", "POST", f"{path}answer", json=body | {"place": item[-1]})
            if revision > self.saves[item]:
                self.note(item, scores[revision], errors)

    def note(self, item, score, errors):
        self.acknowledged[item] = [score], errors
        self.saves[item] += 1

    def think(self, items):
        time.sleep(self.random.uniform(0, 2 * self.pause * items))

    def request(self, kind, method, path, **options):
        def attempt():
            start = time.perf_counter()
            try:
                reply = self.http.request(method, path, **options)
            except httpx.TransportError:
                self.unanswered_requests += 1
                return None
            self.seconds[kind].append(time.perf_counter() - start)
            return reply

        reply = until(attempt, what="the server to come back")
        if reply.status_code == 409:
            raise RoundIsClosedError
        assert reply.status_code in (200, 302), (reply.status_code, reply.text)
        return reply


class RatingCrowd:
    """A new round of all entries, with its raters. One in four has no JavaScript."""

    def __init__(self, remote, raters, segments, pause=0.0):
        self.site = remote.site
        body = {"submissions": remote.accepted, "segments": segments, "raters": raters}
        self.round = remote.call(
            "olga", "POST", f"{SET}/rounds", json=body | {"marks_errors": True}
        )
        self.raters = [
            SimulatedRater(self.site, link, uses_script=number % 4 != 3, pause=pause)
            for number, link in enumerate(self.round["links"])
        ]

    @property
    def answers(self):
        return sum(len(rater.acknowledged) for rater in self.raters)

    def work(self, interruption, after_answers):
        """Let all rate at once, and call `interruption` once that many answers are confirmed."""
        with ThreadPoolExecutor(len(self.raters)) as pool:
            working = [pool.submit(rater.work) for rater in self.raters]

            def is_time():
                return self.answers >= after_answers or all(one.done() for one in working)

            until(is_time, 600, f"{after_answers} answers", pause=0.01)
            interruption()
        for one in working:
            one.result()

    def kill_and_restart(self):
        self.site.server.kill()
        self.site.serve()

    def assert_nothing_is_lost_or_doubled(self):
        """Return the stored items."""
        stored = json.loads(self.site.shell(STORED))
        by_key = {(one["assignment"], one["screen"], one["place"]): one for one in stored}
        answered = {
            key: (one["scores"], one["errors"]) for key, one in by_key.items() if one["scores"]
        }
        confirmed = {key: answer for one in self.raters for key, answer in one.acknowledged.items()}
        assert answered == confirmed, "The stored answers are not those that were confirmed."
        shown = [item for rater in self.raters for item in rater.shown]
        assert len(shown) == len(set(shown)), "An item came up twice."
        handed_out = {(one["assignment__passage"], one["assignment"]) for one in stored}
        assert len(handed_out) == len(dict(handed_out)), "A passage was handed out twice."
        real = [one for one in stored if not one["is_spoiled"]]
        outputs = [(one["position"], pk) for one in real for pk in one["submission_ids"]]
        assert len(outputs) == len(set(outputs)), "An output has two answers."
        return stored

    def assert_all_is_rated(self, stored):
        rated = [one for one in stored if one["answered_at"] and not one["is_spoiled"]]
        expected = self.round["segments"] * len(self.round["submissions"])
        assert sum(len(one["submission_ids"]) for one in rated) == expected
        assert self.answers == len(stored) and "Traceback" not in self.site.logs

"""A scorer's work: ask for an entry, score it, post the result, and ask again."""

import time
from dataclasses import dataclass, field
from statistics import fmean

import click

from leaderboard.cli.offline.console import print_result, warn
from leaderboard.cli.scorer.engines import ClaimedEntry, Engine, ScoringFailedError
from leaderboard.cli.scorer.site import Offer, ScorerSite
from scoring.tables.text import printable
from scoring.wording import counted, decimals

# With nothing to do, the pauses between requests grow from the first of these to the second.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 5.0
_RENEWALS_A_LEASE = 4


class ClaimLostError(Exception):
    """The site no longer wants this scorer's score for the entry."""


class _Watchman:
    """Keeps the claim on an entry for as long as its scoring may take."""

    def __init__(self, site: ScorerSite, entry: ClaimedEntry, timeout: float) -> None:
        self._site, self._entry, self._timeout = site, entry, timeout
        self._started = self._renewed = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def __call__(self) -> None:
        if self.seconds > self._timeout:
            message = f"No scores came within {self._timeout:g} s (--timeout)."
            raise ScoringFailedError(message, timed_out=True)
        if time.monotonic() - self._renewed > self._entry.lease_seconds / _RENEWALS_A_LEASE:
            if not self._site.renew(self._entry):
                raise ClaimLostError
            self._renewed = time.monotonic()


@dataclass
class ScorerLoop:
    site: ScorerSite
    engine: Engine
    label: str
    test_sets: list[str]
    timeout: float
    retry: bool
    _said: set[str] = field(default_factory=set, init=False)

    def run(self, *, once: bool) -> Offer:
        """Work until stopped. With `once`, return the site's last answer when no entry waits.

        That includes the entries that other scorers hold, as those may have been killed.
        """
        pause = SHORTEST_PAUSE
        while True:
            traits = self.engine.traits
            offer = self.site.claim(self.label, traits, self.test_sets, retry=self.retry)
            self._tell(offer.notes)
            if offer.entry:
                self._work_on(offer.entry)
                pause = SHORTEST_PAUSE
                continue
            if once and not offer.waiting:
                return offer
            if pause == SHORTEST_PAUSE:
                click.echo(printable(_why_idle(offer)), err=True)
            time.sleep(pause)
            pause = min(1.5 * pause, LONGEST_PAUSE)

    def _tell(self, notes: list[str]) -> None:
        for note in notes:
            if note not in self._said:
                warn(note)
        self._said = set(notes)

    def _work_on(self, entry: ClaimedEntry) -> None:
        watchman = _Watchman(self.site, entry, self.timeout)
        try:
            scores = self.engine.score(entry, watchman)
            if not self.site.post_scores(entry, scores):
                raise ClaimLostError
        except ClaimLostError:
            warn(f"{entry}: the site has its scores already, or no longer wants this scorer's.")
        except ScoringFailedError as error:
            self.site.post_failure(entry, error)
            lines = f"{entry} failed: {error}".split("\n")
            click.echo("\n  ".join(map(printable, lines)), err=True)
        else:
            mean = fmean(scores)
            result = f"{mean:.{decimals([mean])}f} over {counted(len(scores), 'segment')}"
            print_result(printable(f"{entry}: {result}, in {watchman.seconds:.1f} s") + "\n")


def _why_idle(offer: Offer) -> str:
    if offer.waiting:
        return f"{offer.label}: other scorers hold all the entries that are left."
    failed = f" Failed: {offer.failed:,}." if offer.failed else ""
    return f"{offer.label}: nothing is left to score.{failed} Waiting for new entries."

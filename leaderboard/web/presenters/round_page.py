"""What a round's page shows its organizers. While the round is open, that is no system's score."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.urls import reverse

from leaderboard.models import Round, Submission
from leaderboard.organizing.rounds import rater_reports, results
from leaderboard.rating import claims, progress
from leaderboard.results import labels
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters import round_plans, round_raters
from leaderboard.web.presenters.elements import Notice


@dataclass(frozen=True)
class SystemOfRound:
    name: str
    url: str
    is_out: bool  # It was withdrawn or disqualified after the round opened.


@dataclass(frozen=True)
class CriterionResult:
    label: str
    ranking_url: str  # It is empty if the metric was taken off the test set, or is not shown yet.
    is_taken_off: bool
    is_official: bool
    export_url: str


@dataclass(frozen=True)
class RoundPage:
    role: PhaseRole
    round: Round

    @property
    def live(self) -> bool:
        """Tell whether the round is open, or its rankings are being made."""
        test_set = self.round.test_set
        is_new_version_due = test_set.version != test_set.shown_version
        return self.round.is_open or is_new_version_due or self.tie_break.is_awaited

    @cached_property
    def tie_break(self) -> round_plans.TieBreakPart:
        return round_plans.tie_break_part(self.role, self.round)

    @cached_property
    def progress(self) -> progress.RoundProgress:
        return progress.of_round(self.round)

    @cached_property
    def raters(self) -> list[round_raters.RaterRow]:
        return round_raters.rows(self.round, rater_reports.of_round(self.round))

    @property
    def notices(self) -> list[Notice]:
        """Return what keeps an open round from its end, or that it has come to it."""
        if self.progress.is_complete:
            return [Notice("Every segment is rated, so the round is ready to close.", "success")]
        if claims.is_paused(self.round):
            cause = "test set is hidden" if self.round.test_set.hidden else "task is archived"
            return [Notice(f"Raters see nothing of this round while the {cause}.", "warning")]
        if self.progress.stranded.passages:
            stuck = (
                "The work is stuck, as no rater may take what is left. Add a rater, or see below "
                "what keeps each one from it."
            )
            return [Notice(stuck if self.raters else "Add a rater to start the work.", "warning")]
        return self._about_a_team_without_raters()

    @property
    def systems(self) -> list[SystemOfRound]:
        """Return them by name, an order that says nothing of their scores."""
        test_set = self.round.test_set
        named = labels.of_entries(self.role, self._entries, {})
        systems = [
            SystemOfRound(
                name=named[str(entry.pk)].full_name,
                url=reverse("submission", args=[test_set.task.slug, test_set.slug, entry.pk]),
                is_out=not entry.active,
            )
            for entry in self._entries
        ]
        return sorted(systems, key=lambda system: system.name.casefold())

    @property
    def results(self) -> list[CriterionResult]:
        round_, test_set = self.round, self.round.test_set
        measures = results.measures_of(round_, test_set.shown_version)
        rankings = {
            one.scores_key: f"{test_set.get_absolute_url()}?{urlencode({'metric': one.name})}"
            for one in measures
        }
        keys = [one.scores_key for one in test_set.version.measures]
        export = reverse("round-ratings", args=[test_set.task.slug, test_set.slug, round_.pk])
        return [
            CriterionResult(
                label=label,
                ranking_url=rankings.get(round_.scores_key(index), ""),
                is_taken_off=round_.scores_key(index) not in keys,
                is_official=round_.scores_key(index) == keys[0],
                export_url=f"{export}?criterion={index + 1}",
            )
            for index, label in enumerate(round_.labels)
        ]

    @cached_property
    def _entries(self) -> list[Submission]:
        return list(self.round.submissions.select_related("team"))

    def _about_a_team_without_raters(self) -> list[Notice]:
        working = claims.Claims(self.round).working_raters()
        kept_from = set(working.values_list("rater__team", flat=True))
        for entry in self._entries:
            if kept_from == {entry.team_id}:
                text = (
                    f"Every rater who gets work is kept from “{entry.team}”, so nobody rates its "
                    "entries. Add a rater who is not."
                )
                return [Notice(text, "warning")]
        return []

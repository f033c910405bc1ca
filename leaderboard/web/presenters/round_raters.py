"""How the pages describe a round's raters."""

from dataclasses import dataclass

from django.urls import reverse

from leaderboard.models import Round, RoundRater, Team
from leaderboard.organizing.rounds.rater_reports import RaterReport
from leaderboard.rating import links
from leaderboard.rating.own_teams import OwnEntries
from leaderboard.web.presenters.elements import Link, Tag
from scoring.rating.attention import AttentionVerdict

_VERDICTS = {
    AttentionVerdict.NOTICES: Tag("notices them", "approved"),
    AttentionVerdict.MISSES: Tag("misses too many", "failed"),
    AttentionVerdict.TOO_FEW: Tag("too few to tell"),
}


@dataclass(frozen=True)
class RaterRow:
    report: RaterReport
    url: str
    is_without_work: bool  # as too few of the round's systems are from other teams

    @property
    def name(self) -> str:
        return self.report.round_rater.rater.name

    @property
    def team(self) -> Team | None:
        return self.report.round_rater.rater.team

    @property
    def has_link(self) -> bool:
        return links.works(self.report.round_rater.rater)

    @property
    def tags(self) -> list[Tag]:
        tags = []
        if self.report.round_rater.left_out:
            tags.append(Tag("left out", "failed"))
        if not self.has_link:
            tags.append(Tag("link revoked", "pending"))
        if self.is_without_work:
            tags.append(Tag("too few other systems", "pending"))
        return tags

    @property
    def pace(self) -> str:
        """Return the median time for an output, or nothing before the first answer."""
        seconds = self.report.median_seconds
        if seconds is None:
            return ""
        return f"{seconds:,.{1 if seconds < 10 else 0}f} s"

    @property
    def verdict(self) -> Tag:
        return _VERDICTS[self.report.attention.verdict]

    @property
    def about_copies(self) -> str:
        """Return a phrase such as "9 of 10 scored lower", or nothing without any copy."""
        found = self.report.attention
        return f"{found.lower:,} of {found.copies:,} scored lower" if found.copies else ""


def rows(round_: Round, reports: list[RaterReport]) -> list[RaterRow]:
    without_work = OwnEntries.of(round_).raters_without_work()
    return [
        RaterRow(one, url_of(one.round_rater), one.round_rater.pk in without_work)
        for one in reports
    ]


def url_of(round_rater: RoundRater) -> str:
    test_set = round_rater.round.test_set
    arguments = [test_set.task.slug, test_set.slug, round_rater.round_id, round_rater.rater_id]
    return reverse("round-rater", args=arguments)


def other_rounds(round_rater: RoundRater) -> list[Link]:
    """Return links to the same rater's pages in their other rounds."""
    others = round_rater.rater.in_rounds.exclude(pk=round_rater.pk)
    return [
        Link(f"{one.round} ({one.round.test_set})", url_of(one))
        for one in others.select_related("round__test_set__task")
    ]

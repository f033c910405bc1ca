"""The pages that ask before a round is closed or deleted. They tell nothing of any score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.urls import reverse

from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Part, Round, Submission
from leaderboard.organizing.rounds import closing
from leaderboard.organizing.rounds.deleting import RoundLoss
from leaderboard.organizing.rounds.tally import Tally
from leaderboard.results import labels
from leaderboard.rules import audit
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters.elements import Link, Notice
from scoring.rating.significance import fewest_units
from scoring.wording import counted, listed


@dataclass(frozen=True)
class ClosePage:
    refusals: list[Notice]  # With one, it cannot be closed.
    rated: str
    not_counting: list[str]
    warnings: list[str]
    metrics: str
    who_sees: str
    is_noted_publicly: bool


def close_page(role: PhaseRole, round_: Round, tally: Tally) -> ClosePage:
    return ClosePage(
        refusals=_why_it_stays_open(round_, tally),
        rated=f"{len(tally.rated_positions):,} of its {counted(tally.segments, 'segment')} "
        f"{'is' if len(tally.rated_positions) == 1 else 'are'} rated, with "
        f"{counted(tally.ratings, 'rating')} that will count.",
        not_counting=list(_not_counting(tally)),
        warnings=list(_warnings(role, round_, tally)),
        metrics=_metrics(round_.labels),
        who_sees=_who_sees(role, round_, tally),
        is_noted_publicly=audit.is_under_way(role.phase),
    )


def warning_about_official(role: PhaseRole, tally: Tally) -> str:
    """Return a warning if the round would lack primary entries as the official metric."""
    if outside := tally.primaries_outside:
        return (
            "Some primary entries are not rated in this round, and would have no official rank: "
            f"{_names(role, outside)}."
        )
    return ""


def lost_items(loss: RoundLoss) -> list[str]:
    """Return all that a round's deletion takes along."""
    items = [counted(loss.ratings, "rating")]
    if names := [measure.label for measure in loss.measures]:
        items.append(f"{_metrics(names)}, from every version of the test set")
    if loss.raters == 1:
        items.append("1 rater who is in no other round, whose link stops working")
    elif loss.raters:
        items.append(f"{loss.raters:,} raters who are in no other round, whose links stop working")
    return items


def _why_it_stays_open(round_: Round, tally: Tally) -> list[Notice]:
    arguments = [round_.test_set.task.slug, round_.test_set.slug, round_.pk]
    if not tally.ratings:
        link = Link("Delete the round", reverse("delete-round", args=arguments))
        return [Notice(closing.NO_RATINGS, "warning", link)]
    if reason := closing.why_name_is_taken(round_):
        link = Link("Rename the round", reverse("round-settings", args=arguments))
        return [Notice(reason, "warning", link)]
    return []


def _not_counting(tally: Tally) -> Iterator[str]:
    if unrated := tally.segments - len(tally.rated_positions):
        yield f"{counted(unrated, 'segment')} without a full set of ratings"
    if tally.unfinished_ratings:
        yield (
            f"{counted(tally.unfinished_ratings, 'rating')} in a segment that was left half done, "
            "or in a passage that counts for another rater"
        )
    if tally.ratings_of_left_out:
        yield f"{counted(tally.ratings_of_left_out, 'rating')} by raters whom you left out"
    if tally.dropped:
        yield f"{counted(tally.dropped, 'rated segment')} that a correction has dropped since"


def _warnings(role: PhaseRole, round_: Round, tally: Tally) -> Iterator[str]:
    needed = fewest_units(round_.test_set.method.alpha)
    if tally.units < needed:
        yield (
            f"With only {counted(tally.units, tally.unit)} rated, no difference can be "
            f"significant. That takes {needed} at the very least."
        )
    if tally.unranked:
        yield (
            "The ranking will lack those that have no rating or are no longer in the running: "
            f"{_names(role, tally.unranked)}."
        )


def _who_sees(role: PhaseRole, round_: Round, tally: Tally) -> str:
    test_set, part = round_.test_set, role.default_part
    if test_set.hidden:
        return "Only organizers see its results for as long as the test set is hidden."
    if part is None:
        return "Organizers see its results at once, and others when the task shows its scores."
    at_once = "Its results show at once to all who may see the scores."
    if part != Part.PUBLIC:
        return at_once
    if round_.breaks_tie_of_id:
        return "Organizers see its results at once, and others at the results date."
    positions = ScoredPart.of(test_set.version, part).positions.tolist()
    if public := len(tally.rated_positions.intersection(positions)):
        return (
            f"{at_once} Until the results date, participants get the ranking on the "
            f"{counted(public, 'rated segment')} of the public part, and see who was rated."
        )
    return (
        "Organizers see its results at once. Others do at the results date, as no rated segment "
        "is in the public part."
    )


def _metrics(names: Sequence[str]) -> str:
    quoted = listed([f"“{name}”" for name in names], most=len(names))
    return f"the metric {quoted}" if len(names) == 1 else f"the metrics {quoted}"


def _names(role: PhaseRole, entries: Sequence[Submission]) -> str:
    return listed([label.full_name for label in labels.of_entries(role, entries, {}).values()])

"""What a round will cost and what it can show, before it opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from leaderboard.models import Passage, Round
from leaderboard.organizing.rounds import earlier_ratings, pace
from leaderboard.organizing.rounds.earlier_ratings import EarlierRatings
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.rating.effort import Pace, SegmentToRate, effort_of
from scoring.rating.significance import RatedSegments, detectable_gap, fewest_units
from scoring.wording import counted

# Each try resamples a little, and a task may have many kinds of rating that are too thin.
_MOST_RATINGS_TRIED = 6
_NO_RATINGS = (
    "The gap is not known yet. That takes a closed round or uploaded human ratings in this task, "
    "for two systems on ten or more documents."
)


@dataclass(frozen=True)
class RoundEstimate:
    """The figures, each with whole sentences for the organizer that give it and its basis."""

    segments: int
    documents: int | None  # None in a test set without document ids
    items: int  # after merging identical outputs, and with the spoiled copies
    hours: float  # of all raters together
    about_hours: str
    gap: float | None
    about_gap: str  # Without a gap this says why, unless the warning does.
    warning: str  # This is blank unless the round is too small to tell any systems apart.


def estimate(round_: Round, passages: Sequence[Passage]) -> RoundEstimate:
    """Estimate a round of these passages. Neither they nor the round need to be saved.

    The round gives its test set and its settings, and the passages their positions and outputs.
    """
    effort = effort_of(_segments_to_rate(passages), pace.chores_of(round_))
    own_pace = pace.pace_in(round_.test_set.task)
    hours = effort.seconds * (own_pace.factor if own_pace else 1) / 3600
    planned = _planned_segments(round_, passages)
    warning = _warn_of_too_few(planned, round_.test_set.method.alpha)
    gap, about_gap = (None, "") if warning else _gap(round_, passages, planned)
    return RoundEstimate(
        segments=planned.count,
        documents=planned.units.documents,
        items=effort.items,
        hours=hours,
        about_hours=_describe_hours(hours, effort.items, own_pace),
        gap=gap,
        about_gap=about_gap,
        warning=warning,
    )


def _segments_to_rate(passages: Sequence[Passage]) -> list[SegmentToRate]:
    return [
        SegmentToRate(source, outputs, has_audio=bool(audio))
        for passage in passages
        for source, audio, *outputs in zip(
            passage.sources, passage.audio, *passage.outputs.values(), strict=True
        )
    ]


def _planned_segments(round_: Round, passages: Sequence[Passage]) -> RatedSegments:
    test_set = round_.test_set
    columns = test_set.version.columns("document", "domain")
    documents, domains = (columns.get(name, []) for name in ("document", "domain"))
    whole = RatedSegments(test_set.segment_count, documents if any(documents) else None, domains)
    return whole.only([position for passage in passages for position in passage.positions])


def _warn_of_too_few(planned: RatedSegments, alpha: float) -> str:
    units, needed = planned.units, fewest_units(alpha)
    if units.count >= needed:
        return ""
    return (
        f"With only {counted(units.count, units.kind)}, no difference between two systems can be "
        f"significant, however large it is. That takes at least {needed}."
    )


def _gap(
    round_: Round, passages: Sequence[Passage], planned: RatedSegments
) -> tuple[float | None, str]:
    """Return the gap by the most telling ratings that are enough to go by, and its sentences."""
    test_set, units = round_.test_set, planned.units
    if units.count < TOO_FEW_TO_BOOTSTRAP:
        few = counted(units.count, units.kind)
        return None, f"With only {few}, a system must win nearly all of them to be called better."
    ids = set(passages[0].outputs)
    for earlier in islice(earlier_ratings.most_telling_first(test_set, ids), _MOST_RATINGS_TRIED):
        gap = detectable_gap(
            earlier.tables, earlier.segments, planned, systems=len(ids), method=test_set.method
        )
        if gap is not None:
            return gap, _describe_gap(gap, earlier, is_elsewhere=earlier.test_set != test_set)
    return None, _NO_RATINGS


def _describe_gap(gap: float, earlier: EarlierRatings, *, is_elsewhere: bool) -> str:
    source = f"“{earlier.measure.label}”" + (f" in {earlier.test_set}" if is_elsewhere else "")
    rounded = float(f"{gap:.2g}")
    points = "1 point" if rounded == 1 else f"{rounded:g} points"
    found = f"A true gap of about {points} would be found four times in five"
    if not earlier.were_uploaded:
        return f"{found}, going by the ratings of {source}."
    return (
        f"{found}, going by the uploaded ratings of {source} and on their scale. If those gave a "
        "document's systems to different raters, a round will find smaller gaps."
    )


def _describe_hours(hours: float, items: int, own_pace: Pace | None) -> str:
    work = f"Rating {counted(items, 'output')} will take about {_duration(hours)} in all"
    if own_pace:
        return f"{work}, at the pace of this task's raters so far."
    return f"{work}, at the pace of WMT24's annotators. Yours may take half or twice as long."


def _duration(hours: float) -> str:
    if hours < 1.5:
        return counted(max(1, round(hours * 60)), "minute")
    return counted(round(hours), "hour")

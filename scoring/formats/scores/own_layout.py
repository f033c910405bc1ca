"""Laying out the segments that score files name, where there is no test set."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown
from scoring.formats.scores.cells import is_whole_number
from scoring.formats.scores.model import NumberedScores, SegmentName, UnclearNumberingError
from scoring.formats.scores.numbering import FoundRows, restarts_in_documents


@dataclass(frozen=True)
class OwnLayout:
    size: int
    found: list[FoundRows]  # for each part
    row_of_number: dict[int, int]


def lay_out_parts(parts: Sequence[NumberedScores], first_segment: int | None) -> OwnLayout:
    """Give each segment that has a score a row, whatever the order of the files' own rows."""
    restarting = [part for part in parts if restarts_in_documents(part)]
    if 0 < len(restarting) < len(parts):
        other = next(part for part in parts if not restarts_in_documents(part))
        raise InputError(
            f"{restarting[0].label} counts segments within each document, and {other.label} does "
            "not. To match the two, give the test set's documents (--docs)."
        )
    _require_equal_lengths(parts)
    firsts = [_first_number(part, parts, first_segment) for part in parts]
    keys = [_keys(part, first, bool(restarting)) for part, first in zip(parts, firsts, strict=True)]
    # Sorting by length first puts 9 before 10.
    in_order = sorted(
        {key for own in keys for key in own.values()},
        key=lambda key: (len(key.document), key.document, len(key.label), key.label),
    )
    row_of = {key: row for row, key in enumerate(in_order)}
    found = [
        FoundRows(
            _how(part, bool(restarting)),
            {name: row_of[key] for name, key in own.items()},
            warnings=_warnings(part),
        )
        for part, own in zip(parts, keys, strict=True)
    ]
    numbered = [key for key in in_order if not key.document and is_whole_number(key.label)]
    return OwnLayout(len(in_order), found, {int(key.label): row_of[key] for key in numbered})


def _first_number(
    part: NumberedScores, parts: Sequence[NumberedScores], first_segment: int | None
) -> int:
    """Return the number of the first segment. It matters only for matching other files."""
    if part.numbering.by_position:
        return 1
    if first_segment is not None:
        return first_segment
    if part.has_zero:
        return 0
    if part.numbering.usual_first is None and any(one.numbering != part.numbering for one in parts):
        raise UnclearNumberingError(
            f"{part.label}: segments may go by their number from 0, or from 1. Nothing tells "
            "which, and they must be matched with those of the other files."
        )
    return 1


def _keys(part: NumberedScores, first: int, restarts: bool) -> dict[SegmentName, SegmentName]:
    """Return the name that each segment has in all files, with its number counted from 1."""
    is_shifted = first == 0 and all(is_whole_number(name.label) for name in part.places)
    return {
        name: SegmentName(
            name.document if restarts else "",
            str(int(name.label) + 1) if is_shifted else name.label,
        )
        for name in part.places
    }


def _how(part: NumberedScores, restarts: bool) -> str:
    if part.numbering.by_position:
        return "by their document id, and their order in it" if restarts else "by their order"
    return "by their document id and their label" if restarts else "by their labels"


def _require_equal_lengths(parts: Sequence[NumberedScores]) -> None:
    """Refuse scores by position that are not as many for each system, as a gap shifts the rest."""
    first: dict[str, tuple[str, int]] = {}
    for part in parts:
        for (system, document), length in part.lengths.items():
            other, due = first.setdefault(document, (system, length))
            if length != due:
                where = f" in the document “{shown(document)}”" if document else ""
                raise InputError(
                    f"{part.label}: “{shown(system, 60)}” has {counted(length, 'score')}{where}, "
                    f"but “{shown(other, 60)}” has {due}. They go by their order, so write None "
                    "where a score is missing."
                )


def _warnings(part: NumberedScores) -> list[str]:
    """Warn if one system's numbers are all one more than another's, which start at 0."""
    if not part.has_zero or not all(is_whole_number(name.label) for name in part.places):
        return []
    spans = {}
    for system, scores in part.scores.items():
        numbers = [int(name.label) for name in scores]
        spans[min(numbers), max(numbers)] = system
    for (lowest, highest), system in spans.items():
        if lowest == 0 and (other := spans.get((1, highest + 1))):
            return [
                f"{part.label}: the segments of “{shown(system, 60)}” seem to be numbered from 0, "
                f"and those of “{shown(other, 60)}” from 1. They are paired by these numbers."
            ]
    return []

"""Making one score of all the ratings that a system has for a segment."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown
from scoring.formats.scores.collecting import FileScores, Rating, RatingsOfMetric
from scoring.formats.scores.model import DroppedRows, NumberedScores, SegmentName, SegmentScore


class FileRatings(NamedTuple):
    file: FileScores
    found: RatingsOfMetric


@dataclass(frozen=True)
class AveragedScores:
    scores: NumberedScores
    dropped: list[DroppedRows]
    reading: str


def label_of(files: Sequence[FileScores]) -> str:
    """Return what messages call these files."""
    first = files[0].content.label
    return first if len(files) == 1 else f"{first} and {counted(len(files) - 1, 'other file')}"


def average_repeats(group: Sequence[FileRatings]) -> AveragedScores:
    """Return the scores of files that number their segments alike. Each rater counts once."""
    files = list(dict.fromkeys(one.file for one in group))
    part = NumberedScores(label_of(files), files[0].numbering)
    part.has_zero = any(file.has_zero for file in files)
    full_names = _with_documents(group)
    ratings: dict[str, list[Rating]] = defaultdict(list)
    for file, found in group:
        part.lengths |= found.lengths
        part.domains |= {full_names.get(name, name): one for name, one in found.domains.items()}
        for name, line in found.segment_lines.items():
            if (full_name := full_names.get(name, name)) not in part.places:
                part.places[full_name] = file.content.at(line)
        for system, own in found.ratings.items():
            ratings[system] += (
                replace(one, segment=full_names[one.segment]) if one.segment in full_names else one
                for one in own
            )

    replaced_places, repeated = [], 0
    for system, all_ratings in ratings.items():
        scores = {one.segment: (one.total, one.paragraphs) for one in all_ratings}
        part.scores[system] = scores
        if len(scores) == len(all_ratings):
            continue
        for name, own in _by_segment(all_ratings).items():
            if len(own) == 1:
                continue
            current = _latest_of_each_rater(own)
            replaced_places += [part.places[name]] * (len(own) - len(current))
            repeated += len(current) > 1
            scores[name] = _mean(current, system, part.places[name])

    dropped, reading = [], ""
    if replaced_places:
        reason = "that the same rater scored again later"
        dropped.append(DroppedRows(reason, len(replaced_places), replaced_places[0]))
    if repeated:
        reading = (
            "Where a system has several scores for a segment, they are averaged "
            f"({repeated:,} {'time' if repeated == 1 else 'times'})."
        )
    return AveragedScores(part, dropped, reading)


def _by_segment(ratings: Sequence[Rating]) -> dict[SegmentName, list[Rating]]:
    by_segment: dict[SegmentName, list[Rating]] = defaultdict(list)
    for rating in ratings:
        by_segment[rating.segment].append(rating)
    return by_segment


def _with_documents(group: Sequence[FileRatings]) -> dict[SegmentName, SegmentName]:
    """Return the full name of each segment whose document only other rows name."""
    names = {name: one for one in group for name in one.found.segment_lines}
    with_document: dict[str, list[SegmentName]] = defaultdict(list)
    for name in names:
        if name.document:
            with_document[name.label].append(name)
    full_names = {}
    for name, (file, found) in names.items():
        if name.document or name.label not in with_document:
            continue
        if len(with_document[name.label]) > 1:
            raise InputError(
                f"{file.content.at(found.segment_lines[name])}: the document is empty, and "
                f"several documents have a segment “{shown(name.label, 60)}”."
            )
        full_names[name] = with_document[name.label][0]
    return full_names


def _latest_of_each_rater(ratings: Sequence[Rating]) -> list[Rating]:
    """Return the ratings that no later one replaces. That takes a rater and a time."""
    latest: dict[str, Rating] = {}
    others = []
    for rating in ratings:
        if not rating.rater or rating.time is None:
            others.append(rating)
        elif rating.time >= (latest.get(rating.rater, rating).time or 0):
            latest[rating.rater] = rating
    return [*others, *latest.values()]


def _mean(ratings: Sequence[Rating], system: str, place: str) -> SegmentScore:
    if len({rating.paragraphs for rating in ratings}) > 1:
        raise InputError(
            f"{place}: the scores of “{shown(system, 60)}” for this segment are of different "
            "numbers of paragraphs."
        )
    by_rater: dict[str | int, list[float]] = defaultdict(list)
    for number, rating in enumerate(ratings):
        by_rater[rating.rater or number].append(rating.total)
    means = [math.fsum(totals) / len(totals) for totals in by_rater.values()]
    return math.fsum(means) / len(means), ratings[0].paragraphs

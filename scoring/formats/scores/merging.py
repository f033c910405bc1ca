"""From the ratings of single files to a set of scores for each metric and language pair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.common.messages import shown, what_was_read
from scoring.formats.common.names import system_names
from scoring.formats.scores.collecting import FileScores, RatingsOfMetric
from scoring.formats.scores.model import DroppedRows, Numbering, added_up
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.repeats import FileRatings, average_repeats, label_of
from scoring.formats.scores.sets import ScoreSet
from scoring.formats.streams.files import base_name

_HUMAN_METRIC = re.compile(r"(?i)(mqm|esa|human|da)([\W_].*)?")


@dataclass(frozen=True)
class _SharedRating:
    """Two files that score the same system on the same segment."""

    first: FileScores
    second: FileScores
    system: str


def merge(files: Sequence[FileScores]) -> list[ScoreSet]:
    """Return a set for each metric and language pair, in the order in which they first occur."""
    groups: dict[tuple[str, LanguagePair], list[FileRatings]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for file in files:
        for found in file.found.values():
            if found.ratings:
                metric = _metric_of(file, found)
                metric = spellings.setdefault(metric.casefold(), metric)
                groups[metric, found.pair].append(FileRatings(file, found))
    return [
        _as_set(name, pair, own)
        for (metric, pair), group in groups.items()
        for name, own in _told_apart(metric, group)
    ]


def _metric_of(file: FileScores, found: RatingsOfMetric) -> str:
    named_in_path = file.clues.metric if file.is_named_for_system else ""
    return found.metric or named_in_path or file.usual_metric


def _told_apart(metric: str, group: list[FileRatings]) -> Iterator[tuple[str, list[FileRatings]]]:
    """Yield each metric's name and files. Files that score the same things are of two metrics.

    That holds unless they name raters. A metric is then called after its file, or after the folder
    of files that are called after systems.
    """
    if not (shared := _shared_rating(group)):
        yield metric, group
        return
    by_origin: dict[str, list[FileRatings]] = defaultdict(list)
    for one in group:
        by_origin[_origin(one.file)].append(one)
    is_stated = any(one.found.metric for one in group)
    still_shared = next(filter(None, map(_shared_rating, by_origin.values())), None)
    if is_stated or still_shared:
        shared = still_shared or shared
        raise InputError(
            f"{shared.first.content.label} and {shared.second.content.label} both score "
            f"“{shown(shared.system, 60)}” on the same segments"
            f"{f' by {shown(metric, 60)}' if metric else ''}. Leave one of them out."
        )
    names = system_names([(origin, None) for origin in by_origin])
    yield from zip(names, by_origin.values(), strict=True)


def _origin(file: FileScores) -> str:
    return (file.clues.folder or "score") if file.is_named_for_system else file.content.file.name


def _shared_rating(group: Sequence[FileRatings]) -> _SharedRating | None:
    if len(group) == 1 or all(one.file.has_raters for one in group):
        return None
    file_of: dict[str, dict[tuple[str, str], FileScores]] = defaultdict(dict)
    # A file without documents may mean any of another file's segments of that label.
    has_documents = all(name.document for one in group for name in one.found.segment_lines)
    for file, found in group:
        for system, by_segment in found.ratings.items():
            for name in by_segment:
                key = (name.document if has_documents else "", name.label)
                if (first := file_of[system].setdefault(key, file)) is not file:
                    return _SharedRating(first, file, system)
    return None


def _as_set(metric: str, pair: LanguagePair, group: Sequence[FileRatings]) -> ScoreSet:
    files = list(dict.fromkeys(one.file for one in group))
    directions = {file.higher_is_better for file in files} - {None}
    if len(directions) > 1:
        raise InputError(
            f"{label_of(files)}: higher is better in some of these files and lower in others, so "
            "they are not of one metric. Give them one at a time."
        )
    by_numbering: dict[Numbering, list[FileRatings]] = defaultdict(list)
    systems: dict[str, str] = {}
    for one in group:
        by_numbering[one.file.numbering].append(one)
        for system, line in one.found.system_lines.items():
            systems.setdefault(system, one.file.content.at(line))
    averaged = list(map(average_repeats, by_numbering.values()))
    dropped = [rows for one in group for rows in one.file.dropped_from(one.found)]
    dropped += [rows for file in files for rows in _dropped_from_no_set(file)]
    return ScoreSet(
        metric=metric,
        name_of_files=_name_of_files(files),
        label=label_of(files),
        languages=pair,
        higher_is_better=directions.pop() if directions else None,
        by_people=any(file.by_people for file in files) or bool(_HUMAN_METRIC.fullmatch(metric)),
        is_general_table=not any(file.format for file in files),
        systems=systems,
        dropped=added_up([*dropped, *(rows for one in averaged for rows in one.dropped)]),
        readings=[*_readings(files), *(one.reading for one in averaged if one.reading)],
        warnings=[*(text for file in files for text in file.warnings), *_similar_names(systems)],
        parts=[one.scores for one in averaged],
        limits=files[0].content.limits,
    )


def _dropped_from_no_set(file: FileScores) -> Iterator[DroppedRows]:
    """Yield what was dropped of a metric or a language pair that has no score at all."""
    for found in file.found.values():
        if not found.ratings:
            yield from file.dropped_from(found)


def _name_of_files(files: Sequence[FileScores]) -> str:
    folders = {file.clues.folder for file in files}
    if len(files) == 1:
        return base_name(files[0].content.file.name).partition(".")[0] or "score"
    return (folders.pop() if len(folders) == 1 else "") or "score"


def _readings(files: Sequence[FileScores]) -> Iterator[str]:
    """Yield what was read, in one sentence for all the files that were read alike."""
    alike: dict[tuple[str, ...], list[FileScores]] = defaultdict(list)
    for file in files:
        system = "system: the file's name" if file.is_named_for_system else ""
        if choices := tuple(filter(None, (file.format, system, *file.choices))):
            alike[choices].append(file)
    for choices, own in alike.items():
        yield what_was_read(label_of(own), choices)


def _similar_names(systems: dict[str, str]) -> Iterator[str]:
    """Warn of the first two names that look alike, as a slip would split a system in two."""
    spellings: dict[str, str] = {}
    for name, place in systems.items():
        # Only the start is normalized, as a long run of marks would take quadratic time.
        plain = unicodedata.normalize("NFKC", name[:200]).casefold().rstrip(".") + name[200:]
        first = spellings.setdefault(plain, name)
        if first != name:
            yield (
                f"{place}: “{shown(name, 60)}” looks like “{shown(first, 60)}” of "
                f"{systems[first]}, but is spelled otherwise and counts as another system."
            )
            return

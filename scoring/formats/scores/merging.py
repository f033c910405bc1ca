"""From the ratings of single files to a set of scores for each metric and language pair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown, what_was_read
from scoring.formats.common.names import system_names
from scoring.formats.scores.collecting import FileScores, RatingsOfMetric
from scoring.formats.scores.model import (
    DroppedRows,
    Labelling,
    NumberedScores,
    SegmentName,
    added_up,
)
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
    usual_pair = _first_spellings([found.pair for file in files for found in file.found.values()])
    for file in files:
        for found in file.found.values():
            if found.ratings:
                metric = _metric_of(file, found)
                metric = spellings.setdefault(metric.casefold(), metric)
                groups[metric, usual_pair[found.pair]].append(FileRatings(file, found))
    return [
        _as_set(name, pair, own)
        for (metric, pair), group in groups.items()
        for name, own in _told_apart(metric, group)
    ]


def _first_spellings(pairs: Sequence[LanguagePair]) -> dict[LanguagePair, LanguagePair]:
    """Return, for each spelling of a language pair, the first one that means the same."""
    if len(set(pairs)) == 1:
        return {pairs[0]: pairs[0]}  # The names of languages take a while to load.
    first: dict[tuple[str, ...], LanguagePair] = {}
    return {pair: first.setdefault(pair.in_usual_codes(), pair) for pair in dict.fromkeys(pairs)}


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
    if shared.first.format and all(len(one.found.ratings) == 1 for one in group):
        shared.first.warnings.append(
            f"{shared.first.content.label} and {shared.second.content.label} both score only "
            f"“{shown(shared.system, 60)}”, so each is taken for a metric. If they are of "
            "different systems, give those different names."
        )
    names = [_short_name(own[0].file) for own in by_origin.values()]
    if len(set(names)) < len(names):
        names = system_names([(origin, None) for origin in by_origin])
    yield from zip(names, by_origin.values(), strict=True)


def _origin(file: FileScores) -> str:
    """Return the path of the file, or that of its folder if the file is called after a system."""
    path = file.content.file.name
    return path.removesuffix(base_name(path)) if file.is_named_for_system else path


def _short_name(file: FileScores) -> str:
    clues = file.clues
    return (clues.folder or "score") if file.is_named_for_system else clues.metric or clues.system


def _shared_rating(group: Sequence[FileRatings]) -> _SharedRating | None:
    if len(group) == 1 or all(one.file.has_raters for one in group):
        return None
    systems = [system for one in group for system in one.found.ratings]
    if len(set(systems)) == len(systems):
        return None
    file_of: dict[str, dict[SegmentName | str, FileScores]] = defaultdict(dict)
    # A file without documents may mean any of another file's segments of that label.
    has_documents = all(name.document for one in group for name in one.found.segment_lines)
    for file, found in group:
        for system, ratings in found.ratings.items():
            for rating in ratings:
                key = rating.segment if has_documents else rating.segment.label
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
    by_numbering: dict[Labelling, list[FileRatings]] = defaultdict(list)
    systems: dict[str, str] = {}
    for one in group:
        by_numbering[one.file.numbering].append(one)
        for system, line in one.found.system_lines.items():
            systems.setdefault(system, one.file.content.at(line))
    averaged = list(map(average_repeats, by_numbering.values()))
    domains: dict[str, str] = {}
    for part in (one.scores for one in averaged):
        for name, domain in part.domains.items():
            domains.setdefault(domain, part.places[name])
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
        readings=[*_readings(files, metric), *(one.reading for one in averaged if one.reading)],
        warnings=[
            *(text for file in files for text in file.warnings),
            *(text for one in averaged for text in _missing_documents(one.scores)),
            *_similar_names(systems, "system"),
            *_similar_names(domains, "domain"),
        ],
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


def _readings(files: Sequence[FileScores], metric: str) -> Iterator[str]:
    """Yield what was read, in one sentence for all the files that were read alike."""
    alike: dict[tuple[str, ...], list[FileScores]] = defaultdict(list)
    for file in files:
        system = "system: the file's name" if file.is_named_for_system else ""
        if choices := tuple(filter(None, (file.format, system, *file.choices))):
            alike[choices].append(file)
    for choices, own in alike.items():
        yield what_was_read(label_of(own), choices)
    if len(files) > 1 and not metric:
        yield f"{label_of(files)} name no metric, and are taken to have the same one."


def _missing_documents(part: NumberedScores) -> Iterator[str]:
    """Warn of the first system that lacks a document, where scores should cover the whole text."""
    documents = dict.fromkeys(document for _system, document in part.lengths)
    for system in part.scores:
        if lacking := [one for one in documents if (system, one) not in part.lengths]:
            yield (
                f"“{shown(system, 60)}” has no scores for {counted(len(lacking), 'document')} "
                f"that others have, such as “{shown(lacking[0])}”. Its mean is over the rest."
            )
            return


def _similar_names(places: dict[str, str], kind: str) -> Iterator[str]:
    """Warn of the first two names that look alike, as a slip would split one thing in two."""
    spellings: dict[str, str] = {}
    for name, place in places.items():
        # Only the start is normalized, as a long run of marks would take quadratic time.
        plain = unicodedata.normalize("NFKC", name[:200]).casefold().rstrip(".") + name[200:]
        first = spellings.setdefault(plain, name)
        if first != name:
            yield (
                f"{place}: “{shown(name, 60)}” looks like “{shown(first, 60)}” of "
                f"{places[first]}, but is spelled otherwise and counts as another {kind}."
            )
            return

"""From the score files on the command line to metrics with statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Self

from leaderboard.cli.offline.console import say_what_was_read, warn
from leaderboard.cli.offline.score_options import ScoreOptions, names_in
from scoring.errors import InputError
from scoring.formats import File, Limits, scores
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.names import numbered_apart
from scoring.formats.documents import read_documents
from scoring.formats.scores import PlacedScores, ScoreSet, SegmentLayout
from scoring.formats.scores.pairs import parse_pair
from scoring.formats.streams.content import Content
from scoring.metrics.mean import Mean

_MOST_NAMES = 40


class SeveralPairsError(InputError):
    """The files have several language pairs, and none was chosen."""

    def __init__(self, pairs: str) -> None:
        self.finding = f"The score files have several language pairs: {pairs}."
        super().__init__(f"{self.finding} Choose one with --lang-pair.")


@dataclass(frozen=True)
class ReadScores:
    """All that some score files hold, for any number of language pairs."""

    sets: Sequence[ScoreSet]
    file_count: int

    @classmethod
    def at(cls, paths: Sequence[str]) -> Self:
        files = [file for path in paths for file in _files_at(path)]
        found = scores.read_scores(files, limits=Limits.from_environment())
        say_what_was_read(found.readings)
        return cls(found.sets, len(files))

    def by_metric(self, options: ScoreOptions, *, is_alone: bool) -> dict[str, ScoreSet]:
        """Return the scores of the one language pair, by the name of their metric.

        `is_alone` says that no metric is picked or combined. A table of one metric is then called
        after its file, whatever the heading of its scores.
        """
        sets = _of_one_pair(self.sets, options.lang_pair)
        if len(sets) == 1 and options.name:
            return {options.name: sets[0]}
        if is_alone and self.file_count == len(self.sets) == 1 and sets[0].is_general_table:
            return {sets[0].name_of_files: sets[0]}
        names = numbered_apart([one.metric or one.name_of_files for one in sets], "{}-{}")
        return dict(zip(names, sets, strict=True))


def find_name(typed: str, sets: Mapping[str, ScoreSet]) -> str | None:
    """Return the name of the metric that is meant in any letter case, or by its file's name."""
    wanted = typed.casefold()
    found = (
        [name for name in sets if name == typed]
        or [
            name for name, one in sets.items() if wanted in (name.casefold(), one.metric.casefold())
        ]
        or [name for name, one in sets.items() if wanted == one.name_of_files.casefold()]
    )
    return found[0] if len(found) == 1 else None


def unknown_metric(typed: str, sets: Mapping[str, ScoreSet]) -> str:
    names = listed(list(sets), _MOST_NAMES)
    return f"The score files have no metric “{shown(typed)}”. They have {names}."


def lower_ones(sets: Mapping[str, ScoreSet], options: ScoreOptions) -> set[str]:
    """Return the metrics by which lower is better: by name, by their format, or by the flag."""
    lower = set()
    for typed in names_in(options.lower_is_better_for, list(sets)):
        if not (name := find_name(typed, sets)):
            raise InputError(unknown_metric(typed, sets))
        lower.add(name)
    for name, one in sets.items():
        if one.higher_is_better is None:
            if options.lower_is_better:
                lower.add(name)
        elif not one.higher_is_better:
            lower.add(name)
    if options.lower_is_better and not lower:
        warn(
            "--lower-is-better changes nothing, as the format says that higher is better. To "
            "overrule it, name the metric with --lower-is-better-for."
        )
    return lower


def layout_of_documents(path: str | None) -> SegmentLayout | None:
    """Return the test set that a file of document ids describes, if there is such a file."""
    if not path:
        return None
    content = Content(File.from_path(path), Limits.from_environment())
    labels = read_documents(content, sizes=range(0))  # Nothing else tells the number of segments.
    if line := labels.reader.first_blank_line:
        raise InputError(f"{content.at(line)}: there is no document id.")
    for warning in labels.reader.warnings:
        warn(warning)
    return SegmentLayout(len(labels.documents), None, labels.documents, labels.domains)


def place(
    metrics: Mapping[Mean, ScoreSet], layout: SegmentLayout | None, first_segment: int | None
) -> list[PlacedScores]:
    """Return each metric's statistics, and say what was read, dropped and doubted."""
    found, readings, warnings = [], [], []
    for metric, one in metrics.items():
        placed = one.place(layout, first_segment)
        found.append(placed)
        readings += [*one.readings, placed.numbering if layout else ""]
        if dropped := scores.describe_dropped([*one.dropped, *placed.dropped]):
            readings.append(f"{metric.label}: {dropped}" if len(metrics) > 1 else dropped)
        warnings += [*one.warnings, *placed.warnings, _doubt(metric, placed)]
    say_what_was_read(readings)
    for warning in dict.fromkeys(filter(None, warnings)):
        warn(warning)
    return found


def _files_at(path: str) -> list[File]:
    if path == "-" or not Path(path).is_dir():
        return [File.from_path(path)]
    files = [File.from_path(one) for one in sorted(Path(path).rglob("*")) if one.is_file()]
    if not files:
        raise InputError(f"The folder {path} holds no files.")
    return files


def _of_one_pair(sets: Sequence[ScoreSet], typed: str | None) -> list[ScoreSet]:
    """Return the sets of the chosen language pair, or of the only one, and those that name none."""
    named = sorted({one.lang_pair for one in sets} - {""})
    pairs = listed(named, _MOST_NAMES)
    if typed and not named:
        warn("--lang-pair changes nothing, as the score files name no languages. All rows count.")
    elif typed:
        wanted = parse_pair(typed)
        sets = [one for one in sets if one.is_for(*wanted)]
        if not sets:
            raise InputError(f"The score files have no {shown(typed)}. They have {pairs}.")
        if _have_several_pairs(sets) and any(one.languages == wanted for one in sets):
            sets = [one for one in sets if one.languages == wanted or not one.lang_pair]
    if _have_several_pairs(sets):
        raise SeveralPairsError(pairs)
    return list(sets)


def _have_several_pairs(sets: Sequence[ScoreSet]) -> bool:
    pairs = {one.languages for one in sets}
    return not all(one.agrees_with(other) for one, other in combinations(pairs, 2))


def _doubt(metric: Mean, placed: PlacedScores) -> str:
    tables = placed.tables.values()
    doubt = scores.doubt_about_direction(metric.label, tables, metric.higher_is_better)
    if doubt and metric.higher_is_better:
        return f"{doubt} If that is wrong, add --lower-is-better-for {shown(metric.name)}."
    return doubt

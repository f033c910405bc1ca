"""The `deadheat rank` commands that give a test set's findings again from its files."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import groupby

from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure
from leaderboard.organizing.findings.reproduction import Member, Reproduction


def command_for(files: Reproduction) -> str:
    """Return the lines that give the rankings in their published order, the official first.

    Computed metrics that follow each other share a line, and any other has its own. A ranking
    without a system has none.
    """
    measures = [coverage.measure for coverage in files.coverages if coverage.scored]
    lines = []
    for are_computed, group in groupby(measures, is_computed):
        if are_computed:
            computed = list(group)
            lines.append(_line(files, ["-m", _names(computed)], computed, computed[0]))
        else:
            lines += [_line_of_its_own(files, measure) for measure in group]
    return "\n".join(lines)


def script(command: str) -> Member:
    return "reproduce.sh", f"#!/bin/sh -e\n{command}\n"


def is_computed(measure: Measure) -> bool:
    return kind_of(measure).has_scoring_job


def lower_is_better(measures: Sequence[Measure]) -> list[Measure]:
    """Return the measures of which a command must be told that, as a file of scores cannot say."""
    return [one for one in measures if not one.higher_is_better and not is_computed(one)]


def read_ratings(measures: Sequence[Measure]) -> bool:
    """Return whether any has a file in Appraise's columns, which leave the first segment open."""
    return any(kind_of(measure).is_rated_here for measure in measures)


def naming_flags(measure: Measure) -> list[str]:
    """Return the words that describe the one metric of a file of scores."""
    direction = [] if measure.higher_is_better else ["--lower-is-better"]
    return ["--name", measure.name, *direction]


def flags(values: Mapping[str, object]) -> list[str]:
    """Return settings as the words of a command line. True is a flag that takes no value."""
    words = []
    for name, value in values.items():
        words.append(f"--{name.replace('_', '-')}")
        if value is not True:
            words.append(str(value))
    return words


def _line_of_its_own(files: Reproduction, measure: Measure) -> str:
    if not measure.parts:
        return _line(files, naming_flags(measure), [measure], measure)
    parts = files.measured_by(measure)
    words = ["--autorank-only", "-m", _names(parts)]
    if lower := lower_is_better(parts):
        words += ["--lower-is-better-for", _names(lower)]
    return _line(files, words, parts, measure)


def _line(
    files: Reproduction, choice: Sequence[str], measures: Sequence[Measure], tested: Measure
) -> str:
    """Return the command that starts with the words of `choice`, and reads what `measures` need.

    It has the method of `tested`, which is one of them or combines them.
    """
    words = list(choice)
    for measure in measures:
        if not is_computed(measure):
            words += ["--segment-scores", files.scores_path(measure)]
    if read_ratings(measures):
        words += ["--first-segment", "1"]
    if files.documents_path:
        words += ["--docs", files.documents_path]
    words += flags(asdict(files.method_of_command(tested)))
    if not any(map(is_computed, measures)):
        return f'deadheat rank {shlex.join(words)} "$@"'
    words += flags(files.metric_options)
    if files.source_path:
        words += ["--source", files.source_path]
    if files.source_is:
        words += ["--source-is", files.source_is]
    for path in files.reference_paths:
        words += ["-r", path]
    return f'deadheat rank {shlex.join(words)} "$@" systems/*'


def _names(measures: Sequence[Measure]) -> str:
    return ",".join(measure.name for measure in measures)

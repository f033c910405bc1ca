"""The files and the command with which anyone can compute a test set's findings again."""

import csv
import io
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import groupby

from leaderboard.evaluation import kinds, versions
from leaderboard.evaluation.kinds.base import SegmentScores
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure
from leaderboard.models.plans import PlannedTestSet
from leaderboard.organizing.findings.documents_file import documents_file, method_for_files
from scoring import formats
from scoring.formats.common.names import numbered_apart
from scoring.inference import Method
from scoring.metrics import MetricOptions

# A file of the download: its path and its content.
Member = tuple[str, str | bytes]

_DOCUMENTS = "documents.txt"


@dataclass(frozen=True)
class Reproduction:
    """All files hold only the segments that were ranked, and number them anew from 1."""

    planned: PlannedTestSet
    scored_part: ScoredPart

    def members(self) -> Iterator[Member]:
        yield self._source_file()
        yield from self._reference_files()
        if self.documents_path:
            yield _DOCUMENTS, documents_file(self.scored_part, self.method)
        yield from (self._output_file(system.id) for system in self.planned.scored_systems)
        for measure, scores in self._published_scores():
            yield self.scores_path(measure), self._scores_file(scores)
        yield "reproduce.sh", f"#!/bin/sh -e\n{self.command}\n"

    @cached_property
    def command(self) -> str:
        """Return the lines that give the rankings in their published order, the official first.

        Computed metrics that follow each other share a line, and each score file has its own.
        """
        version = self.scored_part.version
        computed = kinds.scored_by_workers(version) if self.planned.scored_systems else []
        with_scores = [measure for measure, scores in self._published_scores() if scores]
        lines = []
        for is_computed, measures in groupby(version.measures, computed.__contains__):
            if is_computed:
                lines.append(self._line_for_computed(list(measures)))
            else:
                lines += [self._line_for_score_file(one) for one in measures if one in with_scores]
        return "\n".join(lines)

    @property
    def metric_options(self) -> dict[str, object]:
        return _changed_options(self.scored_part.version.options)

    @cached_property
    def source_path(self) -> str:
        """Return the source's path if a computed metric needs that file, and else nothing."""
        version = self.scored_part.version
        is_read = any(measure.reads_source for measure in kinds.scored_by_workers(version))
        return self._source_file()[0] if is_read or not version.reference_count else ""

    @cached_property
    def reference_paths(self) -> list[str]:
        return [path for path, _ in self._reference_files()]

    @cached_property
    def output_paths(self) -> dict[int, str]:
        """Return the path of each system's output, by its id. The suffix depends on the text."""
        return {one.id: self._output_file(one.id)[0] for one in self.planned.scored_systems}

    @property
    def documents_path(self) -> str:
        return _DOCUMENTS if self.scored_part.documents or self.scored_part.domains else ""

    @cached_property
    def method(self) -> Method:
        return method_for_files(self.scored_part, self.planned.method)

    @staticmethod
    def scores_path(measure: Measure) -> str:
        return f"scores-{file_name(measure.name)}.csv"

    def _output_file(self, submission_id: int) -> Member:
        segments = self.scored_part.cut(versions.output(self.scored_part.version, submission_id))
        return _segments_file(f"systems/{self.system_names[submission_id]}", segments)

    def _line_for_computed(self, measures: list[Measure]) -> str:
        words = ["-m", ",".join(measure.name for measure in measures)]
        words += flags(self.metric_options)
        words += self._method_flags()
        if self.source_path:
            words += ["--source", self.source_path]
        for name in self.reference_paths:
            words += ["-r", name]
        return f'deadheat rank {shlex.join(words)} "$@" systems/*'

    def _line_for_score_file(self, measure: Measure) -> str:
        words = ["--segment-scores", self.scores_path(measure), "--name", measure.name]
        words += self._method_flags()
        if not measure.higher_is_better:
            words.append("--lower-is-better")
        return f'deadheat rank {shlex.join(words)} "$@"'

    def _method_flags(self) -> list[str]:
        documents = ["--docs", _DOCUMENTS] if self.documents_path else []
        return documents + flags(asdict(self.method))

    def _source_file(self) -> Member:
        sources = versions.sources(self.scored_part.version)
        return _segments_file("source", self.scored_part.cut(sources))

    def _reference_files(self) -> Iterator[Member]:
        for number, reference in enumerate(versions.references(self.scored_part.version), 1):
            yield _segments_file(f"reference-{number}", self.scored_part.cut(reference))

    def _published_scores(self) -> Iterator[tuple[Measure, SegmentScores]]:
        """Yield the measures that nobody could compute from the texts, each with its scores."""
        for measure in self.scored_part.version.measures:
            scores = kinds.kind_of(measure).scores_to_publish(self.scored_part)
            if scores is not None:
                yield measure, scores

    def _scores_file(self, scores: SegmentScores) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["system", "segment", "score"])
        for submission_id, name in self.system_names.items():
            for number, score in scores.get(submission_id, {}).items():
                writer.writerow([name, number, score])
        return text.getvalue()

    @cached_property
    def system_names(self) -> dict[int, str]:
        """Return, by its id, the name that each system has in the files."""
        systems = self.planned.systems
        names = numbered_apart([file_name(system.name) for system in systems], "{} ({})")
        return {system.id: name for system, name in zip(systems, names, strict=True)}


def file_name(name: str) -> str:
    """Return `name`, made safe for every file system, for `systems/*` and for a spreadsheet."""
    safe = re.sub(r'^[.=+@-]|[\x00-\x1f\x7f<>:"/\\|?*]', "_", name)
    return safe.encode()[:200].decode(errors="ignore")


def _segments_file(stem: str, segments: list[str]) -> Member:
    data, suffix = formats.write_segments(segments)
    return stem + suffix, data


def _changed_options(options: MetricOptions) -> dict[str, object]:
    """Return the options that are not at their defaults."""
    defaults = {field.name: field.default for field in fields(options)}
    return {name: value for name, value in asdict(options).items() if value != defaults[name]}


def flags(values: Mapping[str, object]) -> list[str]:
    """Return settings as the words of a command line. True is a flag that takes no value."""
    words = []
    for name, value in values.items():
        words.append(f"--{name.replace('_', '-')}")
        if value is not True:
            words.append(str(value))
    return words

"""The files from which anyone can compute a test set's findings again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property

from leaderboard.evaluation import kinds, versions
from leaderboard.evaluation.kinds.autorank import parts_in
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Output, Version
from leaderboard.models.plans import PlannedTestSet
from leaderboard.organizing.findings import human_ratings
from leaderboard.organizing.findings.contents import Coverage
from leaderboard.organizing.findings.documents_file import documents_file, method_for_files
from scoring import formats
from scoring.formats.common.audio import names_audio
from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.scores import appraise, write_scores
from scoring.formats.scores.appraise_writing import system_cell
from scoring.inference import Method

# A file of the download: its path and its content, which may come in pieces.
Member = tuple[str, str | bytes | Iterator[str]]

_DOCUMENTS = "documents.txt"
# The commands cut an output's name short at 200 characters, and a number may yet be added.
_LONGEST_SYSTEM_NAME = 190


@dataclass(frozen=True)
class Reproduction:
    """All files hold only the segments that were ranked, and number them anew from 1."""

    planned: PlannedTestSet
    scored_part: ScoredPart
    coverages: Sequence[Coverage]

    def members(self) -> Iterator[Member]:
        if self._sources:
            yield self._source_file()
        yield from self._reference_files()
        if self.documents_path:
            method = method_for_files(self.scored_part, self.planned.method)
            yield _DOCUMENTS, documents_file(self.scored_part, method)
        yield from (self._output_file(system.id) for system in self.planned.scored_systems)
        yield from self._score_files()

    def measured_by(self, measure: Measure) -> list[Measure]:
        """Return the measures that this one combines, or else just itself."""
        return parts_in(self.scored_part.version.measures, measure) or [measure]

    @cached_property
    def system_names(self) -> dict[int, str]:
        """Return, by its id, the name that each system has in the files."""
        systems = self.planned.systems
        names = numbered_apart([_system_name(system.name) for system in systems], "{} ({})")
        return {system.id: name for system, name in zip(systems, names, strict=True)}

    @property
    def metric_options(self) -> dict[str, object]:
        """Return the options that are not at their defaults.

        Outputs that were cut are not cut again, as that may differ on only some of the segments.
        """
        version = self.scored_part.version
        options = version.options
        defaults = {field.name: field.default for field in fields(options)}
        given = {name: value for name, value in asdict(options).items() if value != defaults[name]}
        return given | ({"already_resegmented": version.resegment} if version.resegment else {})

    @cached_property
    def source_path(self) -> str:
        """Return the source's path if a computed metric needs that file, and else nothing."""
        version = self.scored_part.version
        is_read = any(measure.reads_source for measure in kinds.scored_by_workers(version))
        return self._source_file()[0] if is_read or not version.reference_count else ""

    @property
    def source_is(self) -> str:
        """Return what the commands must be told about that file, if they could take it wrongly."""
        is_text = self.scored_part.version.has_source_text
        if not self.source_path or names_audio(self._sources) != is_text:
            return ""
        return "text" if is_text else "audio"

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

    def method_of_command(self, measure: Measure) -> Method:
        """Return the method with which these files give the measure's published ranking."""
        on_site = kinds.kind_of(measure).method_in(self.scored_part.version, self.planned.method)
        return method_for_files(self.scored_part, on_site)

    @staticmethod
    def scores_path(measure: Measure) -> str:
        if kinds.kind_of(measure).is_rated_here:
            return appraise.file_name_for(measure.name)
        return f"scores-{file_name(measure.name)}.csv"

    def _output_file(self, submission_id: int) -> Member:
        try:
            segments = self.scored_part.cut(
                versions.output(self.scored_part.version, submission_id)
            )
        except versions.NotCutError:  # Only uploaded scores rank it, as there is no reference.
            as_sent = Output.objects.get(submission=submission_id).in_first_segments()
            segments = [as_sent[position] for position in self.scored_part.positions]
        return _segments_file(f"systems/{self.system_names[submission_id]}", segments)

    @cached_property
    def _sources(self) -> list[str]:
        """Return the text or the names of the audio. Numbers stand in if nothing else counts."""
        version = self.scored_part.version
        if version.source_kind == Version.SourceKind.NONE:
            count = 0 if version.reference_count else self.scored_part.size
            return [str(number) for number in range(1, count + 1)]
        column = "source" if version.has_source_text else "audio"
        return self.scored_part.cut(version.scored_columns(column)[column])

    def _source_file(self) -> Member:
        return _segments_file("source", self._sources)

    def _reference_files(self) -> Iterator[Member]:
        for number, reference in enumerate(versions.references(self.scored_part.version), 1):
            yield _segments_file(f"reference-{number}", self.scored_part.cut(reference))

    def _score_files(self) -> Iterator[Member]:
        """Yield a file for each measure that nobody could compute from the texts."""
        for coverage in self.coverages:
            measure, ids = coverage.measure, coverage.scored_ids
            if ids and kinds.kind_of(measure).is_rated_here:
                names = {id_: self.system_names[id_] for id_ in ids}
                slug = self.planned.slug
                lines = human_ratings.ratings_file(measure, self.scored_part, slug, names)
                yield self.scores_path(measure), lines
            elif tables := kinds.kind_of(measure).scores_to_publish(self.scored_part, ids):
                by_name = {self.system_names[id_]: tables[id_] for id_ in ids}
                yield self.scores_path(measure), write_scores(by_name, metric=measure.name)


def file_name(name: str) -> str:
    """Return `name`, made safe for every file system, for `systems/*` and for a spreadsheet."""
    safe = re.sub(r'^[.=+@-]|[\x00-\x1f\x7f<>:"/\\|?*]', "_", name)
    return safe.encode()[:200].decode(errors="ignore")


def _system_name(name: str) -> str:
    """Return a name that a command reads alike from a file's name and from a table of scores.

    It would drop spaces around a cell, escape what cannot be printed, and take a system that ends
    in a suffix such as .txt for the name of another's file. Among ratings, it would drop one that
    is called like a tutorial.
    """
    printable = "".join(letter if letter.isprintable() else "_" for letter in name)
    safe = system_cell(file_name(printable.strip())[:_LONGEST_SYSTEM_NAME])
    return safe if stem(safe) == safe else safe.replace(".", "_")


def _segments_file(path: str, segments: list[str]) -> Member:
    data, suffix = formats.write_segments(segments)
    return path + suffix, data

"""From one test set of `deadheat overall` to its share of each table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.cli.offline import overall_file
from leaderboard.cli.offline.evaluation import InputFiles, evaluate
from leaderboard.cli.offline.metric_options import choose_metrics
from leaderboard.cli.offline.overall_file import OverallItem
from leaderboard.cli.offline.segment_scores import read_scores
from scoring import formats
from scoring.errors import InputError
from scoring.inference import Entry, Method, Ranking, ScoredTestSet, rank_statistics
from scoring.inference.averaging import DomainMap, map_domains, require_domains
from scoring.inference.draws import DrawLayout, key_of
from scoring.inference.gaps import rated
from scoring.inference.ratings import rank_ratings
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.mean import Mean

_HOW_TO_GIVE_DOMAINS = (
    "Name as its “documents” a file with each segment's domain, a tab and its document id. "
    'Or give this test set average = "segments".'
)


@dataclass(frozen=True)
class FileShare:
    """One test set's statistics by one metric."""

    slug: str
    metric: Metric
    signature: str
    entries: list[Entry]
    documents: list[str] | None
    domains: DomainMap | None  # only if its method averages over them
    row_of: Mapping[int, int]  # of the statistics, by a segment's number
    sources: Sequence[str] | None
    method: Method
    draw: DrawLayout | None

    def unbeaten(self) -> set[str]:
        """Return the ids of those that are unbeaten in the test set's own ranking."""
        rank: Callable[..., Ranking] = rank_ratings if self._is_rated else rank_statistics
        own = rank(
            self.metric,
            self.entries,
            signature="",
            documents=self.documents,
            domains=self.domains,
            method=self.method,
        )
        return {system.id for system in own.systems if system.unbeaten}

    def lined_up(self, ranked: Collection[str]) -> ScoredTestSet:
        """Return the test set with the statistics of the `ranked` systems laid out for its draw."""
        if self.draw is None:
            return self._drawn_by_its_sources(ranked)
        draw = self.draw
        unknown = {number for number in draw.segments if number is not None} - set(self.row_of)
        if unknown and ranked:
            raise InputError(f"Its draw names segment {min(unknown)}, which it does not score.")
        entries = self._changed(ranked, lambda table: draw.lay_out(table, self.row_of))
        domains = self.domains
        if domains and ranked:
            domains = draw.lay_out_domains(domains, self.row_of)
        return ScoredTestSet(self.metric, entries, draw.key, draw.documents, domains)

    def _drawn_by_its_sources(self, ranked: Collection[str]) -> ScoredTestSet:
        rows = self._rows_with_scores(ranked)
        key = key_of(self.sources or [self.slug], rows.tolist())
        documents = [self.documents[row] for row in rows] if self.documents else None
        entries = self._changed(ranked, lambda table: table[rows])
        domains = self.domains.only(rows) if self.domains else None
        return ScoredTestSet(self.metric, entries, key, documents, domains)

    def _rows_with_scores(self, ranked: Collection[str]) -> NDArray[np.intp]:
        entries = [entry for entry in self.entries if entry.id in ranked]
        if not self._is_rated or not entries:
            return np.arange(len(self.entries[0].statistics))
        first = entries[0]
        for other in entries:
            if not np.array_equal(rated(first), rated(other)):
                raise InputError(
                    f"{first.name} and {other.name} have scores for different segments, so no "
                    "mean of theirs is fair."
                )
        return np.flatnonzero(rated(first))

    def _changed(
        self, ids: Collection[str], change: Callable[[NDArray[Any]], NDArray[Any]]
    ) -> list[Entry]:
        return [
            replace(entry, statistics=change(entry.statistics)) if entry.id in ids else entry
            for entry in self.entries
        ]

    @property
    def _is_rated(self) -> bool:
        return isinstance(self.metric, Mean)


@dataclass(frozen=True)
class ShareReader:
    """Reads test sets, whose paths start at `folder`, under the command line's settings."""

    folder: Path
    names: Mapping[str, str]
    metric_names: Sequence[str]
    options: MetricOptions
    method: Method
    jobs: int | None
    name_of_scores: str
    higher_is_better: bool

    def read(self, item: OverallItem) -> list[FileShare]:
        """Return a share for each metric, or the one of its table of scores."""
        draw = overall_file.read_draw(self._path(item.draw)) if item.draw else None
        if item.scores:
            return [self._of_scores(item, self._path(item.scores), draw)]
        return self._of_outputs(item, draw)

    def _of_outputs(self, item: OverallItem, draw: DrawLayout | None) -> list[FileShare]:
        if isinstance(item.systems, str):
            paths = overall_file.files_in(self.folder / item.systems)
        else:
            paths = list(map(self._path, item.systems.values()))
        files = InputFiles(
            systems=paths,
            references=list(map(self._path, item.references)),
            source=item.source and self._path(item.source),
            documents=item.documents and self._path(item.documents),
        )
        options = item.applied_to(self.options)
        metrics = choose_metrics(self.metric_names, options)
        found = evaluate(files, formats.Selection(), metrics, options, self.jobs, about=item.slug)
        ids = found.names if isinstance(item.systems, str) else list(item.systems)
        if len(ids) != len(found.names):
            raise InputError("A file holds several systems. Name it alone, as “systems”.")
        return [
            FileShare(
                slug=item.slug,
                metric=metric,
                signature=metric.signature(found.references),
                entries=list(map(self._entry, ids, statistics)),
                documents=found.documents,
                domains=self._domains(item, found.domains),
                row_of={number: row for row, number in enumerate(found.numbers)},
                sources=found.sources,
                method=item.applied_to(self.method),
                draw=draw,
            )
            for metric, statistics in zip(found.metrics, found.statistics, strict=True)
        ]

    def _of_scores(self, item: OverallItem, path: str, draw: DrawLayout | None) -> FileShare:
        documents = item.documents and self._path(item.documents)
        table = read_scores(path, self.name_of_scores, self.higher_is_better, documents)
        by_name = {entry.name: entry.statistics for entry in table.entries}
        wanted = item.systems if isinstance(item.systems, dict) else {}
        if unknown := [name for name in wanted.values() if name not in by_name]:
            raise InputError(f"{path} has no scores for “{unknown[0]}”.")
        wanted = wanted or {name: name for name in by_name}
        sources = None
        if item.source:
            source = formats.File.from_path(self._path(item.source))
            sources = formats.read_test_set(source, [], None).sources
        return FileShare(
            slug=item.slug,
            metric=table.metric,
            signature=table.signature,
            entries=[self._entry(key, by_name[name]) for key, name in wanted.items()],
            documents=table.documents,
            domains=self._domains(item, table.domains),
            row_of={int(key): row for key, row in table.places.items() if key.isdecimal()},
            sources=sources,
            method=item.applied_to(self.method),
            draw=draw,
        )

    def _domains(self, item: OverallItem, domains: Sequence[str] | None) -> DomainMap | None:
        method = item.applied_to(self.method)
        require_domains(domains, method, _HOW_TO_GIVE_DOMAINS)
        return map_domains(domains, method)

    def _entry(self, key: str, statistics: NDArray[Any]) -> Entry:
        return Entry(key, self.names.get(key, key), statistics)

    def _path(self, relative: str) -> str:
        return str(self.folder / relative)

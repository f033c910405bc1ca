"""The files and the command with which anyone can compute the findings' overall tables again."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

import tomli_w

from leaderboard.evaluation import overall
from leaderboard.evaluation.overall.lineups import Leg, Lineup
from leaderboard.organizing.findings import scripts
from leaderboard.organizing.findings.reproduction import Member, Reproduction, file_name
from scoring.inference import Method
from scoring.inference.draws import DrawLayout


@dataclass(frozen=True)
class _OverallRun:
    """One call of `deadheat overall`: for metrics that it computes, or for any other one."""

    stem: str  # of its TOML file
    lineup: Lineup
    metric_flags: list[str]


class _DrawFiles:
    """The draws of one folder. Tables that draw a test set alike share its file."""

    def __init__(self) -> None:
        self._paths_by_slug: dict[str, dict[str, str]] = defaultdict(dict)  # by their content

    def add(self, slug: str, draw: DrawLayout) -> str:
        """Return the path of the draw's file."""
        paths = self._paths_by_slug[slug]
        number = f".{len(paths) + 1}" if paths else ""
        return paths.setdefault(json.dumps(vars(draw)), f"table-draws/{slug}{number}.json")

    def members(self) -> Iterator[Member]:
        for paths in self._paths_by_slug.values():
            yield from ((path, content) for content, path in paths.items())


@dataclass(frozen=True)
class OverallReproduction:
    """Its files name those of the test sets, and add how each test set was drawn."""

    lineups: Sequence[Lineup]
    files: Mapping[str, Reproduction]  # by the test set's slug

    @property
    def command(self) -> str:
        lines = []
        for run in self._runs():
            words = [f"{run.stem}.toml", *run.metric_flags]
            words += scripts.flags(asdict(self._method(run.lineup)))
            if run.lineup.missing_counts_as_worst:
                words.append("--missing-counts-as-worst")
            lines.append(f'deadheat overall {shlex.join(words)} "$@"')
        return "\n".join(lines)

    def members(self, test_sets_folder: str) -> Iterator[Member]:
        """Yield the files of one folder, from which that of the test sets has the given path."""
        draws = _DrawFiles()
        for run in {run.stem: run for run in self._runs()}.values():
            blocks = []
            for leg, draw in zip(run.lineup.legs, overall.draws_of(run.lineup), strict=True):
                block = self._block(leg, test_sets_folder, self._method(run.lineup))
                blocks.append(block | {"draw": draws.add(leg.test_set.slug, draw)})
            listing = {"test_sets": blocks, "names": run.lineup.names}
            yield f"{run.stem}.toml", tomli_w.dumps(listing)
        yield from draws.members()
        yield scripts.script(self.command)

    def _runs(self) -> Iterator[_OverallRun]:
        """Yield the runs in the order of the published tables, so the official one comes first.

        Computed metrics that follow each other share a run, as each has scored every entry. One
        that needs no reference may cover more test sets, and then has a file of its own.
        """
        stems: dict[tuple[str, ...], str] = {}
        for slugs, group in groupby(self.lineups, _computed_on):
            lineups = list(group)
            if slugs:
                own_stem = f"table-{file_name(lineups[0].measure.name)}"
                stem = stems.setdefault(slugs, own_stem if stems else "table")
                names = ",".join(lineup.measure.name for lineup in lineups)
                yield _OverallRun(stem, lineups[0], ["-m", names])
            else:
                yield from map(_run_of_its_own, lineups)

    def _method(self, lineup: Lineup) -> Method:
        methods = {slug: files.planned.method for slug, files in self.files.items()}
        return overall.method_of(lineup, methods)

    def _block(self, leg: Leg, test_sets_folder: str, method: Method) -> dict[str, Any]:
        """Return the test set's keys, with those of its settings that the command does not give."""
        files = self.files[leg.test_set.slug]
        folder = f"{test_sets_folder}/{files.planned.slug}"
        block: dict[str, Any] = {"slug": files.planned.slug}
        measures = files.measured_by(leg.measure)
        if leg.measure.parts:
            # Test sets may differ in what their AutoRank combines.
            block["metrics"] = [measure.name for measure in measures]
            if lower := scripts.lower_is_better(measures):
                block["lower_is_better_for"] = [measure.name for measure in lower]
        if outside := [measure for measure in measures if not scripts.is_computed(measure)]:
            block["scores"] = [f"{folder}/{files.scores_path(measure)}" for measure in outside]
        if scripts.read_ratings(measures):
            block["first_segment"] = 1
        systems = files.system_names
        if len(outside) < len(measures):
            if files.source_path:
                block["source"] = f"{folder}/{files.source_path}"
            if files.source_is:
                block["source_is"] = files.source_is
            block["references"] = [f"{folder}/{name}" for name in files.reference_paths]
            systems = {id_: f"{folder}/{path}" for id_, path in files.output_paths.items()}
            block |= files.metric_options
        if files.documents_path:
            block["documents"] = f"{folder}/{files.documents_path}"
        own_method = files.method_of_command(leg.measure)
        block |= dict(sorted(asdict(own_method).items() - asdict(method).items()))
        return block | {"systems": {one: systems[id_] for one, id_ in leg.entry_ids.items()}}


def _computed_on(lineup: Lineup) -> tuple[str, ...]:
    """Return the slugs of the lineup's test sets, or none unless its metric is computed."""
    if not scripts.is_computed(lineup.measure):
        return ()
    return tuple(leg.test_set.slug for leg in lineup.legs)


def _run_of_its_own(lineup: Lineup) -> _OverallRun:
    measure = lineup.measure
    words = ["--autorank-only"] if measure.parts else scripts.naming_flags(measure)
    return _OverallRun(f"table-{file_name(measure.name)}", lineup, words)

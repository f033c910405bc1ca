"""From the files of one test set of `deadheat overall` to its share of each table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from leaderboard.cli.offline import combining, overall_file, segment_scores
from leaderboard.cli.offline.chosen_metrics import ChosenMetrics, MeasuredTestSet
from leaderboard.cli.offline.console import warn
from leaderboard.cli.offline.evaluation import Evaluation, evaluate
from leaderboard.cli.offline.file_options import InputFiles
from leaderboard.cli.offline.metric_options import choose_metrics
from leaderboard.cli.offline.overall_file import OverallItem
from leaderboard.cli.offline.overall_shares import FileShare
from leaderboard.cli.offline.score_options import ScoreOptions, WantedRankings, names_in
from leaderboard.cli.offline.segment_scores import ReadScores, SeveralPairsError
from leaderboard.cli.offline.standings import Standings
from scoring import formats
from scoring.errors import InputError
from scoring.formats import speech
from scoring.formats.common.messages import listed
from scoring.formats.scores import ScoreSet, SegmentLayout
from scoring.inference import Entry, Method, Ranking
from scoring.inference.averaging import map_domains, require_domains
from scoring.inference.draws import DrawLayout
from scoring.metrics import MetricOptions

_HOW_TO_GIVE_DOMAINS = (
    "Name as its “documents” a file with each segment's domain, a tab and its document id. "
    'Or give this test set average = "segments".'
)
_UNNAMED = "score"


@dataclass(frozen=True)
class ShareReader:
    """Reads test sets, whose paths start at `folder`, under the command line's settings."""

    folder: Path
    names: Mapping[str, str]
    metric_lists: Sequence[str]
    has_typed_metrics: bool  # Otherwise `metric_lists` has the default.
    options: MetricOptions
    method: Method
    scores: ScoreOptions
    wanted: WantedRankings
    jobs: int | None
    resegment: bool
    # Test sets often share their score files, so the last ones stay here, by their paths.
    _last_read: dict[tuple[str, ...], ReadScores] = field(default_factory=dict, init=False)

    def read(self, item: OverallItem) -> list[FileShare]:
        """Return a share for each table that is wanted, with that of AutoRank first."""
        draw = overall_file.read_draw(self._path(item.draw)) if item.draw else None
        method, measured = item.applied_to(self.method), self._measure(item, draw)
        sources = self._sources(item, measured.evaluation)

        def share(standings: Standings, own_ranking: Ranking) -> FileShare:
            require_domains(standings.domains, method, _HOW_TO_GIVE_DOMAINS)
            domains = map_domains(standings.domains, method)
            return FileShare(item.slug, standings, own_ranking, domains, sources, draw)

        shares = []
        if self.wanted.by_autorank:
            parts = self._of_listed(item, measured.on_the_same_rows(), measured.evaluation)
            ranking = combining.rank_combined(parts, method)
            _warn_of_left_out(item, parts, ranking)
            shares.append(share(combining.standings_behind(ranking, parts, method), ranking))
        if self.wanted.by_each_metric:
            each = self._of_listed(item, measured.each_alone(), measured.evaluation)
            shares += [share(one, one.rank(method)) for one in each]
        return shares

    def _measure(self, item: OverallItem, draw: DrawLayout | None) -> MeasuredTestSet:
        options = item.score_options(self.scores)
        sets = self._score_sets(item, options)
        chosen = ChosenMetrics.among(sets, self._metric_names(item, sets), options)
        if not chosen.order:
            raise InputError("-m names no metric. Give a list such as bleu,chrf.")
        if chosen.computed and not (item.has_outputs or (item.source and item.systems)):
            raise InputError(segment_scores.unknown_metric(chosen.computed[0], sets))
        if chosen.computed or item.has_outputs:
            evaluation = self._evaluate(item, chosen.computed)
            return MeasuredTestSet(chosen, evaluation, None, options.first_segment)
        layout = segment_scores.layout_of_documents(item.documents and self._path(item.documents))
        if draw and not layout and self.wanted.by_autorank:
            # AutoRank is drawn on all segments, and score files omit those that have no score.
            layout = SegmentLayout(max(filter(None, draw.segments), default=0))
        return MeasuredTestSet(chosen, None, layout, options.first_segment)

    def _score_sets(self, item: OverallItem, options: ScoreOptions) -> dict[str, ScoreSet]:
        paths = tuple(map(self._path, item.score_paths))
        if not paths:
            return {}
        if paths not in self._last_read:
            self._last_read.clear()
            self._last_read[paths] = ReadScores.at(paths)
        try:
            sets = self._last_read[paths].by_metric(options, is_alone=False)
        except SeveralPairsError as error:
            raise InputError(f"{error.finding} Choose one as its “lang_pair”.") from error
        first, *others = sets.values()
        is_picked = self.has_typed_metrics or item.metrics or options.name or item.has_outputs
        # A lone metric must get the same name in all test sets, whatever their files are called.
        if not others and not is_picked and (first.is_general_table or not first.metric):
            return {_UNNAMED: first}
        return sets

    def _metric_names(self, item: OverallItem, sets: Mapping[str, ScoreSet]) -> list[str]:
        """Return those that were asked for, or else all of the files' and the default ones."""
        if item.metrics:
            return item.metrics
        given = names_in(self.metric_lists, list(sets))
        if self.has_typed_metrics:
            return given
        return [*sets, *given] if item.has_outputs else list(sets)

    def _evaluate(self, item: OverallItem, metric_names: Sequence[str]) -> Evaluation:
        if isinstance(item.systems, str):
            paths = overall_file.files_in(self.folder / item.systems)
        else:
            paths = list(map(self._path, item.systems.values()))
        files = InputFiles(
            systems=paths,
            references=list(map(self._path, item.references)),
            source=item.source and self._path(item.source),
            documents=item.documents and self._path(item.documents),
            resegment=self.resegment if item.resegment is None else item.resegment,
            already_resegmented=item.already_resegmented,
        )
        options = item.applied_to(self.options)
        metrics = choose_metrics(metric_names, options) if metric_names else []
        selection = formats.Selection(source_is=item.source_is)
        return evaluate(files, selection, metrics, options, self.jobs, about=item.slug)

    def _of_listed(
        self, item: OverallItem, found: Sequence[Standings], evaluation: Evaluation | None
    ) -> list[Standings]:
        """Return the standings of the systems that the item lists, with their keys for ids."""
        in_files = dict.fromkeys(entry.name for one in found for entry in one.entries)
        name_by_key = _names_in_files(item, list(in_files), evaluation)
        kept = []
        for one in found:
            tables = {entry.name: entry.statistics for entry in one.entries}
            entries = [
                Entry(key, self.names.get(key, key), tables[name])
                for key, name in name_by_key.items()
                if name in tables
            ]
            if not entries:
                names = listed(list(name_by_key.values()))
                raise InputError(f"{one.metric.label} has no scores under the names {names}.")
            kept.append(replace(one, entries=entries))
        return kept

    def _sources(self, item: OverallItem, evaluation: Evaluation | None) -> list[str] | None:
        """Return the text or the audio by which test sets share their resamples."""
        if evaluation:
            lines = speech.identity(evaluation.test_set)
            return evaluation.test_set.only_scored(lines) if lines else None
        if not item.source:
            return None
        source = formats.File.from_path(self._path(item.source))
        selection = formats.Selection(source_is=item.source_is)
        return speech.identity(formats.read_test_set(source, selection=selection))

    def _path(self, relative: str) -> str:
        return str(self.folder / relative)


def _warn_of_left_out(item: OverallItem, parts: Sequence[Standings], ranking: Ranking) -> None:
    ranked = {system.id for system in ranking.systems}
    lacking = {entry.name for part in parts for entry in part.entries if entry.id not in ranked}
    if lacking:
        names = listed(sorted(lacking))
        warn(f"{item.slug}: AutoRank leaves out those without a score by every metric: {names}.")


def _names_in_files(
    item: OverallItem, in_files: Sequence[str], evaluation: Evaluation | None
) -> dict[str, str]:
    """Return, by its key, the name that each system of the test set has in the files."""
    if isinstance(item.systems, str) or not item.systems:
        return {name: name for name in in_files}
    if evaluation:
        if len(evaluation.names) != len(item.systems):
            raise InputError("A file holds several systems. Name it alone, as “systems”.")
        return dict(zip(item.systems, evaluation.names, strict=True))
    if unknown := [name for name in item.systems.values() if name not in in_files]:
        raise InputError(f"There are no scores for “{unknown[0]}” in {listed(item.score_paths)}.")
    return item.systems

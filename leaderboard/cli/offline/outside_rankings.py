"""The rankings of `deadheat rank --segment-scores`, beside any by computed metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import click
import numpy as np

from leaderboard.cli.offline import segment_scores
from leaderboard.cli.offline.console import progress, warn
from leaderboard.cli.offline.evaluation import Evaluation, InputFiles
from leaderboard.cli.offline.score_options import ScoreOptions, names_in
from leaderboard.cli.offline.segment_scores import MetricFromFiles, find_name, unknown_metric
from scoring.errors import InputError
from scoring.formats.common.messages import listed
from scoring.formats.common.names import stem
from scoring.formats.scores import ScoreSet, SegmentLayout, place_together
from scoring.inference import Method, Ranking
from scoring.inference.averaging import require_domains
from scoring.inference.ratings import rank_ratings
from scoring.metrics import metric_names
from scoring.metrics.mean import Mean

_HOW_TO_GIVE_DOMAINS = (
    "Add a column called domain to the scores, or give --docs a file with each segment's domain, "
    "a tab and its document id."
)


@dataclass(frozen=True)
class ChosenMetrics:
    """What -m picks among the metrics of the score files and those that can be computed."""

    outside: dict[Mean, ScoreSet]
    computed: list[str]
    order: list[str]  # the names of all, in small letters

    def place_of(self, metric: str) -> int:
        """Return where a metric's ranking stands. One that -m calls otherwise comes last."""
        name = metric.lower()
        return self.order.index(name) if name in self.order else len(self.order)


def choose(
    options: ScoreOptions,
    files: InputFiles,
    metric_lists: Sequence[str],
    *,
    is_typed: bool,
    autorank: bool,
) -> ChosenMetrics:
    """Read the score files and pick the metrics. Unless -m `is_typed`, all of theirs are picked."""
    has_texts = bool(files.references or (files.source and files.systems))
    if files.systems and not has_texts:
        raise click.UsageError(
            "Without -r, --segment-scores takes no SYSTEM. Repeat the option for each score file, "
            "or give it their folder."
        )
    sets = segment_scores.read_sets(options, is_alone=not (is_typed or has_texts or autorank))
    typed = names_in(metric_lists, list(sets)) if is_typed or has_texts else []
    if not is_typed:
        typed = [*sets, *typed]
    if not typed:
        raise InputError(f"-m names no metric. The score files have {listed(list(sets))}.")
    order = list(dict.fromkeys(find_name(name, sets) or name for name in typed))
    computed = [name for name in order if name not in sets]
    _check_computed(computed, sets, has_texts)

    picked = [name for name in order if name in sets]
    if not picked:
        raise InputError(f"-m names none of the score files' metrics: {listed(list(sets), 20)}.")
    if options.name and len(picked) > 1:
        raise InputError("--name is for one metric, and the score files have several. Use -m.")
    lower = segment_scores.lower_ones(sets, options)
    labels = {name: options.name or name for name in picked}
    outside = {Mean(label, label, name not in lower): sets[name] for name, label in labels.items()}
    return ChosenMetrics(outside, computed, [labels.get(name, name).lower() for name in order])


@dataclass(frozen=True)
class OutsideRanker:
    """Places the chosen scores among the segments of the texts, of --docs, or of their own."""

    chosen: ChosenMetrics
    evaluation: Evaluation | None
    layout: SegmentLayout | None
    first_segment: int | None

    @classmethod
    def of(
        cls,
        chosen: ChosenMetrics,
        evaluation: Evaluation | None,
        files: InputFiles,
        options: ScoreOptions,
    ) -> "OutsideRanker":
        if evaluation:
            text = evaluation.test_set
            layout = SegmentLayout(text.size, text.ids, text.documents, text.domains)
            return cls(chosen, evaluation, layout, options.first_segment)
        documents = segment_scores.layout_of_documents(files.documents)
        return cls(chosen, None, documents, options.first_segment)

    def rankings(self, method: Method) -> list[Ranking]:
        """Return a ranking by each metric of the files."""
        placed = segment_scores.place(self.chosen.outside, self.layout, self.first_segment)
        metrics = list(map(self._beside_outputs, placed))
        for one in metrics:
            require_domains(one.domains, method, _HOW_TO_GIVE_DOMAINS)
            self._warn_of_strangers(one)
        return [_rank(one, method) for one in metrics]

    def on_the_same_rows(self) -> list[MetricFromFiles]:
        """Return the statistics of all the metrics, such that they can be combined."""
        outside = self.chosen.outside
        placed = place_together(list(outside.values()), self.layout, self.first_segment)
        return [self._beside_outputs(one) for one in map(MetricFromFiles.of, outside, placed)]

    def _beside_outputs(self, outside: MetricFromFiles) -> MetricFromFiles:
        """Return the scores of only the segments that are scored, under the outputs' names."""
        if not self.evaluation:
            return outside
        only_scored, rows = self.evaluation.test_set.only_scored, np.array(self.evaluation.numbers)
        taken = {entry.name for entry in outside.entries}
        entries = []
        for entry in outside.entries:
            short = stem(entry.name)  # A table may call a system after its file.
            name = short if short in self.evaluation.names and short not in taken else entry.name
            taken.add(name)
            entries.append(
                replace(entry, id=name, name=name, statistics=entry.statistics[rows - 1])
            )
        return replace(
            outside,
            entries=entries,
            documents=outside.documents and only_scored(outside.documents),
            domains=outside.domains and only_scored(outside.domains),
        )

    def _warn_of_strangers(self, outside: MetricFromFiles) -> None:
        rated = {entry.name for entry in outside.entries}
        names = self.evaluation.names if self.evaluation else []
        if unrated := [name for name in names if name not in rated]:
            warn(f"{outside.metric.label} has no scores under the names {listed(unrated)}.")


def _rank(outside: MetricFromFiles, method: Method) -> Ranking:
    with progress(f"Ranking by {outside.metric.name}") as report:
        return rank_ratings(
            outside.metric,
            outside.entries,
            signature=outside.signature,
            documents=outside.documents,
            domains=outside.domains,
            method=method,
            progress=report,
        )


def _check_computed(names: Sequence[str], sets: Mapping[str, ScoreSet], has_texts: bool) -> None:
    """Refuse names that are nobody's, and texts or computed metrics without the other."""
    if has_texts and not names:
        raise InputError("-m names only metrics of the score files, so SYSTEM and -r have no use.")
    if names and not has_texts:
        can_be_computed = names[0].lower() in map(str.lower, metric_names())
        advice = " To compute it, give -r and each SYSTEM too." if can_be_computed else ""
        raise InputError(unknown_metric(names[0], sets) + advice)

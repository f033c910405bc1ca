"""What `deadheat rank --segment-scores` reads and checks, beside any outputs that it scores."""

from collections.abc import Callable, Mapping, Sequence

import click

from leaderboard.cli.offline.chosen_metrics import ChosenMetrics, MeasuredTestSet
from leaderboard.cli.offline.console import warn
from leaderboard.cli.offline.evaluation import Evaluation
from leaderboard.cli.offline.file_options import InputFiles
from leaderboard.cli.offline.options import was_given
from leaderboard.cli.offline.score_options import ScoreOptions, names_in
from leaderboard.cli.offline.segment_scores import ReadScores, layout_of_documents, unknown_metric
from scoring.errors import InputError
from scoring.formats.common.messages import listed
from scoring.formats.scores import ScoreSet
from scoring.inference import Method
from scoring.inference.averaging import require_domains
from scoring.metrics import metric_names

_HOW_TO_GIVE_DOMAINS = (
    "Add a column called domain to the scores, or give --docs a file with each segment's domain, "
    "a tab and its document id."
)


def choose(
    options: ScoreOptions, files: InputFiles, metric_lists: Sequence[str], *, autorank: bool
) -> ChosenMetrics:
    """Read the score files and pick the metrics. Without -m, all of theirs are picked."""
    has_texts = bool(files.references or (files.source and files.systems))
    if files.systems and not has_texts:
        raise click.UsageError(
            "Without -r, --segment-scores takes no SYSTEM. Repeat the option for each score file, "
            "or give it their folder."
        )
    is_typed = was_given("metric_lists")
    is_alone = not (is_typed or has_texts or autorank)
    sets = ReadScores.at(options.paths).by_metric(options, is_alone=is_alone)
    typed = names_in(metric_lists, list(sets)) if is_typed or has_texts else []
    if not is_typed:
        typed = [*sets, *typed]
    if not typed:
        raise InputError(f"-m names no metric. The score files have {listed(list(sets))}.")
    chosen = ChosenMetrics.among(sets, typed, options)
    _check_computed(chosen.computed, sets, has_texts)
    if not chosen.outside:
        raise InputError(f"-m names none of the score files' metrics: {listed(list(sets), 20)}.")
    return chosen


def measure(
    chosen: ChosenMetrics,
    evaluated: Callable[[Sequence[str]], Evaluation],
    files: InputFiles,
    options: ScoreOptions,
    method: Method,
) -> MeasuredTestSet:
    """Score any outputs and place the scores, and warn of outputs that have none of those."""
    evaluation = evaluated(chosen.computed) if chosen.computed else None
    layout = None if evaluation else layout_of_documents(files.documents)
    measured = MeasuredTestSet(chosen, evaluation, layout, options.first_segment)
    outputs = evaluation.names if evaluation else []
    for one in measured.outside:
        require_domains(one.domains, method, _HOW_TO_GIVE_DOMAINS)
        scored = {entry.name for entry in one.entries}
        if unscored := [name for name in outputs if name not in scored]:
            warn(f"{one.metric.label} has no scores under the names {listed(unscored)}.")
    return measured


def _check_computed(names: Sequence[str], sets: Mapping[str, ScoreSet], has_texts: bool) -> None:
    """Refuse names that are nobody's, and texts or computed metrics without the other."""
    if has_texts and not names:
        raise InputError("-m names only metrics of the score files, so SYSTEM and -r have no use.")
    if names and not has_texts:
        can_be_computed = names[0].lower() in map(str.lower, metric_names())
        advice = " To compute it, give -r and each SYSTEM too." if can_be_computed else ""
        raise InputError(unknown_metric(names[0], sets) + advice)

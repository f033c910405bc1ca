"""From a test set's files and the outputs to statistics, for every command that scores them."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import click

from leaderboard.cli.offline import text_warnings
from leaderboard.cli.offline.console import progress, say_what_was_read, warn
from leaderboard.cli.offline.file_options import InputFiles
from leaderboard.cli.offline.options import check_standard_input
from scoring import formats
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions, compute_statistics, get_metric
from scoring.metrics.base import Statistics, Unit, resegmented_signature


@dataclass(frozen=True)
class Evaluation:
    """The systems' statistics and texts on the scored segments, which may be only some of all."""

    test_set: formats.TestSetText
    """This is the whole test set, with any segments that are not scored."""
    metrics: list[Metric]
    """They are set up for the language that the files state, if none was given."""
    names: list[str]
    references: list[list[str]]
    documents: list[str] | None
    numbers: list[int]
    """This is each segment's place in the whole test set, counted from 1."""
    statistics: list[list[Statistics]]
    """They are indexed by metric, and then by system."""
    outputs: list[list[str]]
    sources: list[str] | None
    domains: list[str] | None
    cut_by: Unit | None = None
    """This is the unit of the resegmentation, if there was one."""

    def signature(self, metric: Metric) -> str:
        return resegmented_signature(metric.signature(self.references), self.cut_by)

    def segment_signature(self, metric: Metric) -> str:
        return resegmented_signature(metric.segment_signature(self.references), self.cut_by)


def evaluate(
    files: InputFiles,
    selection: formats.Selection,
    metrics: list[Metric],
    options: MetricOptions,
    jobs: int | None = None,
    about: str = "",
) -> Evaluation:
    """Read the files, warn of what looks wrong in them, and score every system.

    `about` starts each warning, for a command that reads several test sets.
    """
    if not files.references:
        _check_without_references(files, metrics, about)
    systems = _systems_or_standard_input(files)
    selection = replace(selection, lang=options.lang or None)
    test_set, outputs = _read(replace(files, systems=systems), selection)
    if not test_set.sources:
        _check_without_source(metrics, about, is_audio=bool(test_set.audio))
    say_what_was_read([*test_set.readings, *(output.reading for output in outputs)])
    if not options.lang and (lang := test_set.meta.get("target_lang")):
        options = replace(options, lang=lang)
        metrics = [get_metric(metric.name, options) for metric in metrics]
    cut_by = files.already_resegmented
    to_check = [] if cut_by else outputs  # The checks are for outputs as a system wrote them.
    if files.resegment:
        from leaderboard.cli.offline import resegmenting  # Other work starts sooner without it.

        resegmenter = resegmenting.resegmenter_for(test_set, outputs, options)
        cut_by = resegmenter.unit
        outputs = resegmenting.cut(resegmenter, outputs, jobs)
        if files.save_resegmented:
            resegmenting.save(outputs, files.save_resegmented, files)

    def check_and_warn() -> None:
        warnings = [
            *text_warnings.about_the_tokenizer(metrics, options, test_set),
            *text_warnings.about_the_metrics(metrics, test_set, outputs),
            *text_warnings.about_texts(test_set, to_check, options, by_document=files.resegment),
        ]
        for warning in warnings:
            warn(f"{about}: {warning}" if about else warning)

    return replace(_score(test_set, outputs, metrics, jobs, check_and_warn), cut_by=cut_by)


def _read(
    files: InputFiles, selection: formats.Selection
) -> tuple[formats.TestSetText, list[formats.SystemOutput]]:
    """Return the test set and the outputs. Those to resegment have a text for each document."""
    paths = files.source, files.references, files.documents, files.systems
    if not files.resegment:
        return formats.read_evaluation(*paths, selection=selection)
    from leaderboard.cli.offline import resegmenting

    return resegmenting.read(*paths, selection=selection)


def _check_without_references(files: InputFiles, metrics: Sequence[Metric], about: str) -> None:
    """Refuse unless the source is enough for every metric. A listed test set has no options."""
    if reader := next((metric for metric in metrics if metric.reads_reference), None):
        need = f"{reader.label} needs a reference."
        if about:
            raise InputError(f"{need} Give “references”, or choose other metrics with -m.")
        raise click.UsageError(f"Missing option '-r' / '--reference'. {need}")
    if not files.source:
        raise click.UsageError("Missing option '--source'.")


def _check_without_source(metrics: Sequence[Metric], about: str, *, is_audio: bool) -> None:
    if reader := next((metric for metric in metrics if metric.reads_source), None):
        if is_audio:
            option = 'source_is = "text"' if about else "--source-is text"
            raise InputError(
                f"{reader.label} reads the source text, but the source holds links, file names or "
                f"ids. If the metric is to read those, add {option}."
            )
        how = "as “source”" if about else "with --source"
        raise InputError(f"{reader.label} reads the source. Give it {how}.")


def _score(
    test_set: formats.TestSetText,
    outputs: Sequence[formats.SystemOutput],
    metrics: list[Metric],
    jobs: int | None,
    meanwhile: Callable[[], None],
) -> Evaluation:
    references = [test_set.only_scored(side) for side in test_set.references]
    texts = [test_set.only_scored(output.segments) for output in outputs]
    sources = test_set.only_scored(test_set.sources) if test_set.sources else None
    if sources == []:
        raise InputError("The source holds only test suites, which are not scored.")
    with progress("Scoring") as report:
        statistics = compute_statistics(
            metrics,
            references,
            texts,
            sources=sources,
            jobs=jobs,
            progress=lambda done, total: report(done / total),
            meanwhile=meanwhile,
        )
    return Evaluation(
        test_set=test_set,
        metrics=metrics,
        names=[str(output.name) for output in outputs],
        references=references,
        documents=test_set.only_scored(test_set.documents) if test_set.documents else None,
        numbers=test_set.only_scored(range(1, test_set.size + 1)),
        statistics=statistics,
        outputs=texts,
        sources=sources,
        domains=test_set.only_scored(test_set.domains) if test_set.domains else None,
    )


def _systems_or_standard_input(files: InputFiles) -> Sequence[str]:
    """Return the outputs' paths. If there are none, one output must be piped in."""
    systems = files.systems
    if not systems:
        if "-" in files.of_test_set() or sys.stdin is None or sys.stdin.isatty():
            raise click.UsageError("Name at least one system's output, or pipe one in.")
        systems = ["-"]
    check_standard_input([*systems, *files.of_test_set()])
    return systems

"""What `score`, `rank` and `compare` share: from the files on the command line to statistics."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from leaderboard.cli.offline.console import progress, say_what_was_read, warn
from leaderboard.cli.offline.metric_options import choose_metrics
from leaderboard.cli.offline.options import (
    FILE,
    Command,
    check_standard_input,
    gathered,
    with_options,
)
from leaderboard.cli.offline.selection_options import output_column_option, selection_options
from scoring import formats
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions, compute_statistics
from scoring.metrics.base import Statistics, normalized
from scoring.tables import FORMATS

if TYPE_CHECKING:
    from scoring.inference import Method, Ranking

# These scripts have no spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = (range(0xE00, 0x10A0), range(0x1780, 0x1800), range(0x3040, 0xA000))
_SAMPLED_SEGMENTS = 50
_SAMPLED_CHARACTERS = 2000

docs_option = click.option(
    "--docs",
    "documents",
    metavar="FILE",
    type=FILE,
    help="For each segment a line with its document id, or domain, tab, id.",
)
_RUN_OPTIONS = [
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        default="text",
        show_default=True,
        help="json and csv hold unrounded numbers.",
    ),
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(min=1),
        help="The most processes to score with.  [default: one for each core]",
    ),
]


@dataclass(frozen=True)
class InputFiles:
    """The paths on the command line. A path of "-" means standard input."""

    systems: Sequence[str]
    references: Sequence[str]
    source: str | None
    documents: str | None = None

    def of_test_set(self) -> list[str]:
        """Return the paths that are not those of outputs."""
        return [path for path in (*self.references, self.source, self.documents) if path]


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

    def rankings(self, method: "Method") -> list["Ranking"]:
        """Return the systems' ranking by each metric."""
        # This is imported late, so that `score` starts without it.
        from scoring.inference import Entry, rank_statistics
        from scoring.inference.averaging import require_domains

        require_domains(self.domains, method)
        rankings = []
        for metric, statistics in zip(self.metrics, self.statistics, strict=True):
            # Names are unique here, and as ids they owe nothing to the order of the arguments.
            entries = [
                Entry(name, name, own) for name, own in zip(self.names, statistics, strict=True)
            ]
            with progress(f"Ranking by {metric.label}") as report:
                ranking = rank_statistics(
                    metric,
                    entries,
                    signature=metric.signature(self.references),
                    documents=self.documents,
                    domains=self.domains,
                    method=method,
                    progress=report,
                )
            rankings.append(ranking)
        return rankings


def file_options(command: Command) -> Command:
    """Pass the command `files: InputFiles`. The value of any `docs_option` goes in there too."""
    options = [
        click.argument("systems", metavar="SYSTEM...", nargs=-1, type=FILE),
        click.option(
            "-r",
            "--reference",
            "references",
            metavar="FILE",
            type=FILE,
            multiple=True,
            help="The references; repeat it for more than one.",
        ),
        click.option(
            "--source",
            metavar="FILE",
            type=FILE,
            help="The source text, for metrics that read it and to check the outputs against.",
        ),
    ]
    return with_options(options, gathered("files", InputFiles)(command))


def run_options(command: Command) -> Command:
    """Pass the command `format`, `jobs` and `selection`."""
    return output_options(output_column_option(selection_options(command)))


def output_options(command: Command) -> Command:
    """Pass the command `format` and `jobs`."""
    return with_options(_RUN_OPTIONS, command)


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
    test_set, outputs = formats.read_evaluation(
        files.source, files.references, files.documents, systems, selection=selection
    )
    if not test_set.sources:
        _check_without_source(metrics, about)
    say_what_was_read([*test_set.readings, *(output.reading for output in outputs)])
    if not options.lang and (lang := test_set.meta.get("target_lang")):
        options = replace(options, lang=lang)
        metrics = choose_metrics([metric.name for metric in metrics], options)
    warnings = [
        *_tokenizer_warnings(metrics, options, test_set),
        *_text_warnings(test_set, outputs, options),
    ]
    for warning in warnings:
        warn(f"{about}: {warning}" if about else warning)
    return _score(test_set, outputs, metrics, jobs)


def _check_without_references(files: InputFiles, metrics: Sequence[Metric], about: str) -> None:
    """Refuse unless the source is enough for every metric. A listed test set has no options."""
    if reader := next((metric for metric in metrics if metric.reads_reference), None):
        need = f"{reader.label} needs a reference."
        if about:
            raise InputError(f"{need} Give “references”, or choose other metrics with -m.")
        raise click.UsageError(f"Missing option '-r' / '--reference'. {need}")
    if not files.source:
        raise click.UsageError("Missing option '--source'.")


def _check_without_source(metrics: Sequence[Metric], about: str) -> None:
    if reader := next((metric for metric in metrics if metric.reads_source), None):
        how = "as “source”" if about else "with --source"
        raise InputError(f"{reader.label} reads the source. Give it {how}.")


def _score(
    test_set: formats.TestSetText,
    outputs: Sequence[formats.SystemOutput],
    metrics: list[Metric],
    jobs: int | None,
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


def _text_warnings(
    test_set: formats.TestSetText, outputs: Sequence[formats.SystemOutput], options: MetricOptions
) -> Iterator[str]:
    """Yield what looks wrong in the texts, seen in the Unicode form that the metrics will see."""
    references = [list(normalized(side, options)) for side in test_set.references]
    test_set = replace(test_set, references=references)
    yield from test_set.warnings
    yield from formats.check_references(test_set, lang=options.lang)
    for output in outputs:
        segments = normalized(output.segments, options)
        found = formats.check_output(segments, test_set, lang=options.lang)
        for warning in (*output.warnings, *found):
            yield f"{output.name}: {warning}"


def _tokenizer_warnings(
    metrics: Sequence[Metric], options: MetricOptions, test_set: formats.TestSetText
) -> Iterator[str]:
    """Yield a warning if BLEU is left with its default tokenizer on a script without spaces."""
    uses_bleu = any(metric.name == "bleu" for metric in metrics)
    is_default = not options.lang and not options.tokenize
    if uses_bleu and is_default and _is_unspaced(test_set.references[0]):
        yield (
            "The reference is in a script without spaces, where BLEU's default tokenizer takes "
            "whole phrases for words. Give --lang, such as zh, ja or th."
        )


def _is_unspaced(segments: Sequence[str]) -> bool:
    """Return whether over a third of a sample's characters are of scripts without spaces."""
    step = len(segments) // _SAMPLED_SEGMENTS + 1
    sample = "".join(segments[::step])[:_SAMPLED_CHARACTERS]
    unspaced = sum(ord(character) in block for character in sample for block in _UNSPACED)
    return 3 * unspaced > len(sample)

"""What `score`, `rank` and `compare` share: from the files on the command line to statistics."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from leaderboard.cli.offline.console import progress, warn
from leaderboard.cli.offline.metric_options import Command, choose_metrics, with_options
from leaderboard.cli.offline.selection_options import selection_options
from scoring import formats
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions, compute_statistics
from scoring.metrics.base import Statistics, normalized
from scoring.tables import FORMATS

if TYPE_CHECKING:
    from scoring.inference import Method, Ranking

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han
_UNSPACED = (range(0xE00, 0x10A0), range(0x1780, 0x1800), range(0x3040, 0xA000))
FILE = click.Path(allow_dash=True, readable=False)  # completes in a shell; the readers refuse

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
class Evaluation:
    """The segments that are scored, which a test set may hide among others."""

    metrics: list[Metric]  # for the language that the files state, if none was given
    names: list[str]
    references: list[list[str]]
    documents: list[str] | None
    numbers: list[int]  # each segment's place in the test set, from 1
    statistics: list[list[Statistics]]  # [metric][system]
    outputs: list[list[str]]
    sources: list[str] | None
    domains: list[str] | None

    def rankings(self, method: "Method") -> list["Ranking"]:
        from scoring.inference import Entry, rank_statistics  # `score` starts without it

        rankings = []
        for metric, statistics in zip(self.metrics, self.statistics, strict=True):
            # Names are unique here, and as ids they owe nothing to the order of the arguments.
            entries = list(map(Entry, self.names, self.names, statistics))
            with progress(f"Ranking by {metric.label}") as report:
                ranking = rank_statistics(
                    metric,
                    entries,
                    signature=metric.signature(self.references),
                    documents=self.documents,
                    method=method,
                    progress=report,
                )
            rankings.append(ranking)
        return rankings


def file_options(command: Command) -> Command:
    """Pass the command `systems`, `references` and `source`."""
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
            help="The source text, so that outputs are also checked against it.",
        ),
    ]
    return with_options(options, command)


def run_options(command: Command) -> Command:
    """Pass the command `format`, `jobs` and `selection`."""
    return with_options(_RUN_OPTIONS, selection_options(command))


def evaluate(
    *,
    metrics: list[Metric],
    options: MetricOptions,
    systems: Sequence[str],
    references: Sequence[str],
    source: str | None,
    documents: str | None = None,
    selection: formats.Selection,
    jobs: int | None,
) -> Evaluation:
    """Read the files, warn of what looks wrong in them, and score every system."""
    if not references:
        raise click.UsageError("Missing option '-r' / '--reference'.")
    paths = _systems_or_standard_input(systems, [*references, source, documents])
    test_set, outputs = formats.read_evaluation(
        source, references, documents, paths, selection=selection
    )
    if not options.lang and (lang := test_set.meta.get("target_lang")):
        options = replace(options, lang=lang)
        metrics = choose_metrics([metric.name for metric in metrics], options)
    for warning in (
        *_about_tokenizer(metrics, options, test_set),
        *_about_text(test_set, outputs, options),
    ):
        warn(warning)

    scored = [test_set.only_scored(side) for side in test_set.references]
    texts = [test_set.only_scored(output.segments) for output in outputs]
    with progress("Scoring") as report:
        statistics = compute_statistics(
            metrics,
            scored,
            texts,
            jobs=jobs,
            progress=lambda done, total: report(done / total),
        )
    return Evaluation(
        metrics=metrics,
        names=[str(output.name) for output in outputs],
        references=scored,
        documents=test_set.documents and test_set.only_scored(test_set.documents),
        numbers=test_set.only_scored(range(1, test_set.size + 1)),
        statistics=statistics,
        outputs=texts,
        sources=test_set.sources and test_set.only_scored(test_set.sources),
        domains=test_set.domains and test_set.only_scored(test_set.domains),
    )


def _systems_or_standard_input(systems: Sequence[str], others: list[str | None]) -> list[str]:
    if not systems and ("-" in others or sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name at least one system's output, or pipe one in.")
    paths = list(systems) or ["-"]
    if [*paths, *others].count("-") > 1:
        raise InputError("Standard input can be read only once, but - is given more than once.")
    return paths


def _about_text(
    test_set: formats.TestSetText, outputs: Sequence[formats.SystemOutput], options: MetricOptions
) -> Iterator[str]:
    """The checks see the text in the Unicode form that the metrics will."""
    references = [list(normalized(side, options)) for side in test_set.references]
    test_set = replace(test_set, references=references)
    yield from test_set.warnings
    yield from formats.check_references(test_set, lang=options.lang)
    for output in outputs:
        segments = normalized(output.segments, options)
        found = formats.check_output(segments, test_set, lang=options.lang)
        yield from (f"{output.name}: {warning}" for warning in (*output.warnings, *found))


def _about_tokenizer(
    metrics: Sequence[Metric], options: MetricOptions, test_set: formats.TestSetText
) -> Iterator[str]:
    if options.lang or options.tokenize or all(metric.name != "bleu" for metric in metrics):
        return
    sample = "".join(test_set.references[0][:: test_set.size // 50 + 1])[:2000]
    if 3 * sum(ord(char) in block for char in sample for block in _UNSPACED) > len(sample):
        yield (
            "The reference is in a script without spaces, where BLEU's default tokenizer takes "
            "whole phrases for words. Give --lang, such as zh, ja or th."
        )

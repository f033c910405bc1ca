"""`deadheat sample`: draw a test set from a parallel corpus."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from leaderboard.cli.offline import console
from leaderboard.cli.offline.options import Command, take_settings, was_given
from leaderboard.cli.offline.selection_options import selection_options
from leaderboard.cli.offline.staging import staged
from scoring import testsets
from scoring.formats import CorpusReader, File, Limits, Selection
from scoring.tables.text import printable
from scoring.testsets import METHODS, UNITS, Filters, Plan, Report, TrainingCounts, folders

_EXAMPLES = """\b
Examples:
  deadheat sample --size 3000 --out test corpus.en corpus.de
  deadheat sample --size 100 --unit document --by-domain --docs docs.tsv \\
      --out test --report test.html corpus.en corpus.de
  deadheat sample --size 1000 --drop-duplicates --out dev corpus.tsv
  deadheat sample --size 3000 --drop-duplicates --out test --avoid dev \\
      --training-out train corpus.tsv
"""
_PATH = click.Path(path_type=Path)


@dataclass(frozen=True)
class _OutputPaths:
    """The files that the command writes. `training` is empty unless training data is wanted."""

    test_set: list[Path]
    training: list[Path]
    report: Path | None

    def all(self) -> list[Path]:
        paths = [*self.test_set, *self.training]
        if self.report:
            paths.append(self.report)
        return paths


def _with_plan(command: Command) -> Command:
    """Pass the command `plan: Plan`, in place of the options for its fields and its filters."""

    @wraps(command)
    def with_plan(**arguments: Any) -> Any:
        if was_given("seed") and arguments["method"] != "random":
            console.warn("--seed changes only --method random. Use --offset for other lines.")
        arguments["filters"] = take_settings(arguments, Filters)
        plan = take_settings(arguments, Plan)
        return command(plan=plan, **arguments)

    return with_plan


@click.command("sample", epilog=_EXAMPLES)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--size", metavar="N", type=int, required=True, help="How many units to draw.")
@click.option("--out", metavar="DIR", type=_PATH, required=True, help="Folder for the test set.")
@click.option("--docs", metavar="FILE", help="Each segment's document id, and any domain.")
@click.option(
    "--unit",
    type=click.Choice(list(UNITS), case_sensitive=False),
    default=Plan.unit,
    show_default=True,
    help="Draw single segments or whole documents.",
)
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    default=Plan.method,
    show_default=True,
    help="stride spreads the draw evenly over the whole corpus.",
)
@click.option("--offset", metavar="N", default=Plan.offset, help="Start this many units later.")
@click.option(
    "--seed", metavar="S", default=Plan.seed, show_default=True, help="Seed of a random draw."
)
@click.option("--by-domain", is_flag=True, help="Give each domain its share of the size.")
@click.option("--drop-empty", "empty", is_flag=True, help="Skip segments with an empty side.")
@click.option(
    "--drop-duplicates", "duplicates", is_flag=True, help="Skip a source that came before."
)
@click.option("--drop-copies", "copies", is_flag=True, help="Skip a target equal to its source.")
@click.option("--min-words", metavar="N", type=int, help="Skip segments with a shorter side.")
@click.option("--max-words", metavar="N", type=int, help="Skip segments with a longer side.")
@click.option(
    "--max-ratio",
    metavar="X",
    type=float,
    help="Skip segments where one side has over X times the words of another.",
)
@click.option(
    "--avoid",
    metavar="DIR",
    type=_PATH,
    multiple=True,
    help="An earlier draw to share no line or sentence with; may be repeated.",
)
@click.option(
    "--training-out",
    metavar="DIR",
    type=_PATH,
    help="Write the rest of the corpus here, less the drawn sentences and their duplicates.",
)
@click.option("--report", metavar="FILE", type=_PATH, help="Write an HTML page with plots.")
@selection_options
@_with_plan
def command(
    *,
    paths: Sequence[str],
    out: Path,
    docs: str | None,
    avoid: Sequence[Path],
    training_out: Path | None,
    report: Path | None,
    selection: Selection,
    plan: Plan,
) -> None:
    """Draw a test set from a parallel corpus.

    FILE... is a file for each side, the source first, or one table, TMX, XML or JSON Lines file,
    or a zip or tar with a file for each side.
    Writes the drawn part of each to DIR under its own name, and the corpus's 1-based line numbers
    to DIR/lines.txt.
    """
    corpus = _open_corpus(paths, docs, selection)
    selection = corpus.selection
    outputs = _output_paths(corpus, out, training_out, report)
    counts = None
    inputs = _input_paths(corpus, [*paths, docs], avoid)
    with _warnings_after(corpus), staged(outputs.all(), inputs) as streams:
        with console.progress("Reading earlier draws") as progress:
            taken = folders.read_draws(corpus, avoid, selection, progress=progress)
        with console.progress("Drawing") as progress:
            sample = testsets.draw(corpus, plan, taken=taken, progress=progress)
        folders.write_draw(corpus, sample, [streams[path] for path in outputs.test_set], selection)
        if outputs.training:
            training = [streams[path] for path in outputs.training]
            with console.progress("Writing the training data") as progress:
                counts = testsets.write_training(
                    corpus, [*taken, sample], training, progress=progress
                )
        if outputs.report:
            streams[outputs.report].write(testsets.report_page(sample.report).encode())

    _summarize(sample.report, counts)
    click.echo(printable(f"Wrote {', '.join(map(str, outputs.all()))}"))
    for warning in sample.report.warnings:
        console.warn(warning)


def _open_corpus(paths: Sequence[str], docs: str | None, selection: Selection) -> CorpusReader:
    """Return a reader of the corpus, and say what is read."""
    files = [File.from_path(path) for path in paths]
    documents = None if docs is None else File.from_path(docs)
    corpus = CorpusReader(files, documents, selection=selection, limits=Limits.from_environment())
    console.say_what_was_read(corpus.readings)
    return corpus


@contextmanager
def _warnings_after(corpus: CorpusReader) -> Iterator[None]:
    """Print the corpus's warnings once it has been read, also if that ends in a refusal."""
    try:
        yield
    finally:
        for warning in corpus.warnings:
            console.warn(warning)


def _output_paths(
    corpus: CorpusReader, out: Path, training_out: Path | None, report: Path | None
) -> _OutputPaths:
    test_set = [out / name for name in folders.file_names(corpus)]
    training = []
    if training_out:
        training = [training_out / name for name in testsets.training_names(corpus)]
    return _OutputPaths(test_set, training, report)


def _input_paths(
    corpus: CorpusReader, paths: Sequence[str | None], avoid: Sequence[Path]
) -> list[Path]:
    """Return the files that must not be overwritten: the corpus's, and those of earlier draws."""
    inputs = [Path("/dev/stdin" if path == "-" else path) for path in paths if path]
    for folder in avoid:
        inputs += [folder / name for name in folders.file_names(corpus)]
    return inputs


def _summarize(report: Report, training: TrainingCounts | None) -> None:
    counts = testsets.report_counts(report)
    if training:
        counts.append(("In the training data", training.written))
        counts.append(("Kept out of it as duplicates of drawn sentences", training.duplicates))
    click.echo(report.description)
    width = len(f"{report.corpus_segments:,}")
    for label, count in counts:
        click.echo(f"  {count:>{width},}  {label}")

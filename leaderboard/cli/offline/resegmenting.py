"""What --resegment does: read outputs by document, check them, cut them and save the result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from leaderboard.cli.offline.console import progress
from leaderboard.cli.offline.file_options import InputFiles
from leaderboard.cli.offline.staging import staged
from scoring import formats
from scoring.formats import File, Limits, Selection, SystemOutput, TestSetText, speech
from scoring.formats.common.names import numbered_apart
from scoring.metrics import MetricOptions
from scoring.resegmentation import (
    Resegmenter,
    check_lengths,
    choose_unit,
    read_systems_by_document,
    segments_by_document,
)


def read(
    source: str | None,
    references: Sequence[str],
    documents: str | None,
    paths: Sequence[str],
    *,
    selection: Selection,
) -> tuple[TestSetText, list[SystemOutput]]:
    """Do what `formats.read_evaluation` does, but give each output a text for each document."""
    limits = Limits.from_environment()
    file_at = cache(File.from_path)  # A pipe may be named twice, and can be read only once.
    test_set = formats.read_test_set(
        file_at(source) if source else None,
        list(map(file_at, references)),
        file_at(documents) if documents else None,
        selection=selection,
        limits=limits,
    )
    test_set = speech.for_resegmenting(test_set, selection)
    outputs = read_systems_by_document(
        list(map(file_at, paths)), test_set, selection=selection.for_outputs(), limits=limits
    )
    return test_set, outputs


def resegmenter_for(
    test_set: TestSetText, outputs: Sequence[SystemOutput], options: MetricOptions
) -> Resegmenter:
    """Return what cuts these outputs, once it is known that no document of theirs is too long."""
    resegmenter = Resegmenter(test_set.references, test_set.documents, options)
    for output in outputs:
        resegmenter.check(output.segments, str(output.name))
    return resegmenter


def refuse_long_documents(
    test_set: TestSetText, outputs: Sequence[SystemOutput], lang: str
) -> None:
    """Refuse what `resegmenter_for` would, for a test set that may have no references."""
    if test_set.references:
        resegmenter_for(test_set, outputs, MetricOptions(lang=lang))
        return
    documents = segments_by_document(test_set.documents, test_set.size)
    for output in outputs:
        unit = choose_unit(lang, [output.segments])
        check_lengths(documents, output.segments, unit, str(output.name))


def cut(
    resegmenter: Resegmenter, outputs: Sequence[SystemOutput], jobs: int | None
) -> list[SystemOutput]:
    """Return the outputs in the test set's segments."""
    with progress("Resegmenting") as report:
        texts = resegmenter.cut_all([one.segments for one in outputs], jobs=jobs, progress=report)
    return [replace(one, segments=own) for one, own in zip(outputs, texts, strict=True)]


def save(outputs: Sequence[SystemOutput], folder: Path, files: InputFiles) -> None:
    """Write each output as plain text, under its system's name."""
    # A name may come from within a file, so it must not lead out of the folder.
    names = [re.sub(r"[^\w.+-]+|^[.-]", "_", str(output.name)) for output in outputs]
    targets = [folder / f"{name}.txt" for name in numbered_apart(names, "{}-{}")]
    inputs = [Path(path) for path in (*files.systems, *files.of_test_set())]
    with staged(targets, inputs) as streams:
        for target, output in zip(targets, outputs, strict=True):
            streams[target].write("".join(f"{text}\n" for text in output.segments).encode())

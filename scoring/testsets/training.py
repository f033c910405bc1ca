"""The rest of a corpus, as training data that gives no test sentence away."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import BinaryIO

from scoring.formats import CorpusReader
from scoring.formats.common.names import numbered_apart
from scoring.testsets.rows import Progress, Rows, Taken
from scoring.testsets.text import sentence_keys
from scoring.testsets.writers import document_lines, plain_text


@dataclass(frozen=True)
class TrainingCounts:
    """How many rows were written, were drawn, and were left out as duplicates of drawn ones."""

    written: int
    drawn: int
    duplicates: int


def training_names(corpus: CorpusReader) -> list[str]:
    """Return a file name for each side, and one for the document ids if the corpus has them."""
    names = list(corpus.names)
    if next(corpus.batches()).documents is not None:
        names.append("documents.tsv")
    return numbered_apart(names, "{1}.{0}")


def write_training(
    corpus: CorpusReader,
    taken: Sequence[Rows],
    streams: Sequence[BinaryIO],
    *,
    progress: Progress | None = None,
) -> TrainingCounts:
    """Write the rows that neither are in `taken` nor repeat a sentence of it, as plain text.

    `streams` has one stream for each of `training_names`.
    """
    earlier = Taken(taken)
    read = written = 0
    for batch in corpus.batches(progress):
        is_drawn = earlier.among(read, len(batch.sides[0]))
        is_repeat = earlier.repeated_by([sentence_keys(side) for side in batch.sides])
        keep = ~(is_drawn | is_repeat)
        columns = list(batch.sides)
        if batch.documents is not None:
            columns.append(document_lines(batch.documents, batch.domains))
        for stream, column in zip(streams, columns, strict=True):
            stream.write(plain_text(list(compress(column, keep.tolist()))))
        read += len(keep)
        written += int(keep.sum())
    earlier.check_fits(read)
    drawn = len(earlier.rows)
    return TrainingCounts(written, drawn, duplicates=read - written - drawn)

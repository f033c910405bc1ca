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
    written: int
    drawn: int
    duplicates: int


def training_names(corpus: CorpusReader) -> list[str]:
    """A plain text file for each side, and one of document ids if the corpus has them."""
    has_documents = next(corpus.batches()).documents is not None
    return numbered_apart([*corpus.names, *["documents.tsv"] * has_documents], "{1}.{0}")


def write_training(
    corpus: CorpusReader,
    taken: Sequence[Rows],
    streams: Sequence[BinaryIO],
    *,
    progress: Progress | None = None,
) -> TrainingCounts:
    """Write to one stream for each of `training_names`."""
    earlier = Taken(taken)
    read = written = 0
    for batch in corpus.batches(progress):
        keep = ~earlier.repeated_by([sentence_keys(side) for side in batch.sides])
        keep[earlier.within(read, len(keep))] = False
        columns = list(batch.sides)
        if batch.documents is not None:
            columns.append(document_lines(batch.documents, batch.domains))
        for stream, column in zip(streams, columns, strict=True):
            stream.write(plain_text(list(compress(column, keep.tolist()))))
        read += len(keep)
        written += int(keep.sum())
    earlier.check_fits(read)
    return TrainingCounts(written, len(earlier.rows), read - written - len(earlier.rows))

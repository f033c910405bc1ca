"""The rest of a corpus, as training data that gives no test sentence away."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import BinaryIO

from scoring.formats import CorpusReader
from scoring.formats.common.names import numbered_apart
from scoring.testsets.rows import Numbering, Progress, Rows, Taken
from scoring.testsets.sentences import NO_SENTENCES, SentenceSet
from scoring.testsets.text import sentence_keys
from scoring.testsets.writers import document_lines, plain_text

DOCUMENTS_NAME = "documents.tsv"


@dataclass(frozen=True)
class TrainingCounts:
    """How many rows were written, were drawn, and were left out as duplicates of drawn ones.

    `kept_out` counts the further rows that were left out for a sentence of another test set.
    """

    written: int
    drawn: int
    duplicates: int
    kept_out: int = 0


def training_names(corpus: CorpusReader) -> list[str]:
    """Return a file name for each side, and one for the document ids if the corpus has them."""
    names = list(corpus.names)
    if next(corpus.batches()).documents is not None:
        names.append(DOCUMENTS_NAME)
    return numbered_apart(names, "{1}.{0}")


def write_training(
    corpus: CorpusReader,
    taken: Sequence[Rows],
    streams: Sequence[BinaryIO],
    *,
    kept_out: SentenceSet = NO_SENTENCES,
    progress: Progress | None = None,
) -> TrainingCounts:
    """Write the rows that neither are in `taken` nor repeat a sentence of it or of `kept_out`.

    `streams` has one stream for each of `training_names`, and gets plain text.
    """
    earlier = Taken(taken)
    numbering = Numbering()
    written = drawn = from_elsewhere = 0
    for rows, batch in numbering.follow(corpus.batches(progress)):
        is_drawn = earlier.among(rows)
        keys = [sentence_keys(side) for side in batch.sides]
        is_left = ~(is_drawn | earlier.repeated_by(keys))
        is_kept_out = is_left & kept_out.in_rows(keys)
        keep = is_left & ~is_kept_out
        columns = list(batch.sides)
        if batch.documents is not None:
            columns.append(document_lines(batch.documents, batch.domains))
        for stream, column in zip(streams, columns, strict=True):
            stream.write(plain_text(list(compress(column, keep.tolist()))))
        drawn += int(is_drawn.sum())
        written += int(keep.sum())
        from_elsewhere += int(is_kept_out.sum())
    earlier.check_fits(numbering.rows)
    duplicates = numbering.segments - written - drawn - from_elsewhere
    return TrainingCounts(written, drawn, duplicates, from_elsewhere)

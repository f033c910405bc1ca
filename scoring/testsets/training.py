"""The rest of a corpus, as training data that gives no test sentence away."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import BinaryIO

from scoring.formats import Corpus
from scoring.testsets.rows import Progress, Rows, Taken
from scoring.testsets.text import sentence_keys


@dataclass(frozen=True)
class TrainingCounts:
    written: int
    drawn: int
    duplicates: int


def training_names(corpus: Corpus) -> list[str]:
    return list(corpus.names)


def write_training(
    corpus: Corpus,
    taken: Sequence[Rows],
    streams: Sequence[BinaryIO],
    *,
    progress: Progress | None = None,
) -> TrainingCounts:
    earlier = Taken(taken)
    read = written = 0
    for batch in corpus.batches(progress):
        keep = ~earlier.repeated_by([sentence_keys(side) for side in batch.sides])
        keep[earlier.within(read, len(keep))] = False
        for stream, side in zip(streams, batch.sides, strict=True):
            stream.write("".join(f"{text}\n" for text in compress(side, keep)).encode())
        read += len(keep)
        written += int(keep.sum())
    earlier.check_fits(read)
    return TrainingCounts(written, len(earlier.rows), read - written - len(earlier.rows))

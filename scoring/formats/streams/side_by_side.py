"""Joining the rows of several files that are each read in batches of any size."""

from collections.abc import Iterator, Sequence

from scoring.errors import InputError
from scoring.formats.common.messages import counted
from scoring.formats.streams.content import filled

# These are consecutive rows, as one list for each column.
Columns = list[list[str]]

_BLANK_ROWS_IN_A_BATCH = 10_000


def side_by_side(streams: Sequence[Iterator[Columns]], labels: Sequence[str]) -> Iterator[Columns]:
    """Yield batches with the columns of all the streams, which `labels` name in a refusal.

    Rows at the end that are blank in every column are dropped.
    """
    # For each stream, these are the rows that have been read but not yet joined.
    pending: list[Columns] = [[[]] for _ in streams]
    joined_rows = 0
    # Blank rows are only counted, until a later row shows that they are not the end.
    blank_rows = 0
    while size := _refill(pending, streams):
        batch = [column[:size] for columns in pending for column in columns]
        pending = [_after(size, columns) for columns in pending]
        joined_rows += size
        used = max(map(filled, batch))
        if used:
            yield from _blank_batches(blank_rows, width=len(batch))
            blank_rows = 0
            yield batch if used == size else [column[:used] for column in batch]
        blank_rows += size - used

    rows_left = list(map(_count_rows_left, pending, streams))
    if any(rows_left):
        shortest = labels[rows_left.index(0)]
        longest = labels[rows_left.index(max(rows_left))]
        raise InputError(
            f"{shortest} has {counted(joined_rows, 'line')}, but {longest} has "
            f"{joined_rows + max(rows_left)}. Each must have one line for each segment."
        )
    if joined_rows == blank_rows:
        raise InputError(f"{labels[0]} holds no text.")


def _refill(pending: list[Columns], streams: Sequence[Iterator[Columns]]) -> int:
    """Read a batch from each stream with no pending row, and return how many rows all now have."""
    for at, stream in enumerate(streams):
        if not pending[at][0]:
            pending[at] = next(stream, [[]])
    return min(len(columns[0]) for columns in pending)


def _after(rows: int, columns: Columns) -> Columns:
    return [column[rows:] for column in columns]


def _blank_batches(rows: int, width: int) -> Iterator[Columns]:
    for start in range(0, rows, _BLANK_ROWS_IN_A_BATCH):
        size = min(_BLANK_ROWS_IN_A_BATCH, rows - start)
        yield [[""] * size for _ in range(width)]


def _count_rows_left(pending: Columns, stream: Iterator[Columns]) -> int:
    """Read a stream to its end, and return the number of rows up to the last that is not blank."""
    seen, count = len(pending[0]), max(map(filled, pending))
    for columns in stream:
        if used := max(map(filled, columns)):
            count = seen + used
        seen += len(columns[0])
    return count

"""Parquet, streamed in batches. Only the columns that may hold text or labels are ever loaded."""

import io
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from types import SimpleNamespace
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scoring.errors import InputError, StorageError
from scoring.formats.common.limits import LimitError
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader
from scoring.formats.tables.records.fields import LONGEST_LIST, flat_record, refuse_unstorable
from scoring.formats.tables.whole import most_values, read_whole

# Each batch copies all the texts that its row group has had so far, so batches must be large.
_BATCH_ROWS = 50_000
_BATCH_VALUES = 1_000_000
_BATCH_BYTES = 16 * 10**6
_ROWS_CONVERTED_AT_ONCE = 1000
_TEXT_TYPES = ("STRING", "ENUM", "JSON")
_LABEL_TYPES = ("INT", "DECIMAL", "DATE", "NULL", "UNKNOWN")
_NUMBER_STORAGE = ("BOOLEAN", "INT32", "INT64", "FLOAT", "DOUBLE")


class ParquetReader(TableReader):
    format = "parquet"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        content.unit = "row"
        self._unpacked: bytes | None = None
        if content.is_packed:
            # Parquet is read from its end, and each step back in a packed stream unpacks it anew.
            with read_whole(content, "A Parquet file inside an archive") as whole:
                self._unpacked = b"".join(whole.blocks())
        with self._stream() as stream:
            self._size = stream.seek(0, io.SEEK_END)
        self._size_limit = "corpus_bytes" if content.streamed else "unpacked_bytes"
        with self._opened() as file:
            self._plan(file.metadata, file.schema_arrow)
        self.columns = self._columns_of_records()

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        for numbers, nested in self._nested_rows(progress):
            yield numbers, list(map(self._record, nested, numbers))

    def excerpt(self, numbers: Sequence[int]) -> bytes:
        """Return a Parquet file of the rows with these numbers, and the columns that are loaded."""
        rows = dict.fromkeys(numbers)
        for batch in self._nested_rows():
            rows.update(row for row in zip(*batch, strict=True) if row[0] in rows)
        with self._opened() as file:
            # The metadata of pandas describes all the rows.
            schema = file.read_row_groups([], self._loaded).schema.remove_metadata()
        data = io.BytesIO()
        pq.write_table(pa.Table.from_pylist(list(rows.values()), schema), data)
        return data.getvalue()

    def _plan(self, metadata: Any, schema: Any) -> None:
        """Choose the columns to load and how, and refuse what the metadata puts past a limit."""
        content = self.content
        content.limit_segments(metadata.num_rows)
        if metadata.num_columns > MOST_COLUMNS:
            raise InputError(f"{content.label}: more than {MOST_COLUMNS:,} columns or fields.")
        _limit_nesting(schema, content)
        _verify_chunks(metadata, self._size)
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        self._loaded: list[str] = []
        self._as_dictionaries: list[str] = []
        size = values = 0
        self._batch_rows = _BATCH_ROWS
        for at in range(metadata.num_columns):
            column = metadata.schema.column(at)
            chunks = [group.column(at) for group in groups]
            count = sum(chunk.num_values for chunk in chunks)
            if not _may_be_read(column) or count > LONGEST_LIST * metadata.num_rows:
                continue
            self._loaded.append(column.path)
            self._plan_column(column, chunks)
            size += sum(chunk.total_uncompressed_size for chunk in chunks)
            values += count
        if not self._loaded or not values:
            raise InputError(f"{content.label} holds no text. Columns of bytes are not read.")
        self._limit_size(max(size, values))
        self._limit_values(0 if content.streamed else values)
        share = min(_BATCH_VALUES / values, _BATCH_BYTES / max(size, 1))
        self._batch_rows = max(min(self._batch_rows, int(share * metadata.num_rows)), 1)

    def _plan_column(self, column: Any, chunks: list[Any]) -> None:
        """See to it that a batch of this column cannot fill the memory before it is measured."""
        if column.max_repetition_level:
            # All the items of a chunk may be in one row.
            self._limit_values(max((chunk.num_values for chunk in chunks), default=0))
        if column.logical_type.type not in _TEXT_TYPES:
            return
        if not any(name.startswith("DELTA") for chunk in chunks for name in chunk.encodings):
            # A text that is stored once is then loaded once, however many rows have it.
            self._as_dictionaries.append(column.path)
        elif any(set(chunk.encodings) - {"DELTA_LENGTH_BYTE_ARRAY", "RLE"} for chunk in chunks):
            # Each row may repeat a text as long as its whole chunk.
            largest = max(1, *(chunk.total_uncompressed_size for chunk in chunks))
            self._batch_rows = min(self._batch_rows, self.content.limits.unpacked_bytes // largest)

    def _nested_rows(
        self, progress: Progress | None = None
    ) -> Iterator[tuple[range, list[dict[str, Any]]]]:
        """Yield batches of row numbers and rows. The limits hold here too, as metadata may lie."""
        count = 0
        with self._opened(self._as_dictionaries) as file:
            for batch in self._measured_batches(file):
                self.content.limit_segments(count + len(batch))
                for start in range(0, len(batch), _ROWS_CONVERTED_AT_ONCE):
                    some = batch.slice(start, _ROWS_CONVERTED_AT_ONCE)
                    numbers = range(count + 1, count + len(some) + 1)
                    count += len(some)
                    if progress:
                        progress(min(1.0, count / file.metadata.num_rows))
                    yield numbers, some.to_pylist(maps_as_pydicts="strict")

    def _measured_batches(self, file: Any) -> Iterator[Any]:
        limits, total = self.content.limits, 0
        # A batch of nested dictionaries cannot span two row groups.
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(
                self._batch_rows, [group], self._loaded, use_threads=False
            ):
                batch.validate(full=True)
                size = sum(map(_loaded_size, batch.columns))
                if size > limits.unpacked_bytes:
                    raise limits.refusal("unpacked_bytes", self.content.label)
                total += size
                self._limit_size(total)
                yield batch

    def _record(self, nested: dict[str, Any], number: int) -> Record:
        record = flat_record(nested, self.content, number)
        if "\0" in "".join((*record, *record.values())):
            refuse_unstorable(record, self.content, number)
        return record

    def _stream(self) -> AbstractContextManager[BinaryIO]:
        return self.content.file.reading() if self._unpacked is None else io.BytesIO(self._unpacked)

    @contextmanager
    def _opened(self, as_dictionaries: Sequence[str] = ()) -> Iterator[Any]:
        """Yield the open file, and take what pyarrow raises for a sign that it is damaged."""
        try:
            with self._stream() as stream:
                source = SimpleNamespace(
                    read=stream.read, seek=stream.seek, tell=stream.tell, closed=False
                )
                yield pq.ParquetFile(
                    pa.PythonFile(source, "r"),
                    read_dictionary=as_dictionaries,
                    buffer_size=BLOCK_BYTES,
                    pre_buffer=False,
                )
        except (InputError, StorageError):
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
            raise InputError(
                f"{self.content.label}: the Parquet file is damaged or cut short. Write and send "
                "it again."
            ) from error

    def _limit_size(self, size: int) -> None:
        if size > getattr(self.content.limits, self._size_limit):
            raise self.content.limits.refusal(self._size_limit, self.content.label)

    def _limit_values(self, count: int) -> None:
        most = most_values(self.content.limits)
        if count > most:
            raise LimitError(
                f"{self.content.label} has more than {most:,} values "
                "(DEADHEAT_MAX_SEGMENTS). Leave out the columns that are not needed."
            )


class _DataReachedError(Exception):
    """Pyarrow has accepted the metadata that it needs, and asks for the data."""


def _verify_chunks(metadata: Any, size: int) -> None:
    """Have pyarrow raise an error if the description of any column's chunk is damaged.

    `RowGroupMetaData.column` would end the process on such damage, while a reader raises. So a
    reader is started on each row group, and is stopped at the first byte that it asks for.
    """

    def stop(_count: int) -> bytes:
        raise _DataReachedError

    source = SimpleNamespace(read=stop, seek=lambda *_: 0, tell=lambda: size, closed=False)
    file = pq.ParquetFile(
        pa.PythonFile(source, "r"), metadata=metadata, buffer_size=BLOCK_BYTES, pre_buffer=False
    )
    for group in range(metadata.num_row_groups):
        with suppress(_DataReachedError):
            next(file.iter_batches(1, [group], use_threads=False), None)


def _may_be_read(column: Any) -> bool:
    """Return whether a column holds text or numbers, and not bytes such as audio, or times."""
    logical = column.logical_type.type
    if logical == "NONE":
        return column.physical_type in _NUMBER_STORAGE
    return logical in _TEXT_TYPES + _LABEL_TYPES


def _limit_nesting(schema: Any, content: Content) -> None:
    level = list(schema.types)
    for _ in range(content.limits.nesting):
        level = [one.field(at).type for one in level for at in range(one.num_fields)]
        if not level:
            return
    raise content.limits.refusal("nesting", content.label)


def _loaded_size(array: Any) -> int:
    """Return the bytes of text that an array has once every repeat is written out.

    A value that is not text counts as one byte.
    """
    if isinstance(array, pa.ExtensionArray):
        return _loaded_size(array.storage)
    if pa.types.is_struct(array.type):
        return sum(map(_loaded_size, array.flatten()))
    if array.type.num_fields:
        return _loaded_size(array.values)
    is_dictionary = pa.types.is_dictionary(array.type)
    values = array.dictionary if is_dictionary else array
    if values.type not in (pa.string(), pa.large_string(), pa.string_view()):
        return len(array)
    lengths = pc.binary_length(values.cast(pa.large_string()))
    return max(
        len(array), pc.sum(lengths.take(array.indices) if is_dictionary else lengths).as_py() or 0
    )

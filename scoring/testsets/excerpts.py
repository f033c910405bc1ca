"""Each file of a corpus cut down to some rows, in that file's own format."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Protocol, runtime_checkable

from scoring.formats import CorpusReader, Selection, TestSetText
from scoring.formats.matching import arrange
from scoring.formats.parsed import ParsedFile
from scoring.formats.reading import GivenFile, given_files
from scoring.formats.streams.content import Content
from scoring.formats.tables.reader import TableReader
from scoring.testsets import markup
from scoring.testsets.rows import Rows
from scoring.testsets.writers import document_lines, plain_text


@runtime_checkable
class _WritesExcerpts(Protocol):
    """The reader of a format that has no lines to copy, which writes its rows anew."""

    def excerpt(self, numbers: Sequence[int]) -> bytes: ...


def contents_of(corpus: CorpusReader) -> list[Content]:
    """Return a corpus's files, in the order of `excerpts`."""
    contents = [stream.content for stream in corpus.streams]
    if corpus.documents:
        contents.append(corpus.documents)
    return contents


def excerpts(corpus: CorpusReader, rows: Rows, selection: Selection) -> Iterator[bytes]:
    """Yield each of the corpus's files with only the given rows in it."""
    places = [line - 1 for line in rows.lines]
    if corpus.whole:
        yield from _of_matched_files(corpus, corpus.whole, places, selection)
    else:
        yield from _of_streamed_files(corpus, rows, places)
    if corpus.documents:
        yield plain_text(document_lines(rows.documents or (), rows.domains))


def _of_streamed_files(corpus: CorpusReader, rows: Rows, places: Sequence[int]) -> Iterator[bytes]:
    """Yield the excerpts of files whose rows all stand in the corpus's order."""
    side = 0  # This is the first side of the file at hand. A table may hold several.
    for stream in corpus.streams:
        if stream.table:
            yield _from_table(stream.table, corpus.rows_in(stream, places))
        else:
            yield plain_text(rows.sides[side])
        side += len(stream.names)


def _of_matched_files(
    corpus: CorpusReader, whole: TestSetText, places: Sequence[int], selection: Selection
) -> Iterator[bytes]:
    """Yield the excerpts of files whose rows are matched by id, and may stand in any order."""
    # The corpus's rows are only the scored segments of the whole.
    scored = whole.only_scored(range(whole.size))
    segments = [scored[at] for at in places]
    contents = [stream.content for stream in corpus.streams]
    files = given_files(contents, selection, has_source=True)
    for file in files:
        yield _from_matched_file(file, whole, segments, sets_order=file is files[0])


def _from_matched_file(
    file: GivenFile, whole: TestSetText, segments: Sequence[int], *, sets_order: bool
) -> bytes:
    parsed = file.read()
    if sets_order:
        rows = list(segments)
    else:
        row_of_segment = arrange(parsed, whole, file.content.label).order
        found = [row_of_segment[segment] for segment in segments]
        rows = [row for row in found if row is not None]
    if file.format == "xml":
        return _encoded(markup.wmt_xml(parsed, rows))
    if file.format == "sgml":
        return _encoded(markup.wmt_sgml(parsed, rows))
    if file.format == "tmx":
        return _from_parsed_tmx(parsed, rows)
    table = file.table()
    if table and parsed.lines:
        return _with_rows(table, [parsed.lines[row] for row in rows])
    texts = parsed.source or parsed.sides[0].texts
    return plain_text([texts[row] or "" for row in rows])


def _from_parsed_tmx(parsed: ParsedFile, rows: Sequence[int]) -> bytes:
    source_lang = parsed.meta["fields"].get("source", "")
    texts_by_lang: dict[str, Sequence[str | None] | None] = {source_lang: parsed.source}
    for side in parsed.sides:
        texts_by_lang[side.name or ""] = side.texts
    units = []
    for row in rows:
        units.append({lang: texts[row] for lang, texts in texts_by_lang.items() if texts})
    return _encoded(markup.tmx(units, source_lang))


def _from_table(table: TableReader, places: Sequence[int]) -> bytes:
    wanted = set(places)
    numbered_rows = chain.from_iterable(
        zip(starts, rows, strict=True) for starts, rows in table.rows()
    )
    found = [numbered for at, numbered in enumerate(numbered_rows) if at in wanted]
    if table.format == "tmx":
        source_langs = (column.name for column in table.columns if column.meaning == "source")
        return _encoded(markup.tmx([unit for _, unit in found], next(source_langs, "")))
    return _with_rows(table, [start for start, _ in found])


def _with_rows(table: TableReader, starts: Sequence[int]) -> bytes:
    """Return a table's file with only the rows that start at these places, in that order."""
    return table.excerpt(starts) if isinstance(table, _WritesExcerpts) else _copied(table, starts)


def _copied(table: TableReader, starts: Sequence[int]) -> bytes:
    """Return the header and the rows that start on these lines, in that order.

    They are copied as written, so that no column is lost. A row may run over several lines.
    """
    header = 0  # The lines before the first row are kept as if they were a row that starts here.
    lines_by_start: dict[int, list[str]] = {start: [] for start in (header, *starts)}
    all_starts = chain.from_iterable(batch_starts for batch_starts, _ in table.rows())
    lines = chain.from_iterable(table.content.raw_lines(any_end=bool(table.quoted)))
    current_start = header
    next_start = next(all_starts, None)
    for number, line in enumerate(lines, 1):
        if number == next_start:
            current_start = number
            next_start = next(all_starts, None)
        # A blank line can be part of a quoted cell, but not of a JSON record.
        if current_start in lines_by_start and (line.strip() or table.format != "jsonl"):
            lines_by_start[current_start].append(line)
    return plain_text(list(chain.from_iterable(lines_by_start.values())))


def _encoded(lines: Iterator[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()

"""Each file of a corpus cut down to some rows, in that file's own format."""

from collections.abc import Iterator, Sequence
from itertools import chain

from scoring.formats import CorpusReader, Selection, TestSetText
from scoring.formats.matching import arrange
from scoring.formats.reading import GivenFile, given_files
from scoring.formats.streams.content import Content
from scoring.formats.tables.reader import TableReader
from scoring.testsets import markup
from scoring.testsets.rows import Rows
from scoring.testsets.writers import document_lines, plain_text


def contents_of(corpus: CorpusReader) -> list[Content]:
    """A corpus's files, in the order of `excerpts`."""
    contents = [*(stream.content for stream in corpus.streams), corpus.documents]
    return [content for content in contents if content]


def excerpts(corpus: CorpusReader, rows: Rows, selection: Selection) -> Iterator[bytes]:
    places = [line - 1 for line in rows.lines]
    if whole := corpus.whole:
        scored = whole.only_scored(range(whole.size))
        files = given_files(
            [stream.content for stream in corpus.streams], selection, has_source=True
        )
        for file in files:
            yield _matched(file, whole, [scored[at] for at in places], file is files[0])
    else:
        sides = iter(rows.sides)
        for stream in corpus.streams:
            own = [next(sides) for _ in stream.names]
            yield _from_table(stream.table, places) if stream.table else plain_text(own[0])
    if corpus.documents:
        yield plain_text(document_lines(rows.documents or (), rows.domains))


def _matched(file: GivenFile, whole: TestSetText, places: Sequence[int], is_first: bool) -> bytes:
    """From a file whose rows are matched by id, and may stand in any order."""
    part = file.read()
    order = range(whole.size) if is_first else arrange(part, whole, file.content.label)[0]
    own = [row for at in places if (row := order[at]) is not None]
    if file.format in ("xml", "sgml"):
        return _encoded((markup.wmt_xml if file.format == "xml" else markup.wmt_sgml)(part, own))
    if file.format == "tmx":
        source = part.meta["fields"].get("source", "")
        sides = {source: part.source, **{side.name or "": side.texts for side in part.sides}}
        units = [{lang: texts[at] for lang, texts in sides.items() if texts} for at in own]
        return _encoded(markup.tmx(units, source))
    if (table := file.table()) and part.lines:
        return _copied(table, [part.lines[at] for at in own])
    texts = part.source or part.sides[0].texts
    return plain_text([texts[at] or "" for at in own])


def _from_table(table: TableReader, places: Sequence[int]) -> bytes:
    wanted = set(places)
    rows = chain.from_iterable(zip(*batch, strict=True) for batch in table.rows())
    found = [row for at, row in enumerate(rows) if at in wanted]
    if table.format == "tmx":
        source = next((column.key for column in table.columns if column.meaning == "source"), "")
        return _encoded(markup.tmx([unit for _, unit in found], source))
    return _copied(table, [line for line, _ in found])


def _copied(table: TableReader, starts: Sequence[int]) -> bytes:
    """The header and the rows that start on these lines, as written, so that no column is lost."""
    kept: dict[int, list[str]] = {start: [] for start in (0, *starts)}
    opening = chain.from_iterable(lines for lines, _ in table.rows())
    lines = chain.from_iterable(table.content.raw_lines(any_end=bool(table.quoted)))
    current, following = 0, next(opening, None)
    for number, line in enumerate(lines, 1):
        if number == following:
            current, following = number, next(opening, None)
        if current in kept and (line.strip() or table.format != "jsonl"):
            kept[current].append(line)
    return plain_text(list(chain.from_iterable(kept.values())))


def _encoded(lines: Iterator[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()

"""What the readers take and give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import TypedDict, TypeVar

from scoring.errors import InputError

T = TypeVar("T")

# These are the formats that a user may choose in `Selection.table`.
TABLES = ("tsv", "csv", "text")
# A source is one of these. Audio is named by links, file names or ids.
SOURCE_KINDS = ("text", "audio")
# The rows of these formats are records, which name their fields and may lack some.
RECORD_FORMATS = ("jsonl", "json", "parquet")


@dataclass(frozen=True)
class Selection:
    """The columns, fields or languages of a file that are to be read. None means "infer it".

    `table` is the format to read the file as, `header` says whether its first row names the
    columns, and `quoted` whether a TSV file quotes its cells. `lang` is the language that is
    scored, which picks among columns that are named by language. The other fields name columns.
    An empty `id`, `document` or `domain` says that there is no such column. `source_is` is one
    of `SOURCE_KINDS`.

    With `is_settled` no doubt is a refusal, and a documents file has an id, or a domain and an id,
    on each line. That is for a corpus from a release that read so, whose draws rest on that
    reading, and for a search through all the text of a file.
    """

    table: str | None = None
    header: bool | None = None
    source: str | None = None
    references: tuple[str, ...] = ()
    document: str | None = None
    domain: str | None = None
    quoted: bool | None = None
    id: str | None = None
    output: str | None = None
    lang: str | None = None
    is_settled: bool = False
    source_is: str | None = None

    def __post_init__(self) -> None:
        if self.table and self.table not in TABLES:
            raise InputError(f"A file can be read as {', '.join(TABLES)}, not as {self.table!r}.")
        if self.source_is and self.source_is not in SOURCE_KINDS:
            raise InputError(f"A source is text or audio, not {self.source_is!r}.")
        # JSON gives the tuple back as a list.
        object.__setattr__(self, "references", tuple(self.references))

    def for_outputs(self) -> "Selection":
        """Return the part of a command's selection that holds for the systems' files too."""
        return Selection(id=self.id, output=self.output, lang=self.lang)


NO_SELECTION = Selection()


def id_choice(typed: str | None) -> str | None:
    """Return the `Selection.id` for what a user typed: a column, "none", or nothing."""
    if not typed:
        return None
    return "" if typed.lower() == "none" else typed


class UnclearColumnsError(InputError):
    """A table that its user must choose columns for. A page shows `doubt` above a preview.

    The whole message adds the options with which a command is told the choice.
    """

    def __init__(self, doubt: str, how_to_choose: str = "") -> None:
        super().__init__(doubt, how_to_choose)
        self.doubt = doubt
        self.how_to_choose = how_to_choose

    def __str__(self) -> str:
        return " ".join(filter(None, self.args))


@dataclass(frozen=True)
class Preview:
    """The first rows of a table, the key and the title of each column, and a suggested choice.

    `doubt` says why the file cannot be read without a choice, and is empty if it can. The
    suggestion then leaves out what is in doubt. `cautions` are the suggestion's warnings.
    """

    format: str
    columns: list[tuple[str, str]]
    rows: list[list[str]]
    suggested: Selection
    doubt: str = ""
    cautions: Sequence[str] = ()
    may_lack_source: bool = False  # Whether these are the references of a test set without one.


class DocumentMeta(TypedDict, total=False):
    """What a WMT file says of one document. The first five keys are attributes of its tag."""

    id: str
    origlang: str
    domain: str
    genre: str
    testsuite: str
    collection: str
    paragraphs: list[str]  # A paragraph ends after each segment that has one of these numbers.


class SourceMeta(TypedDict, total=False):
    """The labels that it takes to write a source again in its format. They are stored as JSON."""

    # A table gives these two keys.
    fields: dict[str, str]  # the organizer's name for the id, document, domain and source columns
    labels: dict[str, str]  # the cells that are the same in every row, by their column
    # A WMT file gives the others. A table gives the languages too, if its columns are named so.
    set: str
    source_lang: str
    target_lang: str
    documents: dict[str, DocumentMeta]


@dataclass(frozen=True)
class TestSetText:
    """A test set as it was read. Each column has one item for each segment that is handed out.

    `references` holds one such column for each reference. `scored` is None if every segment is
    scored. `readings` has a sentence for each file in which a choice was made, to say what was
    read.

    `sources` is only ever text. A speech test set has None there, and may have each segment's link,
    file name or id in `audio`.
    """

    __test__ = False  # Without this, pytest would take the class for a test, by its name.

    sources: list[str] | None
    references: list[list[str]]
    documents: list[str] | None = None
    domains: list[str] | None = None
    ids: list[str] | None = None
    scored: list[bool] | None = None
    format: str = "text"
    meta: SourceMeta = field(default_factory=SourceMeta)
    warnings: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list, compare=False)
    # These other columns of its file, by name, tell its segments apart as ids do.
    keys: dict[str, list[str]] = field(default_factory=dict)
    audio: list[str] | None = None
    # This keeps the size of a test set without a source, once its references are taken away.
    stated_size: int = field(default=0, compare=False)

    @property
    def size(self) -> int:
        if self.source_lines is not None:
            return len(self.source_lines)
        return len(self.references[0]) if self.references else self.stated_size

    @property
    def source_lines(self) -> list[str] | None:
        """Return what was given as the source, whether it is text or names audio."""
        return self.audio if self.sources is None else self.sources

    @property
    def guide(self) -> list[str] | None:
        """Return the text whose lengths an output's should follow, if there is any."""
        return self.sources or (self.references[0] if self.references else None)

    def id_at(self, index: int) -> str:
        """Return the id of a segment, or its number from 1 if the test set has no ids."""
        return self.ids[index] if self.ids else str(index + 1)

    def only_scored(self, items: Sequence[T]) -> list[T]:
        """Given an item for each segment, return those of the segments that are scored."""
        return list(items if self.scored is None else compress(items, self.scored))


@dataclass(frozen=True)
class SystemOutput:
    """One system's segments, in the order of the test set.

    `reading` says what was read from its file, and is empty if there was nothing to choose.
    """

    name: str | None
    segments: list[str]
    warnings: list[str]
    reading: str = field(default="", compare=False)


@dataclass(frozen=True)
class Batch:
    """Consecutive segments of a corpus, by column. The first side is the source.

    `gaps` has the numbers, from 0, of rows that are no segments, such as a table's blank rows.
    They rise from batch to batch, and each is given no later than the segment that follows it.
    """

    sides: list[list[str]]
    documents: list[str] | None
    domains: list[str] | None
    gaps: Sequence[int] = ()

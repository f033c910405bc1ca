"""What one file holds, whatever its format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.common.messages import shown
from scoring.formats.common.model import SourceMeta
from scoring.formats.streams.content import Content

_LABEL_CHARS = 300
_TEXTS_FOR_A_SEGMENT = 20


class GivenAs(Enum):
    """What the user gave a file as, which decides what is taken from it."""

    SOURCE = "source"
    SOURCE_FIRST = "source, with any references that it holds"
    REFERENCES = "references"
    REFERENCES_FIRST = "references, with any source that it holds"
    OUTPUT = "output"

    @property
    def is_source(self) -> bool:
        return self in (GivenAs.SOURCE, GivenAs.SOURCE_FIRST)

    @property
    def takes_source(self) -> bool:
        """Whether a source that the file holds is used."""
        return self not in (GivenAs.REFERENCES, GivenAs.OUTPUT)


@dataclass
class TargetSide:
    """One reference or one system's output. None is a gap in the file, unlike an empty text."""

    name: str | None
    texts: Sequence[str | None]


@dataclass
class ParsedFile:
    """The rows of one file, by column. Plain text's rows include its last blank lines."""

    label: str  # The name of the file in messages.
    format: str
    size: int  # The number of rows.
    source: list[str] | None = None
    sides: list[TargetSide] = field(default_factory=list)
    ids: list[str] | None = None
    documents: list[str] | None = None
    domains: list[str] | None = None
    scored: list[bool] | None = None
    lines: Sequence[int] | None = None  # The line that each row starts on, unless plain text.
    unit: str = "line"  # What `lines` counts: lines, rows or records.
    keys: dict[str, list[str]] = field(default_factory=dict)  # as in `TestSetText`
    keeps_order: bool = False  # Whether its user said that nothing in it is to serve as ids.
    may_be_source: bool = False  # Whether the file calls its text a source.
    has_audio_column: bool = False  # Whether `source` is from a column that names audio.
    meta: SourceMeta = field(default_factory=SourceMeta)
    warnings: list[str] = field(default_factory=list)
    # Each says what was taken from where, such as "reference: column “summary”".
    choices: list[str] = field(default_factory=list)
    # Given the test set's first text, this yields the file as it may also be read.
    alternatives: Callable[[str], Iterable["ParsedFile"]] | None = None

    def place(self, row: int) -> str:
        """Return the place with which a message about this row, counted from 0, begins."""
        line = row + 1 if self.lines is None else self.lines[row]
        return f"{self.label}, {self.unit} {line}"


def as_label(text: str, content: Content, line: int) -> str:
    """Return an id or a name with its white space made single spaces, or refuse a long one."""
    if len(text) > _LABEL_CHARS:
        raise InputError(
            f"{content.at(line)}: an id or name is longer than {_LABEL_CHARS} characters: "
            f"{shown(text, 40)}"
        )
    return " ".join(text.split())


def limit_texts(content: Content, sides: int, rows: int) -> None:
    """Refuse a file with too many texts over all its sides.

    Sides that are mostly gaps take far more memory than their file, so its size is no guide.
    """
    most = _TEXTS_FOR_A_SEGMENT * max(content.limits.segments, DEFAULT_LIMITS.segments)
    if sides * rows > most:
        raise InputError(
            f"{content.label}: {sides:,} references or systems of {rows:,} segments are more "
            f"than the {most:,} texts that one file may hold. Split the file."
        )

"""What the readers take and give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, TypeVar

from scoring.errors import InputError

T = TypeVar("T")

TABLES = ("tsv", "csv", "text")


@dataclass(frozen=True)
class Selection:
    """Which columns, fields or languages of a file to read. What is left open is inferred."""

    table: str | None = None
    header: bool | None = None
    source: str | None = None
    references: tuple[str, ...] = ()
    document: str | None = None
    domain: str | None = None
    quoted: bool | None = None

    def __post_init__(self) -> None:
        if self.table and self.table not in TABLES:
            raise InputError(f"A file can be read as {', '.join(TABLES)}, not as {self.table!r}.")
        # JSON gives the tuple back as a list.
        object.__setattr__(self, "references", tuple(self.references))


NO_SELECTION = Selection()


@dataclass(frozen=True)
class Preview:
    format: str
    columns: list[tuple[str, str]]
    rows: list[list[str]]
    suggested: Selection


@dataclass(frozen=True)
class TestSetText:
    """Every list has one item for each segment that is handed out."""

    __test__ = False  # for pytest, which goes by the name

    sources: list[str] | None
    references: list[list[str]]
    documents: list[str] | None = None
    domains: list[str] | None = None
    ids: list[str] | None = None
    scored: list[bool] | None = None
    format: str = "text"
    meta: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.references[0] if self.sources is None else self.sources)

    def only_scored(self, items: Sequence[T]) -> list[T]:
        return list(items if self.scored is None else compress(items, self.scored))


@dataclass(frozen=True)
class SystemOutput:
    name: str | None
    segments: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Batch:
    """Consecutive rows of a corpus, by column. The first side is the source."""

    sides: list[list[str]]
    documents: list[str] | None
    domains: list[str] | None

"""The columns that are read from a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.formats.common.messages import listed
from scoring.formats.common.model import UnclearColumnsError
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.columns import Column


@dataclass
class Layout:
    """The columns that are read from a table. The sides are its references or its output."""

    source: Column | None = None
    sides: list[Column] = field(default_factory=list)
    id: Column | None = None
    document: Column | None = None
    domain: Column | None = None
    # These are not ids by name, but another file may name its rows by the same values.
    keys: list[Column] = field(default_factory=list)
    # This says that the output's column is named as a source, and that there is no other.
    may_be_source: bool = False
    # This says that the source's column names audio.
    has_audio: bool = False
    # With a doubt another layout fits as well, and this one is only good for a preview.
    doubt: UnclearColumnsError | None = None
    warnings: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)  # as in `ParsedFile`

    @property
    def texts(self) -> list[Column]:
        """The source, if there is one, and then the sides."""
        return [self.source, *self.sides] if self.source else list(self.sides)

    @property
    def labels(self) -> list[Column]:
        """Those of the columns of the ids, the documents and the domains that the table has."""
        return [column for column in (self.id, self.document, self.domain) if column]

    def describe(self, role: GivenAs) -> None:
        """Fill `choices` with what each column is read as."""
        sides = "references" if len(self.sides) > 1 else "reference"
        by_use: dict[str, Sequence[Column | None]] = {
            "source": [] if self.has_audio else [self.source],
            "audio": [self.source] if self.has_audio and role.is_source else [],
            "output" if role is GivenAs.OUTPUT else sides: self.sides,
            "ids": [self.id],
            "documents": [self.document],
            "domains": [self.domain],
        }
        for use, columns in by_use.items():
            if phrases := [column.described for column in columns if column]:
                self.choices.append(f"{use}: {listed(phrases)}")


def named(columns: Sequence[Column], joined_by: str = "and") -> str:
    """Return a phrase that lists columns, such as "“en” and “de”" or "column 1 and column 2"."""
    return listed([f"“{one.title}”" if one.name else one.title for one in columns], 10, joined_by)

"""Reading the findings' zip file from the database. With many systems, it is too large to load."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from django.db.models.functions import Length

from leaderboard.models import Archive, Phase, blobs

PIECE_BYTES = 4_000_000


@dataclass(frozen=True)
class StoredArchive:
    """An archive never changes, so its pieces need no transaction to fit together."""

    pk: int
    size: int
    stamp: str  # tells it from any other archive

    @classmethod
    def find(cls, phase: Phase, number: int) -> Self | None:
        archives = Archive.objects.filter(publication__phase=phase, publication__number=number)
        row = archives.values_list("pk", Length("content"), "publication__created_at").first()
        if row is None:
            return None
        pk, size, created_at = row
        return cls(pk, size, f"{created_at.timestamp()}-{size}")

    @property
    def is_one_piece(self) -> bool:
        return self.size <= PIECE_BYTES

    def pieces(self) -> Iterator[bytes]:
        row = Archive.objects.filter(pk=self.pk)
        for start in range(0, self.size, PIECE_BYTES):
            yield b"".join(blobs.read(row, "content", start, PIECE_BYTES))

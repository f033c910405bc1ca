"""Lists that come in pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from ninja import Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import Field

Row = TypeVar("Row", bound=Model)


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=100)
        # A larger offset could overflow the database's integers.
        offset: int = Field(0, ge=0, le=10**9)


@dataclass(frozen=True)
class ConvertedRows(Generic[Row]):
    """Rows for `Paging`, of which only the page that is asked for is loaded and converted."""

    rows: QuerySet[Row]
    convert: Callable[[list[Row]], Sequence[Schema]]

    def __getitem__(self, page: slice) -> Sequence[Schema]:
        return self.convert(list(self.rows[page]))

    def __len__(self) -> int:
        return self.rows.count()

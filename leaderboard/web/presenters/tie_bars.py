"""The bars of tied systems on a page. Rows differ in height, so each draws its own piece."""

from dataclasses import dataclass

from scoring.inference import Ranking
from scoring.presentation.bars import Bar, Bars

_LANE_PIXELS = 9
# A piece is drawn on a grid with two units for each lane, and ten for the height of the row.
_ROW_UNITS, _INSET = 10, 3


@dataclass(frozen=True)
class BarPiece:
    """What passes one row, as an SVG path and in words."""

    path: str
    description: str


@dataclass(frozen=True)
class TieColumn:
    width: int  # in pixels, unless the style sheet allows fewer
    view_box: str
    pieces: list[BarPiece | None]  # for each row


def present(ranking: Ranking) -> TieColumn | None:
    """Return the column, or None if no neighbours are tied."""
    bars = Bars.of(ranking)
    if not bars.all:
        return None
    return TieColumn(
        width=bars.lanes * _LANE_PIXELS,
        view_box=f"0 0 {2 * bars.lanes} {_ROW_UNITS}",
        pieces=[_piece(row, own) if own else None for row, own in enumerate(bars.by_row)],
    )


def _piece(row: int, bars: list[Bar]) -> BarPiece:
    strokes = []
    for bar in bars:
        top = _INSET if row == bar.first_row else 0
        bottom = _ROW_UNITS - _INSET if row == bar.last_row else _ROW_UNITS
        strokes.append(f"M{2 * bar.lane + 1} {top}V{bottom}")
    above, below = row - bars[0].first_row, bars[-1].last_row - row
    sides = [f"{count} {side}" for count, side in ((above, "above"), (below, "below")) if count]
    return BarPiece("".join(strokes), f"Tied with the {' and the '.join(sides)}")

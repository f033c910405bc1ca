"""Where an organizer has overruled the proposal.

Only the differences are stored. Files that come later are therefore grouped with the earlier ones
by their names, and no correction is lost by that.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from scoring.formats import Selection
from scoring.formats.grouping import Direction, FileUse

Cells = dict[str, Any]  # These are values for some of `SetupRow.CELLS`.


@dataclass(frozen=True)
class FileMove:
    """A use for a file, in the row with this key, or else wherever its name then puts it."""

    use: FileUse
    row: str = ""
    system: str = ""  # This names a baseline.


@dataclass
class Amendments:
    direction: Direction | None = None
    # This is the phase for all rows that are named dev, test or neither.
    phases: dict[str, str] = field(default_factory=dict)
    # These two go by the key of a row.
    cells: dict[str, Cells] = field(default_factory=dict)
    selections: dict[str, Selection] = field(default_factory=dict)
    # These go by the path of a file, with the latest move last.
    moves: dict[str, FileMove] = field(default_factory=dict)
    # These files were added to one row, so their names have no say in the grouping.
    added_to_rows: list[str] = field(default_factory=list)

    def move(self, path: str, move: FileMove | None) -> None:
        """Note where a file goes. With None, its name decides again."""
        self.moves.pop(path, None)
        if move:
            self.moves[path] = move
        elif path in self.added_to_rows:
            self.added_to_rows.remove(path)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        if not stored:
            return cls()
        return cls(
            direction=stored["direction"] and Direction(**stored["direction"]),
            added_to_rows=list(stored["added_to_rows"]),
            phases=dict(stored["phases"]),
            cells=dict(stored["cells"]),
            selections={key: Selection(**one) for key, one in stored["selections"].items()},
            moves={
                path: FileMove(FileUse(move["use"]), move["row"], move["system"])
                for path, move in stored["moves"].items()
            },
        )

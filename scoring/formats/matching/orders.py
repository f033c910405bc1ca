"""The order of a file's rows, and the texts that it gives a test set's segments."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import TestSetText
from scoring.formats.parsed import ParsedFile, TargetSide

# This gives the row in a file of each segment of the test set. It is None only for a segment that
# is not scored, and that the file leaves out.
Order = Sequence[int | None]


def texts_in(order: Order, side: TargetSide) -> list[str | None]:
    """Return the text that a side has for each segment of the test set, or None for a gap."""
    return [None if row is None else side.texts[row] for row in order]


def refuse_gaps(
    parsed: ParsedFile, side: TargetSide, order: Order, gaps: list[int], test_set: TestSetText
) -> None:
    """Refuse the file if there are any `gaps`: segments whose rows have no text for `side`."""
    if not gaps:
        return
    rows = [order[at] or 0 for at in gaps]
    if test_set.ids:
        ids = [test_set.ids[at] for at in gaps]
    else:
        ids = [parsed.ids[row] if parsed.ids else str(row + 1) for row in rows]
    in_side = f"in {shown(side.name)}, " if side.name else ""
    raise InputError(
        f"{parsed.place(rows[0])}: {in_side}the text is missing for {counted(len(gaps), 'id')}: "
        f"{listed(ids)}. Give each a text, if only an empty one."
    )

"""Putting a file's rows in a test set's order.

`ids` matches them by their ids, `keys` by another column that both files have, and `positions` as
they stand. Before that, `sizes` picks the reading of a file that has the right number of rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.common.messages import shown
from scoring.formats.common.model import TestSetText
from scoring.formats.matching.ids import order_by_id, own_ids
from scoring.formats.matching.keys import order_warnings, shared_key
from scoring.formats.matching.orders import Order
from scoring.formats.matching.positions import order_by_position
from scoring.formats.parsed import ParsedFile
from scoring.formats.wmt.renumbering import with_restored_ids


@dataclass(frozen=True)
class Arrangement:
    """The file's row for each segment, and what its user is to be told of how it was found."""

    order: Order
    choices: Sequence[str]  # The file's own, and any that arranging it took.
    is_by_id: bool = False
    warnings: Sequence[str] = ()


def arrange(
    parsed: ParsedFile, test_set: TestSetText, against: str = "the test set"
) -> Arrangement:
    """Put a file's rows in order: by their ids, or else by a shared key, or else as they are.

    `against` names the test set in a refusal.
    """
    if parsed.keeps_order:
        return Arrangement(order_by_position(parsed, test_set, against), parsed.choices)
    parsed = with_restored_ids(parsed, test_set)
    order = order_by_id(parsed, test_set)
    # Ids that are only line numbers may have been given after the rows were shuffled.
    key = None if order and test_set.ids else shared_key(parsed, test_set)
    if key and not key.agrees_with(order or range(parsed.size)):
        return Arrangement(
            key.order(), [*parsed.choices, f"order: by “{shown(key.name)}”"], is_by_id=True
        )
    if order:
        return Arrangement(order, parsed.choices, is_by_id=True)
    own_ids(parsed)  # This refuses repeated ids, which are a fault even where they are not used.
    warnings = [] if key else order_warnings(parsed, test_set)
    return Arrangement(
        order_by_position(parsed, test_set, against), parsed.choices, warnings=warnings
    )

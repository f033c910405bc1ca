"""What the page and the files of an overall table say in the same words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scoring.wording import decimals, listed

if TYPE_CHECKING:
    from scoring.inference import Ranking
    from scoring.inference.overall import OverallCell, OverallColumn, OverallTable

NO_SCORE = "–"


def places(table: OverallTable[Ranking]) -> int:
    """Return the number of decimals of the table's cells, which is that of its means."""
    if table.ranking.systems:
        return table.ranking.decimals
    return decimals(cell.score or 0 for cells in table.cells.values() for cell in cells)


def written(cell: OverallCell, column: OverallColumn, places: int) -> str:
    """Return the cell's score, or in parentheses the score that it counts as, or else a dash."""
    if cell.score is not None:
        return f"{cell.score:.{places}f}"
    return NO_SCORE if column.worst_score is None else f"({column.worst_score:.{places}f})"


def key_to_gaps(table: OverallTable[Ranking]) -> list[str]:
    """Return the sentences that explain the cells without a score, if there are any."""
    sentences = []
    if any(column.worst_score is not None for column in table.columns):
        sentences.append("A score in parentheses stands in for a test set that the system lacks.")
    if table.left_out:
        sentences.append(
            "A system without a rank is left out, because it lacks the test sets that have a dash."
        )
    return sentences


def not_counted(table: OverallTable[Ranking]) -> list[str]:
    """Return a sentence for each reason why some test sets are not in the mean."""
    titles_by_reason: dict[str, list[str]] = {}
    for test_set in table.not_counted:
        titles_by_reason.setdefault(test_set.reason, []).append(test_set.title)
    return [
        f"The mean leaves out {listed(titles, most=len(titles))}, which "
        f"{'has' if len(titles) == 1 else 'have'} {reason}."
        for reason, titles in titles_by_reason.items()
    ]

"""What the cells of a column say that it holds, where its heading does not."""

from itertools import islice, pairwise

from scoring.errors import InputError
from scoring.formats.common.languages import is_language
from scoring.formats.scores.cells import is_number, is_whole_number, segment_label
from scoring.formats.scores.headings import find_roles, plain_heading
from scoring.formats.scores.pairs import pair_in
from scoring.formats.scores.rows import CellTable

# Columns of these names hold texts as often as languages.
_SOURCE_HEADINGS = ("src", "source", "from", "l1", "lang1")
_TARGET_HEADINGS = ("tgt", "trg", "target", "to", "l2", "lang2")
_PAIR_HEADINGS = ("direction", "task", "dataset", "testset")
_LEAST_SEGMENTS_TO_DOUBT = 5
_LEAST_RISING_TO_DOUBT = 10
_ROWS_JUDGED = 20_000
_ADD_A_HEADER = "Add a header that names the columns system, segment and score."


def roles_in(table: CellTable) -> dict[str, int]:
    """Return the column for each role: by its heading, and for languages also by its cells."""
    roles = find_roles(table.header or [])
    if "pair" in roles and all(map(is_number, table.first_cells(roles["pair"]))):
        del roles["pair"]  # It counts pairs of texts, and names no languages.
    if roles.keys() & {"pair", "source_lang", "target_lang"}:
        return roles
    for at, name in enumerate(map(plain_heading, table.header or [])):
        cells = set(table.first_cells(at))
        if cells and name in _PAIR_HEADINGS and all(map(pair_in, cells)):
            roles.setdefault("pair", at)
        elif cells and name in _SOURCE_HEADINGS + _TARGET_HEADINGS and all(map(_is_code, cells)):
            roles.setdefault("source_lang" if name in _SOURCE_HEADINGS else "target_lang", at)
    return roles


def role_of_index(table: CellTable, roles: dict[str, int]) -> dict[str, int]:
    """Return the role of a data frame's index, in the first column of a table without segments.

    It numbers the segments if each row is one. Else it can only show that the rows were sorted.
    """
    labels = list(map(segment_label, table.first_cells(0)))
    if not labels or not all(map(is_whole_number, labels)):
        return {}
    if "system" not in roles:
        return {"segment": 0} if len(set(labels)) == len(labels) or _counts_up(labels) else {}
    _refuse_sorted_rows(table, roles)
    return {}


def _refuse_sorted_rows(table: CellTable, roles: dict[str, int]) -> None:
    latest: dict[tuple[str, ...], int] = {}
    for line, row in islice(table.rows(), _ROWS_JUDGED):
        if len(row) <= max(roles.values()) or not is_whole_number(row[0]):
            continue
        series = tuple(row[at] for at in roles.values())
        if int(row[0]) < latest.get(series, 0):
            raise InputError(
                f"{table.content.at(line)}: the numbers in column 1 show that the rows were "
                "sorted, so their order is not that of the segments. Add a column called segment."
            )
        latest[series] = int(row[0])


def may_number_segments(table: CellTable, at: int) -> bool:
    """Return whether a column counts the rows, or is the first one and has rising whole numbers."""
    labels = list(map(segment_label, table.first_cells(at)))
    if at == 0 and len(labels) >= _LEAST_RISING_TO_DOUBT and all(map(is_whole_number, labels)):
        return all(one < other for one, other in pairwise(map(int, labels))) or _counts_up(labels)
    return _counts_up(labels)


def doubt_about_order(table: CellTable) -> str:
    """Return a warning if three columns without a header may not be system, segment and score.

    Where they cannot be, the table is refused.
    """
    rows = [row for _line, row in islice(table.rows(), _ROWS_JUDGED) if len(row) > 2]
    systems, segments = {row[0] for row in rows}, {segment_label(row[1]) for row in rows}
    are_numbered = all(map(is_whole_number, systems))
    has_one_row_each = len(systems) == len(rows)
    has_fractions = any(is_number(one) and not one.isdigit() for one in segments)
    are_many = len(systems) >= max(_LEAST_SEGMENTS_TO_DOUBT, len(segments))
    if has_fractions and len(systems) > 1 and len(segments) > 0.6 * len(rows):
        fault = "column 2 seems to hold scores, not segments"
        is_certain = are_numbered and has_one_row_each
    elif are_numbered and are_many and (len(systems) > len(segments) or has_one_row_each):
        fault = "column 1 seems to hold segments, not systems"
        is_certain = has_one_row_each or not any(map(is_whole_number, segments))
    else:
        return ""
    message = f"{table.content.label}: {fault}. {_ADD_A_HEADER}"
    if is_certain:
        raise InputError(message)
    return message


def _counts_up(labels: list[str]) -> bool:
    """Return whether the different labels are 0, 1, 2 and so on, or 1, 2, 3."""
    distinct = list(dict.fromkeys(labels))
    counts = [list(map(str, range(first, first + len(distinct)))) for first in (0, 1)]
    is_regular = len(distinct) == len(labels) or len(distinct) > _LEAST_SEGMENTS_TO_DOUBT
    return len(distinct) > 2 and is_regular and distinct in counts


def _is_code(cell: str) -> bool:
    return cell[0].islower() and is_language(cell)

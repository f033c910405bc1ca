"""Which columns of a general table hold scores, and what the other columns say about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.messages import listed, shown
from scoring.formats.scores.cells import is_number, is_unrated, is_whole_number, segment_label
from scoring.formats.scores.guessing import (
    doubt_about_order,
    may_number_segments,
    role_of_index,
    roles_in,
)
from scoring.formats.scores.headings import is_unnamed, may_name_scores, plain_heading, role_of
from scoring.formats.scores.paths import is_metric_name
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.totals import is_total
from scoring.formats.tables.columns import meaning_of_name

_CELLS_JUDGED = 20


@dataclass(frozen=True)
class ScoreColumn:
    """A column of scores. Its heading may name their system, their metric or their segment."""

    at: int
    system: str = ""
    metric: str = ""
    segment: str = ""


@dataclass(frozen=True)
class TableShape:
    roles: dict[str, int]  # the index of each column that says something about a row's scores
    scores: list[ScoreColumn]
    choices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def shape_of(table: CellTable) -> TableShape:
    """Return the shape of a table, or refuse one that could be read in several ways."""
    if table.header is None:
        return _without_header(table)
    header = table.header
    roles = roles_in(table)
    keys: dict[str, int] = {role: roles[role] for role in ("system", "segment") if role in roles}
    others = [at for at, name in enumerate(header) if name and at not in keys.values()]
    if len(keys) == 2 and len(others) == 1:
        metric = "" if role_of(header[others[0]]) else header[others[0]]
        return TableShape(keys, [ScoreColumn(others[0], metric=metric)])
    if "score" in roles:
        scores = [ScoreColumn(roles.pop("score"))]
        if "system" not in roles or "segment" not in roles:
            _require_known_columns(table, _numeric_columns(table))
    else:
        scores = _score_columns(table, roles)
    if "segment" not in roles and not scores[0].segment and is_unnamed(header[0]):
        roles |= role_of_index(table, roles)
    return TableShape(roles, scores, describe_columns(header, roles, scores))


def describe_columns(
    header: Sequence[str], roles: dict[str, int], scores: Sequence[ScoreColumn]
) -> list[str]:
    """Return the phrases that say what was taken from where, unless that is plain."""
    choices = [
        f"{role.replace('_', ' ')}: column “{shown(header[at])}”"
        for role, at in roles.items()
        if header[at] and (role not in ("system", "segment") or plain_heading(header[at]) != role)
    ]
    names = listed([f"“{header[column.at]}”" for column in scores])
    for kind in ("system", "metric", "segment"):
        if getattr(scores[0], kind):
            return [*choices, f"a column of scores for each {kind}: {names}"]
    return [*choices, f"score: column {names}"] if choices else []


def _score_columns(table: CellTable, roles: dict[str, int]) -> list[ScoreColumn]:
    """Return the columns of numbers of a table in which none is called a score."""
    header = table.header or []
    numeric = _numeric_columns(table)
    if not numeric:
        raise InputError(
            f"{table.content.label} has no column of scores. It has "
            f"{listed([f'“{name}”' for name in header if name], 20)}."
        )
    names = [header[at] for at in numeric]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{table.content.label} has several columns “{shown(repeated[0])}”.")
    if "system" not in roles or "segment" not in roles:
        _require_known_columns(table, numeric)
    if "metric" in roles and "system" in roles and len(numeric) == 1:
        return [ScoreColumn(numeric[0])]
    if "system" in roles and "segment" not in roles and all(map(is_whole_number, names)):
        return [ScoreColumn(at, segment=segment_label(header[at])) for at in numeric]
    if "system" in roles or all(map(is_metric_name, names)):
        return [ScoreColumn(at, metric=header[at]) for at in numeric]
    of_systems = [at for at in numeric if not is_total(header[at])] or numeric
    return [ScoreColumn(at, system=header[at]) for at in of_systems]


def _numeric_columns(table: CellTable) -> list[int]:
    """Return the columns without a role whose first filled cells are mostly numbers."""
    header = table.header or []
    seen: dict[int, list[bool]] = {
        at: [] for at, name in enumerate(header) if may_name_scores(name)
    }
    undecided = list(seen)
    for _line, row in table.rows():
        for at in undecided:
            if at < len(row) and not is_unrated(row[at]):
                seen[at].append(is_number(row[at]))
        undecided = [at for at in undecided if len(seen[at]) < _CELLS_JUDGED]
        if not undecided:
            break
    return [at for at, numbers in seen.items() if numbers and 2 * sum(numbers) >= len(numbers)]


def _require_known_columns(table: CellTable, numeric: Sequence[int]) -> None:
    """Refuse a table that lacks a system or a segment, if a column of another name may be that."""
    header = table.header or []
    roles = roles_in(table)
    for at, name in enumerate(header):
        if at in roles.values() or role_of(name) or is_unnamed(name):
            continue
        cells = table.first_cells(at)
        is_text = meaning_of_name(name) not in (None, "id") or any(" " in cell for cell in cells)
        has_labels = at not in numeric and not is_text and not all(map(is_number, cells))
        if "segment" not in roles and may_number_segments(table, at):
            role = "segment"
        elif has_labels and len(set(cells)) > 1:
            role = "system" if "system" not in roles else "segment"
        else:
            continue
        raise InputError(
            f"{table.content.label} has no column called {role}, and it is not clear what column "
            f"“{shown(name)}” holds. Call it system or segment if it is that, or else remove it."
        )


def _without_header(table: CellTable) -> TableShape:
    first = table.sample[0]
    width = max(at + 1 for row in table.sample for at, cell in enumerate(row) if cell)
    if width == 1:
        return TableShape({}, [ScoreColumn(0)])
    if len(first) == 2 or width == 2:
        labels = table.first_cells(0)
        has_segments = len(set(labels)) == len(labels) and all(map(is_whole_number, labels))
        role = "segment" if has_segments else "system"
        return TableShape({role: 0}, [ScoreColumn(1)], [f"{role}: column 1", "score: column 2"])
    if len(first) < 3 or any(first[3:]):
        line = next(table.rows())[0]
        raise InputError(
            f"{table.content.at(line)}: the table needs the columns system, segment and score: "
            "those three alone and in that order, or named in a header."
        )
    doubts = list(filter(None, [doubt_about_order(table)]))
    return TableShape({"system": 0, "segment": 1}, [ScoreColumn(2)], warnings=doubts)

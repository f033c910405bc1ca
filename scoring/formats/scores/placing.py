"""From scores by a file's own names for segments to statistics with a row for each segment."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import shown
from scoring.formats.scores import positions
from scoring.formats.scores.document_ids import DocumentFinder, domains_in
from scoring.formats.scores.model import (
    DroppedRows,
    NumberedScores,
    PlacedScores,
    ScoreTable,
    SegmentLayout,
    SegmentName,
)
from scoring.formats.scores.numbering import FoundRows, LabelMatcher
from scoring.formats.scores.own_layout import lay_out_parts

# Columns in the wrong order can name so many systems that their statistics would fill the memory.
# So a set may have only as many scores as this many systems have on the largest test set.
_MOST_FULL_SYSTEMS = 50

_PartWithRows = tuple[NumberedScores, FoundRows]


def place_parts(
    parts_of_sets: Sequence[Sequence[NumberedScores]],
    layout: SegmentLayout | None,
    first_segment: int | None,
    limits: Limits,
) -> list[PlacedScores]:
    """Return the statistics of each set of scores, all with the same rows."""
    parts = [part for own in parts_of_sets for part in own]
    if layout:
        index = DocumentFinder(layout)
        found = [_find_rows(part, layout, index, first_segment) for part in parts]
        row_of_number = {row + 1: row for row in range(layout.size)}
    else:
        own_layout = lay_out_parts(parts, first_segment)
        layout, found = SegmentLayout(own_layout.size), own_layout.found
        row_of_number = own_layout.row_of_number
    everything = list(zip(parts, found, strict=True))
    documents, domains = _documents_and_domains(everything, layout)

    placed, remaining = [], iter(everything)
    for own_parts in parts_of_sets:
        own = [next(remaining) for _ in own_parts]
        hows = dict.fromkeys(rows.how for _part, rows in own)
        warnings = [warning for _part, rows in own for warning in rows.warnings]
        placed.append(
            PlacedScores(
                tables=_tables(own, layout.size, limits),
                documents=documents,
                domains=domains,
                numbering=f"Segments go {'; or '.join(hows)}.",
                row_of_number=row_of_number,
                dropped=[dropped for one in own for dropped in _of_other_documents(*one)],
                warnings=[*warnings, *_domain_warnings(own, layout)],
            )
        )
    return placed


def _find_rows(
    part: NumberedScores, layout: SegmentLayout, index: DocumentFinder, first_segment: int | None
) -> FoundRows:
    if positions.are_paragraphs(part, index):
        return positions.by_document(part, index)
    if not part.numbering.by_position:
        return LabelMatcher(part, layout, index).find(first_segment)
    if not part.numbering.restarts:
        return positions.in_order(part, layout.size)
    if index.rows:
        return positions.in_order_of_document(part, index)
    by_id = DocumentFinder(SegmentLayout(layout.size, documents=layout.ids))
    if any(by_id.find(name.document) for name in part.places):
        return positions.by_document(part, by_id)
    return positions.in_order_of_file(part, layout)


def _tables(own: Sequence[_PartWithRows], size: int, limits: Limits) -> dict[str, ScoreTable]:
    systems = {system for part, _found in own for system in part.scores}
    if size * len(systems) > _MOST_FULL_SYSTEMS * limits.segments:
        raise InputError(
            f"{own[0][0].label} names {len(systems):,} systems and {size:,} segments. Are the "
            "columns system, segment and score in that order?"
        )
    tables: dict[str, ScoreTable] = {}
    for part, found in own:
        for system, scores in part.scores.items():
            names = [name for name in scores if name in found.rows]
            if not names:
                continue
            rows = np.array([found.rows[name] for name in names])
            table = tables.setdefault(system, np.zeros((size, 2)))
            if table[rows, 1].any():
                raise InputError(
                    f"{part.label} scores “{shown(system, 60)}” on segments that another file "
                    "scores too. Leave one of them out."
                )
            np.add.at(table, rows, np.array([scores[name] for name in names]))
    return tables


def _of_other_documents(part: NumberedScores, found: FoundRows) -> list[DroppedRows]:
    lacking = [name for name in part.places if name not in found.rows]
    if not lacking:
        return []
    count = sum(name not in found.rows for scores in part.scores.values() for name in scores)
    return [DroppedRows("of documents that the test set lacks", count, part.places[lacking[0]])]


def _documents_and_domains(
    everything: Sequence[_PartWithRows], layout: SegmentLayout
) -> tuple[list[str] | None, list[str] | None]:
    """Return those of the layout, or else those that the files name or that the ids hold."""
    document_at: dict[int, str] = {}
    domain_at: dict[int, str] = {}
    for part, found in everything:
        document_at |= {row: name.document for name, row in found.rows.items() if name.document}
        domain_at |= _by_row(part.domains, found)
    rows = range(layout.size)
    named = list(layout.documents or [document_at.get(row, "") for row in rows])
    domains = list(layout.domains or [domain_at.get(row, "") for row in rows])
    if not any(named):
        return None, domains if any(domains) else None
    # A segment whose document nobody names is a document of its own.
    documents = [document or f"\t{row}" for row, document in enumerate(named)]
    return documents, domains if any(domains) else domains_in(named)


def _by_row(labels: Mapping[SegmentName, str], found: FoundRows) -> dict[int, str]:
    return {found.rows[name]: label for name, label in labels.items() if name in found.rows}


def _domain_warnings(own: Sequence[_PartWithRows], layout: SegmentLayout) -> list[str]:
    """Warn of the first segment that a file and the test set put in different domains."""
    for part, found in own if layout.domains else ():
        for row, domain in _by_row(part.domains, found).items():
            if layout.domains and domain.casefold() != layout.domains[row].casefold():
                return [
                    f"{part.label} has segment {row + 1} in the domain “{shown(domain, 60)}”, and "
                    f"the test set in “{shown(layout.domains[row], 60)}”. The test set's holds."
                ]
    return []

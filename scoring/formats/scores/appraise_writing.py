"""Writing ratings in the columns of Appraise's export for ESA, so that they read back the same."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.formats.scores import appraise
from scoring.formats.scores.cells import segment_label
from scoring.formats.scores.collecting import RawScore
from scoring.formats.scores.document_ids import DocumentFinder
from scoring.formats.scores.model import SegmentLayout
from scoring.formats.scores.pairs import LanguagePair
from scoring.languages import parse_language
from scoring.marked_errors import MarkedError
from scoring.tables.text import for_csv


class WhyUncounted(StrEnum):
    """The marks that WMT puts after the document of a rating that does not count."""

    SPOILED = "#bad"
    DUPLICATE = "#dup"
    INCOMPLETE = "#incomplete"


@dataclass(frozen=True)
class AppraiseRating:
    """One rater's score for one system's output. The times are seconds since 1970."""

    rater: str
    system: str  # as `system_cell` gives it
    row: int  # of the segment in the test set, counted from 0
    score: int
    text: str
    errors: Sequence[MarkedError] = ()
    started_at: float = 0
    ended_at: float = 0
    why_uncounted: WhyUncounted | None = None


class AppraiseWriter:
    """Writes the ratings of one test set, whose first segment has the number `first_segment`.

    `counted_rows` are the segments that will have a rating that counts.
    """

    def __init__(
        self,
        layout: SegmentLayout,
        languages: LanguagePair,
        *,
        first_segment: int,
        counted_rows: Iterable[int] = (),
    ) -> None:
        self._layout, self._first_segment = layout, first_segment
        self._languages = list(map(_language_cell, languages))
        self._finder = DocumentFinder(layout)
        # A reader takes numbers for the test set's own ids if it can, so then they must be those.
        ids = set(map(segment_label, layout.ids or ()))
        looks_like_ids = all(str(row + first_segment) in ids for row in counted_rows)
        self._ids = layout.ids if looks_like_ids else None

    def lines(self, ratings: Iterable[AppraiseRating]) -> Iterator[str]:
        """Yield a line of CSV for each rating. There is no header."""
        for rating in ratings:
            line = io.StringIO()
            csv.writer(line, lineterminator="\n").writerow(self._cells(rating))
            yield line.getvalue()

    def _cells(self, rating: AppraiseRating) -> list[object]:
        row, spans = rating.row, [_span(error, rating.text) for error in rating.errors]
        return [
            rating.rater,
            rating.system,
            for_csv(self._ids[row]) if self._ids else row + self._first_segment,
            "BAD" if rating.why_uncounted == WhyUncounted.SPOILED else "TGT",
            *self._languages,
            rating.score,
            self._document_cell(row) + (rating.why_uncounted or ""),
            False,  # The score is not that of a whole document.
            json.dumps(spans, separators=(",", ":")),
            round(rating.started_at, 3),
            round(rating.ended_at, 3),
        ]

    def _document_cell(self, row: int) -> str:
        """Return the document's id, or nothing if a reader or a spreadsheet would mistake it.

        An altered id would be that of no document, and the segment's number is enough to find it.
        """
        document = self._layout.documents[row] if self._layout.documents else ""
        is_plain = document == for_csv(document).strip() and not _is_dropped(document=document)
        if document and is_plain and self._finder.find(document) == self._finder.of_row[row]:
            return document
        return ""


def system_cell(name: str) -> str:
    """Return the name, changed if it would be taken for a formula or for one of the tutorials."""
    cell = for_csv(name).strip()
    return f"{cell}_" if _is_dropped(system=cell) else cell


def _is_dropped(*, system: str = "", document: str = "") -> bool:
    row = RawScore(0, "", system=system, document=document, item_type="tgt")
    return appraise.reason_to_drop(row) is not None


def _language_cell(language: str) -> str:
    """Return a code of three letters, as Appraise has them, unless the language says more."""
    import langcodes  # It takes a while to load.

    if not appraise.LANGUAGE.fullmatch(language):
        language = parse_language(language).code or appraise.NO_LANGUAGE
    if len(language) == 2 and langcodes.tag_is_valid(language):
        return langcodes.get(language).to_alpha3()
    return language


def _span(error: MarkedError, text: str) -> dict[str, object]:
    """Appraise counts as JavaScript does, in units of UTF-16, and `end_i` is the last one in."""
    first: int | str = "missing"
    last: int | str = "missing"
    if error.start is not None:
        first, last = _utf16_length(text[: error.start]), _utf16_length(text[: error.end]) - 1
    return {"start_i": first, "end_i": last, "severity": error.severity, "error_type": None}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2

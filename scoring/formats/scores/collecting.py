"""Gathering the ratings of one file, as its reader finds them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import shown
from scoring.formats.scores.cells import parse_score
from scoring.formats.scores.model import DroppedRows, Numbering, SegmentName
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.paths import clues_of
from scoring.formats.streams.content import Content

WITHOUT_A_SCORE = "without a score"


class ScoreRow(NamedTuple):
    """One score as it is written, and what the file says of it. All but the line may be empty."""

    line: int
    score: str
    system: str = ""
    segment: str = ""
    document: str = ""
    domain: str = ""
    metric: str = ""
    pair: LanguagePair = LanguagePair()
    rater: str = ""
    time: float | None = None  # when the rater gave it
    paragraphs: int = 1


class Rating(NamedTuple):
    total: float
    paragraphs: int
    rater: str
    time: float | None
    line: int


@dataclass
class RatingsOfMetric:
    """What one file has for one metric and language pair."""

    metric: str
    pair: LanguagePair
    ratings: dict[str, dict[SegmentName, list[Rating]]] = field(default_factory=dict)
    system_lines: dict[str, int] = field(default_factory=dict)
    segment_lines: dict[SegmentName, int] = field(default_factory=dict)
    domains: dict[SegmentName, str] = field(default_factory=dict)
    lengths: dict[tuple[str, str], int] = field(default_factory=dict)  # as in `NumberedScores`
    dropped_counts: Counter[str] = field(default_factory=Counter)
    dropped_lines: dict[str, int] = field(default_factory=dict)


class KeptSize:
    """Holds all files to one limit. Other columns may be large, so only what is kept counts."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._left = limits.unpacked_bytes

    def add(self, row: ScoreRow, label: str) -> None:
        texts = (row.system, row.segment, row.score, row.document, row.domain, row.rater)
        self._left -= sum(map(len, texts)) + 3
        if self._left < 0:
            raise self._limits.refusal("unpacked_bytes", label)


class FileScores:
    """A reader sets the attributes that its format settles, and then adds each row."""

    format = ""  # The name of a known layout. A general table has none.
    numbering = Numbering()
    higher_is_better: bool | None = None
    by_people = False
    # This names the metric of rows that name none, unless that would mix it with another file's.
    usual_metric = ""

    def __init__(self, content: Content, kept: KeptSize) -> None:
        self.content = content
        self.clues = clues_of(content)
        self.found: dict[tuple[str, LanguagePair], RatingsOfMetric] = {}
        self.choices: list[str] = []
        self.warnings: list[str] = []
        self.has_zero = False
        self.has_raters = False
        self.is_named_for_system = False
        self._kept = kept

    def add(self, row: ScoreRow) -> None:
        """Keep a row's score. Without a label, its segment is the next one of its system."""
        self._kept.add(row, self.content.label)
        try:
            total = parse_score(row.score, row.paragraphs)
        except InputError as error:
            raise InputError(f"{self.content.at(row.line)}: {error}") from None
        if not row.system:
            self.is_named_for_system = True
        system, found = row.system or self.clues.system, self._ratings_for(row)
        label = self._position(row, system, found) if self.numbering.by_position else row.segment
        if total is None:
            self.drop(row, WITHOUT_A_SCORE)
            return
        segment = SegmentName(row.document, label)
        self.has_zero = self.has_zero or label == "0"
        self.has_raters = self.has_raters or bool(row.rater)
        if system not in found.ratings:
            found.ratings[system], found.system_lines[system] = {}, row.line
        rating = Rating(total, row.paragraphs, row.rater, row.time, row.line)
        found.ratings[system].setdefault(segment, []).append(rating)
        found.segment_lines.setdefault(segment, row.line)
        if row.domain and found.domains.setdefault(segment, row.domain) != row.domain:
            raise InputError(
                f"{self.content.at(row.line)}: segment “{shown(label, 60)}” is in the domain "
                f"“{shown(row.domain, 60)}” here, but in “{shown(found.domains[segment], 60)}” "
                "above. If the numbers start again, add a column that names the document."
            )

    def drop(self, row: ScoreRow, reason: str) -> None:
        """Count a row that is left out. The reason follows a number, as in `DroppedRows`."""
        found = self._ratings_for(row)
        found.dropped_counts[reason] += 1
        found.dropped_lines.setdefault(reason, row.line)
        self.has_zero = self.has_zero or row.segment == "0"

    def dropped_from(self, found: RatingsOfMetric) -> list[DroppedRows]:
        return [
            DroppedRows(reason, count, self.content.at(found.dropped_lines[reason]))
            for reason, count in found.dropped_counts.items()
        ]

    def sum_of_scores(self) -> float:
        """Return the sum of all scores, whose sign tells whether penalties were negated."""
        return sum(
            rating.total
            for found in self.found.values()
            for by_segment in found.ratings.values()
            for ratings in by_segment.values()
            for rating in ratings
        )

    def _ratings_for(self, row: ScoreRow) -> RatingsOfMetric:
        key = (row.metric, row.pair)
        if key not in self.found:
            pair = row.pair if any(row.pair) else self.clues.pair
            self.found[key] = RatingsOfMetric(row.metric, pair)
        return self.found[key]

    def _position(self, row: ScoreRow, system: str, found: RatingsOfMetric) -> str:
        """Return the row's place among its system's. A row that states its place must be next."""
        position = found.lengths.get((system, row.document), 0) + 1
        if row.segment and row.segment != str(position):
            fault = "come twice" if int(row.segment) < position else "have a gap before this one"
            raise InputError(
                f"{self.content.at(row.line)}: the scores of “{shown(system, 60)}” {fault}."
            )
        found.lengths[system, row.document] = position
        return str(position)

"""Gathering the ratings of one file, as its reader finds them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, LimitError, Limits
from scoring.formats.common.messages import shown
from scoring.formats.scores.cells import parse_score
from scoring.formats.scores.model import DroppedRows, Labelling, SegmentName
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.paths import clues_of
from scoring.formats.streams.content import Content

_MOST_SETS = 1000
# A short row takes far more memory than it does in its file, so the size is no guide.
_SCORES_FOR_A_SEGMENT = 5
_NO_PAIR = LanguagePair()


@dataclass(slots=True)
class RawScore:
    """One score as it is written, and what the file says of it. All but the line may be empty."""

    line: int
    score: str
    system: str = ""
    segment: str = ""
    document: str = ""
    domain: str = ""
    metric: str = ""
    pair: LanguagePair = _NO_PAIR
    rater: str = ""
    time: float | None = None  # when the rater gave it
    paragraphs: int = 1
    item_type: str = ""  # in small letters


@dataclass(slots=True)
class Rating:
    segment: SegmentName
    total: float
    paragraphs: int
    rater: str
    time: float | None


@dataclass
class RatingsOfMetric:
    """What one file has for one metric and language pair."""

    metric: str
    pair: LanguagePair
    ratings: dict[str, list[Rating]] = field(default_factory=dict)  # by system
    system_lines: dict[str, int] = field(default_factory=dict)
    segment_lines: dict[SegmentName, int] = field(default_factory=dict)
    domains: dict[SegmentName, str] = field(default_factory=dict)
    lengths: dict[tuple[str, str], int] = field(default_factory=dict)  # as in `NumberedScores`
    dropped_counts: Counter[str] = field(default_factory=Counter)
    dropped_lines: dict[str, int] = field(default_factory=dict)


class KeptSize:
    """Holds all files to one set of limits. Only the cells that are kept count."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._most = _SCORES_FOR_A_SEGMENT * max(limits.segments, DEFAULT_LIMITS.segments)
        self._bytes_left = limits.unpacked_bytes
        self.scores_left = self._most

    def add(self, row: RawScore, label: str) -> None:
        self._bytes_left -= len(
            f"{row.system},{row.segment},{row.score},"
            f"{row.document}{row.rater}{row.domain}{row.metric}{row.item_type}"
        )
        self.scores_left -= 1
        if self._bytes_left < 0:
            raise self._limits.refusal("unpacked_bytes", label)
        if self.scores_left < 0:
            raise self.too_many_scores(label)

    def too_many_scores(self, label: str) -> LimitError:
        return LimitError(
            f"{label}: there are more than {self._most:,} scores, which is the limit "
            f"({_SCORES_FOR_A_SEGMENT} times DEADHEAT_MAX_SEGMENTS)."
        )


def within_limits(rows: Iterable[RawScore], content: Content) -> Iterator[RawScore]:
    """Yield the rows, for a reader that holds them before it adds any to its file."""
    kept = KeptSize(content.limits)
    for row in rows:
        kept.add(row, content.label)
        yield row


class FileScores:
    """A reader sets the attributes that its format settles, and then adds each row."""

    format = ""  # The name of a known layout. A general table has none.
    numbering = Labelling()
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
        self.kept = kept
        # All ratings of a segment share one name, which saves much time and memory.
        self._names: dict[tuple[str, str], SegmentName] = {}

    def add(self, row: RawScore) -> None:
        """Keep a row's score. Without a label, its segment is the next one of its system."""
        self.kept.add(row, self.content.label)
        try:
            total = parse_score(row.score, row.paragraphs)
        except InputError as error:
            raise InputError(f"{self.content.at(row.line)}: {error}") from None
        if not row.system:
            self.is_named_for_system = True
        system, found = row.system or self.clues.system, self._ratings_for(row)
        label = self._position(row, system, found) if self.numbering.by_position else row.segment
        if total is None:
            self.drop(row, "without a score")
            return
        segment = self._names.get((row.document, label))
        if segment is None:
            segment = self._names[row.document, label] = SegmentName(row.document, label)
            self.has_zero = self.has_zero or label == "0"
        if row.rater:
            self.has_raters = True
        if system not in found.ratings:
            found.ratings[system], found.system_lines[system] = [], row.line
        found.ratings[system].append(Rating(segment, total, row.paragraphs, row.rater, row.time))
        found.segment_lines.setdefault(segment, row.line)
        if row.domain and found.domains.setdefault(segment, row.domain) != row.domain:
            raise InputError(
                f"{self.content.at(row.line)}: segment “{shown(label, 60)}” is in the domain "
                f"“{shown(row.domain, 60)}” here, but in “{shown(found.domains[segment], 60)}” "
                "above. If the numbers start again, add a column that names the document."
            )

    def drop(self, row: RawScore, reason: str) -> None:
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
            for ratings in found.ratings.values()
            for rating in ratings
        )

    def _ratings_for(self, row: RawScore) -> RatingsOfMetric:
        key = (row.metric, row.pair)
        found = self.found.get(key)
        if found is None:
            if len(self.found) == _MOST_SETS:
                raise InputError(
                    f"{self.content.at(row.line)}: the file has more than {_MOST_SETS:,} "
                    "combinations of a metric and a language pair. Are its columns named rightly?"
                )
            pair = row.pair if any(row.pair) else self.clues.pair
            found = self.found[key] = RatingsOfMetric(row.metric, pair)
        return found

    def _position(self, row: RawScore, system: str, found: RatingsOfMetric) -> str:
        """Return the row's place among its system's. A row that states its place must be next."""
        position = found.lengths.get((system, row.document), 0) + 1
        if row.segment and row.segment != str(position):
            fault = "come twice" if int(row.segment) < position else "have a gap before this one"
            raise InputError(
                f"{self.content.at(row.line)}: the scores of “{shown(system, 60)}” {fault}."
            )
        found.lengths[system, row.document] = position
        return str(position)

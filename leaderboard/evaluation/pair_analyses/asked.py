"""Which two entries are compared how, and loading them into the library's `Comparison`."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from leaderboard.evaluation import in_blocks, versions
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Output, Submission
from scoring.comparison import Comparison, Side, Texts
from scoring.errors import InputError

# Raise this when a stored analysis would come out otherwise, so that the old ones are not shown.
_LAYOUT = 1
# Within all three limits, a request takes about a second of processor time at most.
MOST_SEGMENTS_AT_ONCE = 5_000
MOST_TEXT_AT_ONCE = 3_000_000
_MOST_STATISTICS_AT_ONCE = 200_000


@dataclass(frozen=True)
class AskedPair:
    """`field` has the ids of the entries on which the scores of the two depend, and their own.

    Without `with_text` no output is read, and only the scores can be compared.
    """

    scored_part: ScoredPart
    measure: Measure
    a: Submission
    b: Submission
    field: list[int]
    with_text: bool

    @cached_property
    def fingerprint(self) -> str:
        """Return a digest of all that the comparison rests on. Names are no part of that."""
        version = self.scored_part.version
        test_set = version.test_set
        # An entry that is only rated can get another text, and with it another upload.
        # Its text is cut once the metrics score it.
        pair = self.a, self.b
        entries = [(one.pk, one.received_at, one.upload_id, one.rated_only) for one in pair]
        settings = self.measure, test_set.method, test_set.target_lang, self.with_text
        revisions = kind_of(self.measure).revisions(version)
        scores = [(id_, revisions.get(id_)) for id_ in self.field]
        # That of AutoRank covers its parts, which can change within a version.
        signature = kind_of(self.measure).signature_in(version)
        return fingerprint(_LAYOUT, self.scored_part.key, entries, settings, scores, signature)

    def is_small(self) -> bool:
        """Return whether a request can work the comparison out while its reader waits."""
        version = self.scored_part.version
        if version.scored_count > MOST_SEGMENTS_AT_ONCE:
            return False
        if version.scored_count * len(self.field) > _MOST_STATISTICS_AT_ONCE:
            return False
        blocks = version.blocks.filter(column__in=["source", "audio", *version.reference_columns])
        size = _total_length(blocks, "content")
        if self.with_text:
            outputs = Output.objects.filter(submission__in=[self.a, self.b])
            size += _total_length(outputs, "segments")
        return size <= MOST_TEXT_AT_ONCE

    def require_scores(self) -> None:
        """Refuse a pair that is only still in the ranking because that is out of date."""
        ids = self.a.pk, self.b.pk
        _require_both(ids, kind_of(self.measure).statistics(self.scored_part, ids))

    def load(self, names: tuple[str, str] = ("", "")) -> Comparison:
        """Return the comparison. It reads the sources and references only as it needs them."""
        scored_part, kind = self.scored_part, kind_of(self.measure)
        statistics = kind.statistics(scored_part, self.field)
        _require_both((self.a.pk, self.b.pk), statistics)
        metric = kind.metric_among(scored_part, self.field)
        a, b = (
            Side(name, self._output(entry), statistics[entry.pk])
            for name, entry in zip(names, (self.a, self.b), strict=True)
        )
        method = kind.method_in(scored_part.version, scored_part.version.test_set.method)
        return Comparison(metric, a, b, self._texts(), method)

    def _output(self, entry: Submission) -> Sequence[str]:
        if not self.with_text:
            return [""] * self.scored_part.size
        return self.scored_part.cut(versions.output(self.scored_part.version, entry.pk))

    def _texts(self) -> Texts:
        scored_part, version = self.scored_part, self.scored_part.version
        positions = scored_part.positions.tolist()
        return Texts(
            numbers=[position + 1 for position in positions],
            references=in_blocks.references(version, positions),
            sources=in_blocks.column(version, "source", positions),
            audio=in_blocks.column(version, "audio", positions),
            documents=_unless_blank(scored_part.documents),
            domains=_unless_blank(scored_part.domains),
            source_lang=version.test_set.source_lang,
            target_lang=version.test_set.target_lang,
        )


def _require_both(ids: tuple[int, int], scored: Container[int]) -> None:
    if not all(id_ in scored for id_ in ids):
        raise InputError("These scores were removed, and the ranking has yet to follow.")


def _unless_blank(labels: list[str] | None) -> list[str] | None:
    return labels if labels and any(labels) else None


def _total_length(rows: QuerySet[Any], column: str) -> int:
    total: int = rows.aggregate(total=Sum(Length(column), default=0))["total"]
    return total

"""A closed round's ratings in Appraise's columns, with the raters under pseudonyms."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Self

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils.crypto import salted_hmac

from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.models import Item, Measure, Round, TestSet
from leaderboard.organizing.outside_scores import matching, naming, placing
from leaderboard.rating import counting
from scoring.formats.scores.appraise import file_name_for
from scoring.formats.scores.appraise_writing import (
    AppraiseRating,
    AppraiseWriter,
    WhyUncounted,
    system_cell,
)
from scoring.formats.scores.pairs import LanguagePair
from scoring.rating.marked_errors import MarkedError

_ITEMS_AT_ONCE = 500


@dataclass(frozen=True)
class RoundRatings:
    """The ratings of a closed round by one of its criteria, which are those of one metric."""

    round: Round
    criterion_index: int

    @classmethod
    def numbered(cls, round_: Round, criterion: int) -> Self:
        """Return those of the criterion with this number, from 1. Refuse an open round's."""
        if round_.is_open:
            raise PermissionDenied("Nobody sees a round's ratings before it is closed.")
        if not 1 <= criterion <= len(round_.criteria):
            raise Http404("The round has no such criterion.")
        return cls(round_, criterion - 1)

    @classmethod
    def behind(cls, measure: Measure, test_set: TestSet) -> Self:
        """Return those that a measure of the kind `ByRound` was counted from."""
        for round_ in test_set.rounds.exclude(closed_at=None).defer("instructions"):
            for index in range(len(round_.criteria)):
                if round_.scores_key(index) == measure.scores_key:
                    return cls(round_, index)
        raise Round.DoesNotExist(f"The round behind {measure.label} has just been deleted.")

    @property
    def file_name(self) -> str:
        test_set = self.round.test_set
        label = self.round.label_of(self.round.criteria[self.criterion_index])
        return f"{test_set.task.slug}-{test_set.slug}-{file_name_for(naming.slug_of(label))}"

    def lines_for_organizers(self) -> Iterator[str]:
        """Return all answers but those of raters who were left out. Segments go from 0, as at WMT.

        Those that are no part of the latest version's scores are marked, so that no reader counts
        them. That includes the answers on segments that were dropped from scoring.
        """
        test_set = self.round.test_set
        scored = set(versions.scored_positions(test_set.version).tolist())
        pairs = counting.counted_items(self.round).values_list("pk", "position")
        counted = {pk: position for pk, position in pairs if position in scored}
        counted_positions = set(counted.values())

        def why_uncounted(item: Item) -> WhyUncounted | None:
            if item.is_spoiled:
                return WhyUncounted.SPOILED
            if item.pk in counted:
                return None
            if item.position in counted_positions:
                return WhyUncounted.DUPLICATE
            return WhyUncounted.INCOMPLETE

        answered = Item.objects.exclude(answered_at=None).filter(
            assignment__round_rater__round=self.round, assignment__round_rater__left_out=False
        )
        writer = AppraiseWriter(
            placing.layout_of(test_set.version),
            LanguagePair(test_set.source_lang, test_set.target_lang),
            first_segment=0,
            counted_rows=counted_positions,
        )
        return writer.lines(
            replace(_with_times(rating, item), why_uncounted=why_uncounted(item))
            for item, rating in self.of_items(answered, _system_names(self.round))
        )

    def of_items(
        self, items: QuerySet[Item], names: Mapping[int, str]
    ) -> Iterator[tuple[Item, AppraiseRating]]:
        """Yield a rating without times for each item and each of its submissions that has a name.

        They go by segment, system and pseudonym, so their order says nothing about the raters.
        """
        pseudonyms = self._pseudonyms()
        in_order = items.annotate(round_rater_id=F("assignment__round_rater")).order_by("position")
        for position, of_segment in groupby(
            in_order.iterator(_ITEMS_AT_ONCE), attrgetter("position")
        ):
            found = []
            for item in of_segment:
                rater, score = pseudonyms[item.round_rater_id], item.scores[self.criterion_index]
                errors = [MarkedError(*error) for error in item.errors]
                found += [
                    (item, AppraiseRating(rater, names[id_], position, score, item.text, errors))
                    for id_ in item.submission_ids
                    if id_ in names
                ]
            yield from sorted(found, key=lambda one: (one[1].system, one[1].rater))

    def _pseudonyms(self) -> dict[int, str]:
        """Return one for each `RoundRater`'s id. Without the site's secret, nobody can trace it."""
        pseudonyms = {}
        for pk in self.round.raters.values_list("pk", flat=True):
            digest = salted_hmac("pseudonym", f"{self.round.opened_at} {pk}", algorithm="sha256")
            pseudonyms[pk] = f"rater-{digest.hexdigest()[:10]}"
        return pseudonyms


def is_by_round(measure: Measure) -> bool:
    return measure.kind == ByRound.name


def _with_times(rating: AppraiseRating, item: Item) -> AppraiseRating:
    assert item.answered_at is not None
    started_at = item.started_at or item.answered_at
    return replace(rating, started_at=started_at.timestamp(), ended_at=item.answered_at.timestamp())


def _system_names(round_: Round) -> dict[int, str]:
    """Return, by its id, a name for each submission that an upload of scores takes for it alone."""
    entries = list(round_.submissions.defer("warnings"))
    places = {entry.name: "" for entry in entries}
    matches = matching.BoardNames(round_.test_set).match(places, {}, unknown="")
    names = {}
    for entry in entries:
        is_its_own = matches[entry.name].candidates == [entry]
        looks_numbered = re.search(r"\(no\. \d+\)$", entry.name)
        is_plain = is_its_own and system_cell(entry.name) == entry.name and not looks_numbered
        names[entry.pk] = entry.name if is_plain else matching.numbered_name(entry)
    return names

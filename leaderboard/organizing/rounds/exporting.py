"""A closed round's ratings in Appraise's columns, with the raters under pseudonyms."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Self

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils.crypto import salted_hmac

from leaderboard.evaluation import versions
from leaderboard.models import Item, Measure, Round, TestSet
from leaderboard.organizing.outside_scores import matching, naming, placing
from leaderboard.rating import counting
from leaderboard.rules import entries
from scoring.formats.scores.appraise import file_name_for
from scoring.formats.scores.appraise_writing import (
    AppraiseRating,
    AppraiseWriter,
    WhyUncounted,
    system_cell,
)
from scoring.formats.scores.pairs import LanguagePair
from scoring.marked_errors import MarkedError

_ITEMS_AT_ONCE = 500


@dataclass(frozen=True)
class GivenRating:
    """An item's answer, for one of the submissions that have its text."""

    item: Item
    submission_id: int
    rating: AppraiseRating  # without times or a mark

    @property
    def output(self) -> tuple[int, int]:
        """Return what was rated: the segment's position, and the submission's id."""
        return self.item.position, self.submission_id

    def in_full(self, counted_item_id: int | None) -> AppraiseRating:
        """Add the times, and a mark unless this is the item that counts for its output."""
        item, why = self.item, None
        if item.is_spoiled:
            why = WhyUncounted.SPOILED
        elif counted_item_id is None:
            why = WhyUncounted.INCOMPLETE
        elif counted_item_id != item.pk:
            why = WhyUncounted.DUPLICATE
        assert item.answered_at is not None
        return replace(
            self.rating,
            started_at=(item.started_at or item.answered_at).timestamp(),
            ended_at=item.answered_at.timestamp(),
            why_uncounted=why,
        )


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
        """Return those that a round's measure was counted from."""
        round_ = test_set.rounds.defer("instructions").get(pk=Round.id_in(measure.scores_key))
        return cls(round_, round_.scores_keys.index(measure.scores_key))

    @property
    def file_name(self) -> str:
        test_set = self.round.test_set
        label = self.round.labels[self.criterion_index]
        return f"{test_set.task.slug}-{test_set.slug}-{file_name_for(naming.slug_of(label))}"

    def lines_for_organizers(self) -> Iterator[str]:
        """Return all answers but those of raters who were left out. Segments go from 0, as at WMT.

        Those that are no part of the latest version's scores are marked, so that no reader counts
        them. That includes those on dropped segments, and on entries that are out of the running.
        """
        test_set = self.round.test_set
        counted = self.counted_item_ids(
            set(versions.scored_positions(test_set.version).tolist()),
            set(entries.rankable(test_set).values_list("pk", flat=True)),
        )
        writer = AppraiseWriter(
            placing.layout_of(test_set.version),
            LanguagePair(test_set.source_lang, test_set.target_lang),
            first_segment=0,
            counted_rows=(position for position, _ in counted),
        )
        return writer.lines(
            given.in_full(counted.get(given.output))
            for given in self.given(_system_names(self.round))
        )

    def given(self, names: Mapping[int, str]) -> Iterator[GivenRating]:
        """Yield a rating for each answered item and each of its submissions that has a name.

        They go by segment, system and pseudonym, so their order says nothing about the raters.
        """
        pseudonyms = self._pseudonyms()
        in_order = self._answered().annotate(round_rater_id=F("assignment__round_rater"))
        by_segment = groupby(in_order.iterator(_ITEMS_AT_ONCE), attrgetter("position"))
        for position, of_segment in by_segment:
            found = []
            for item in of_segment:
                rater, score = pseudonyms[item.round_rater_id], item.scores[self.criterion_index]
                errors = [MarkedError(*error) for error in item.errors]
                for id_ in names.keys() & item.submission_ids:
                    rating = AppraiseRating(rater, names[id_], position, score, item.text, errors)
                    found.append(GivenRating(item, id_, rating))
            yield from sorted(found, key=attrgetter("rating.system", "rating.rater"))

    def counted_item_ids(
        self, positions: Container[int], submission_ids: Container[int]
    ) -> dict[tuple[int, int], int]:
        """Return the id of the item behind each score, by its position and its submission's id."""
        rows = counting.counted_items(self.round).values_list("pk", "position", F("counted_ids"))
        return {
            (position, submission_id): pk
            for pk, position, counted_ids in rows.iterator()
            for submission_id in counted_ids
            if position in positions and submission_id in submission_ids
        }

    def _answered(self) -> QuerySet[Item]:
        of_round = Item.objects.filter(
            assignment__round_rater__round=self.round, assignment__round_rater__left_out=False
        )
        return of_round.exclude(answered_at=None).order_by("position", "pk")

    def _pseudonyms(self) -> dict[int, str]:
        """Return one for each `RoundRater`'s id. Without the site's secret, nobody can trace it."""
        pseudonyms = {}
        for pk in self.round.raters.values_list("pk", flat=True):
            digest = salted_hmac("pseudonym", f"{self.round.opened_at} {pk}", algorithm="sha256")
            pseudonyms[pk] = f"rater-{digest.hexdigest()[:10]}"
        return pseudonyms


def _system_names(round_: Round) -> dict[int, str]:
    """Return, by its id, a name for each submission that an upload of scores takes for it alone."""
    rated = list(round_.submissions.defer("warnings"))
    places = {entry.name: "" for entry in rated}
    matches = matching.BoardNames(round_.test_set).match(places, {}, unknown="")
    names = {}
    for entry in rated:
        is_its_own = matches[entry.name].candidates == [entry]
        looks_numbered = re.search(r"\(no\. \d+\)$", entry.name)
        is_plain = is_its_own and system_cell(entry.name) == entry.name and not looks_numbered
        names[entry.pk] = entry.name if is_plain else matching.numbered_name(entry)
    return names

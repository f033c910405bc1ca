"""One screen of a rater's passage. Of an item, only its text, place and answer get this far."""

import json
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.forms import BoundField
from django.urls import reverse

from leaderboard.models import Assignment, Item
from leaderboard.models.rounds import Criterion
from leaderboard.rating import answering, progress
from leaderboard.web.presenters.rating_guide import RatingGuide
from scoring.formats.common.audio import is_web_link


@dataclass(frozen=True)
class DirectedText:
    text: str

    @property
    def direction(self) -> str:
        """Return "rtl" if a quarter of the letters run that way, and else "ltr".

        A browser goes by the first letter, and so turns round Arabic that opens with a Latin name.
        """
        kinds = Counter(map(unicodedata.bidirectional, self.text))
        return "rtl" if 3 * (kinds["R"] + kinds["AL"]) > kinds["L"] else "ltr"


@dataclass(frozen=True)
class SourceInContext:
    before: list[DirectedText]
    current: DirectedText
    after: list[DirectedText]
    audio: str

    @property
    def audio_is_link(self) -> bool:
        return is_web_link(self.audio)


@dataclass(frozen=True)
class ScoreInput:
    field: BoundField
    criterion: Criterion


@dataclass(frozen=True)
class ItemCard:
    name: str
    place: int
    output: DirectedText
    scores: list[ScoreInput]
    revision: int
    errors: str  # as JSON, for the script

    @property
    def is_empty(self) -> bool:
        return not self.output.text.strip()


def screen_url(token: str, assignment_id: int, screen: int) -> str:
    return reverse("rate-screen", args=[token, assignment_id, screen])


@dataclass(frozen=True)
class ScreenPage:
    token: str
    assignment: Assignment
    number: int
    items: list[Item]
    fields: list[list[BoundField]]  # Each item has one for each criterion.

    @cached_property
    def guide(self) -> RatingGuide:
        return RatingGuide(self.assignment.round_rater.round)

    @cached_property
    def screens(self) -> int:
        return self.assignment.items.values("screen").distinct().count()

    @cached_property
    def own_progress(self) -> progress.RaterProgress:
        return progress.of_round_rater(self.assignment.round_rater)

    @property
    def has_lapsed(self) -> bool:
        return self.assignment.pk in self.own_progress.lapsed_ids

    @property
    def now(self) -> int:
        """Return the time by which the script sets its clock."""
        return answering.revision_now()

    @cached_property
    def passage_number(self) -> int:
        """Return which of the rater's own passages of the round this is."""
        return self.assignment.round_rater.assignments.filter(pk__lte=self.assignment.pk).count()

    @property
    def segments(self) -> int:
        return len(self.assignment.passage.positions)

    @property
    def position(self) -> int:
        return self.items[0].position

    @property
    def segment_number(self) -> int:
        """Return which of the passage's segments this screen is about, counted from 1."""
        index: int = self.assignment.passage.positions.index(self.position)
        return index + 1

    @cached_property
    def previous_url(self) -> str:
        """Return the address of the screen before, which may end the rater's passage before."""
        if self.number > 1:
            return screen_url(self.token, self.assignment.pk, self.number - 1)
        earlier = Item.objects.filter(
            assignment__round_rater=self.assignment.round_rater, assignment__lt=self.assignment.pk
        )
        last = earlier.values_list("assignment", "screen").last()
        return screen_url(self.token, *last) if last else ""

    @property
    def next_url(self) -> str:
        if self.number == self.screens:
            return ""
        return screen_url(self.token, self.assignment.pk, self.number + 1)

    @cached_property
    def source(self) -> SourceInContext | None:
        passage, index = self.assignment.passage, self.segment_number - 1
        if not any(passage.sources) and not passage.audio[index]:
            return None
        before = [*passage.sources_before, *passage.sources[:index]]
        after = [*passage.sources[index + 1 :], *passage.sources_after]
        return SourceInContext(
            before=[DirectedText(text) for text in before if text],
            current=DirectedText(passage.sources[index]),
            after=[DirectedText(text) for text in after if text],
            audio=passage.audio[index],
        )

    @cached_property
    def cards(self) -> list[ItemCard]:
        return list(map(self._card, self.items, self.fields))

    def _card(self, item: Item, fields: list[BoundField]) -> ItemCard:
        return ItemCard(
            name=item.name,
            place=item.place,
            output=DirectedText(item.text),
            scores=list(map(ScoreInput, fields, self.guide.round.criteria)),
            revision=item.revision,
            errors=json.dumps(item.errors),
        )

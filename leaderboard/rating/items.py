"""Turning a passage into the items that one rater scores.

The order comes from the system's own randomness, so no seed, id or earlier screen predicts it.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from random import SystemRandom
from typing import TypeVar

from leaderboard.models import Assignment, Item, Passage
from scoring.rating.shown_text import as_shown
from scoring.rating.spoiling import spoil

MOST_ON_A_SCREEN = 4
# Wrong text comes from so many of the rater's passages, and so many of a system's outputs there.
_DONOR_PASSAGES, _DONORS = 6, 6

Thing = TypeVar("Thing")
_random = SystemRandom()


def make(assignment: Assignment, submission_ids: Collection[int]) -> None:
    """Store the items for the outputs of these submissions, with the round's spoiled copies."""
    passage = assignment.passage
    originals = [
        Item(assignment=assignment, position=position, text=text, submission_ids=ids)
        for index, position in enumerate(passage.positions)
        for text, ids in _distinct_outputs(passage, index, submission_ids).items()
    ]
    copies = _spoiled_copies(originals, assignment)
    families: dict[int, list[list[Item]]] = defaultdict(list)
    for at, original in enumerate(originals):
        families[original.position].append([original, copies[at]] if at in copies else [original])
    screens = [screen for of_segment in families.values() for screen in _deal(of_segment)]
    for number, screen in enumerate(screens, 1):
        for place, item in enumerate(screen, 1):
            item.screen, item.place = number, place
    # They are stored in the order shown, so that their ids tell nothing either.
    Item.objects.bulk_create(item for screen in screens for item in screen)


def _distinct_outputs(
    passage: Passage, index: int, submission_ids: Collection[int]
) -> dict[str, list[int]]:
    """Return each text that a segment has, with the ids of the submissions that have it."""
    ids_by_text = defaultdict(list)
    for pk in sorted(submission_ids):
        ids_by_text[as_shown(passage.outputs[str(pk)][index])].append(pk)
    return ids_by_text


def _deal(families: list[list[Item]]) -> list[list[Item]]:
    """Deal a segment's items to the fewest screens, like cards, and shuffle each screen.

    A family is an original with its copy, if it has one. As they are dealt one after the other,
    they share a screen only if there is no other.
    """
    deck = [item for family in _shuffled(families) for item in _shuffled(family)]
    count = math.ceil(len(deck) / MOST_ON_A_SCREEN)
    return [_shuffled(deck[first::count]) for first in range(count)]


def _spoiled_copies(originals: Sequence[Item], assignment: Assignment) -> dict[int, Item]:
    """Return copies of random originals, by their indices, which make the round's share.

    The number is rounded up or down at random, so that short passages get their share too.
    """
    passage, percent = assignment.passage, assignment.round_rater.round.spoiled_percent
    wanted = math.floor(len(originals) * percent / (100 - percent) + _random.random())
    if not wanted:
        return {}
    earlier = _earlier_passages(assignment)
    taken = _all_outputs(passage)
    copies: dict[int, Item] = {}
    for at in _shuffled(range(len(originals))):
        original = originals[at]
        donors = _donors(original, earlier or [passage])
        if text := spoil(original.text, donors, _random, unlike=taken):
            taken.add(text)
            copies[at] = Item(
                assignment=assignment,
                position=original.position,
                text=text,
                submission_ids=original.submission_ids,
                is_spoiled=True,
            )
        if len(copies) == wanted:
            break
    return copies


def _earlier_passages(assignment: Assignment) -> list[Passage]:
    """Return some that the rater has had, as they may see no text beyond their own work."""
    earlier = assignment.round_rater.assignments.exclude(pk=assignment.pk)
    ids = list(earlier.values_list("passage", flat=True))
    chosen = _shuffled(ids)[:_DONOR_PASSAGES]
    return list(Passage.objects.filter(pk__in=chosen).only("positions", "outputs"))


def _donors(original: Item, passages: Sequence[Passage]) -> list[str]:
    """Return outputs of the original's system, which have its style and which the rater may see.

    They are those for other segments, and long enough if any are.
    """
    submission_id = str(_random.choice(original.submission_ids))
    outputs = [
        output
        for passage in passages
        for position, output in zip(passage.positions, passage.outputs[submission_id], strict=True)
        if position != original.position
    ]
    ample_first = sorted(_shuffled(outputs), key=lambda one: 2 * len(one) < len(original.text))
    return [as_shown(output) for output in ample_first[:_DONORS]]


def _all_outputs(passage: Passage) -> set[str]:
    """Return the texts of every system, even of one that this rater is kept from."""
    return {as_shown(text) for texts in passage.outputs.values() for text in texts}


def _shuffled(things: Sequence[Thing]) -> list[Thing]:
    return _random.sample(things, len(things))

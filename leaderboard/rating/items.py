"""Turning a passage into the items that one rater scores."""

from collections import defaultdict
from random import SystemRandom

from leaderboard.models import Assignment, Item

MOST_ON_A_SCREEN = 4


def make(assignment: Assignment) -> None:
    """Store each segment's outputs in an order of their own, with identical ones merged."""
    passage = assignment.passage
    items, screens = [], 0
    for index, position in enumerate(passage.positions):
        ids_by_text = defaultdict(list)
        for submission_id, texts in passage.outputs.items():
            ids_by_text[texts[index]].append(int(submission_id))
        shown = list(ids_by_text.items())
        SystemRandom().shuffle(shown)
        for start in range(0, len(shown), MOST_ON_A_SCREEN):
            screens += 1
            items += [
                Item(
                    assignment=assignment,
                    screen=screens,
                    place=place,
                    position=position,
                    text=text,
                    submission_ids=ids,
                )
                for place, (text, ids) in enumerate(shown[start : start + MOST_ON_A_SCREEN], 1)
            ]
    Item.objects.bulk_create(items)

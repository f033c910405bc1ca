import re
from collections import Counter

import pytest

from leaderboard.models import Item
from leaderboard.rating import items
from tests.leaderboard.rating.steps import ask, change, finish, small_round

pytestmark = pytest.mark.usefixtures("seeded_items")


def rewrite(round_, text_of):
    """Give the round the outputs `text_of(id, position)`."""
    for passage in round_.passages.all():
        passage.outputs = {
            pk: [text_of(int(pk), at) for at in passage.positions] for pk in passage.outputs
        }
        passage.save()


def sentence(system, position):
    return " ".join(f"s{system}p{position}w{word}" for word in range(9))


def made(round_, rater, systems, segments):
    """The items of a passage of that size, whose systems go by numbers from 0."""
    for passage in round_.passages.all():
        passage.positions = [1000 * passage.pk + at for at in range(segments)]
        passage.outputs = dict.fromkeys(range(systems))
        passage.save()
    rewrite(round_, sentence)
    assignment = rater.assignments.create(passage=round_.passages.first())
    items.make(assignment, range(systems))
    return list(assignment.items.all())


def test_outputs_that_look_alike_are_one_item_and_an_empty_one_is_an_item(entered):
    round_, ann, *_ = small_round(entered, segments=3, spoiled_percent=30)
    a, b, c = entered.first.pk, entered.second.pk, entered.baseline.pk
    rewrite(round_, lambda pk, _: {a: " Gru\u0308ß  dich", b: "Grüß dich\x00", c: " "}[pk])
    shown = ask(ann).items.filter(screen=1)
    assert {item.text: item.submission_ids for item in shown} == {"Grüß dich": [a, b], "": [c]}
    assert not Item.objects.filter(is_spoiled=True).exists()


@pytest.mark.parametrize(("systems", "sizes"), [(4, [4]), (5, [3, 2]), (10, [4, 3, 3])])
def test_screens_are_of_even_size_and_each_has_one_segment(entered, systems, sizes):
    round_, ann, *_ = small_round(entered)
    found = made(round_, ann, systems, segments=2)
    screens = Counter((item.screen, item.position) for item in found)
    assert list(screens.values()) == sizes * 2
    assert [item.position for item in found] == sorted(item.position for item in found)


def test_neither_place_nor_screen_nor_id_tells_the_system(entered):
    round_, ann, *_ = small_round(entered)
    found = made(round_, ann, systems=5, segments=250)
    assert [item.pk for item in found] == sorted(item.pk for item in found)
    spots = Counter((item.screen % 2, item.place, *item.submission_ids) for item in found)
    assert len(spots) == 25 and 30 < min(spots.values()) < max(spots.values()) < 72


def test_the_rounds_share_is_spoiled_away_from_the_original_and_in_any_place(entered):
    round_, ann, *_ = small_round(entered, spoiled_percent=20)
    found = made(round_, ann, systems=5, segments=40)
    copies = [item for item in found if item.is_spoiled]
    real = {(one.position, *one.submission_ids): one for one in found if not one.is_spoiled}
    assert (len(copies), len(real)) == (50, 200)
    comes_first = set()
    for copy in copies:
        original = real[copy.position, *copy.submission_ids]
        assert copy.screen != original.screen
        assert 3 <= len(set(copy.text.split()) - set(original.text.split())) <= 4
        comes_first.add(copy.screen < original.screen)
    assert comes_first == {False, True} and {copy.place for copy in copies} == {1, 2, 3, 4}
    assert len({copy.submission_ids[0] for copy in copies}) == 5


def test_short_passages_get_their_share_too(entered):
    _, *raters = small_round(entered, segments=90, raters=30, spoiled_percent=5)
    assert all(map(ask, raters))
    assert 7 <= Item.objects.filter(is_spoiled=True).count() <= 21


def test_wrong_text_comes_only_from_the_raters_own_passages(entered):
    round_, ann, *_ = small_round(entered, segments=30, spoiled_percent=30)
    rewrite(round_, sentence)
    own = set()
    for _ in range(3):
        held = finish(ask(ann))
        own.update(held.passage.positions)
        copies = held.items.filter(is_spoiled=True).values_list("text", flat=True)
        assert len(copies) in (3, 4)
        assert set(map(int, re.findall(r"p(\d+)w", " ".join(copies)))) <= own


def test_a_rater_gets_no_word_that_only_their_team_wrote(entered):
    round_, ann, *_ = small_round(entered, segments=30, spoiled_percent=30)
    own, other = entered.first.pk, entered.second.pk
    rewrite(round_, lambda pk, at: sentence(other if pk == own and at % 3 == 0 else pk, at))
    change(ann, team=entered.alpha)
    shown = list(ask(ann).items.all())
    assert any(item.is_spoiled for item in shown)
    assert not any(f"s{own}p" in item.text for item in shown)
    assert {tuple(item.submission_ids) for item in shown} == {(other,), (entered.baseline.pk,)}

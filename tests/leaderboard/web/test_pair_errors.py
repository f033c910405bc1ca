"""The errors that a round's raters marked, on a pair's page. All of them are made up."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from leaderboard.models import Item, TestSet
from tests.leaderboard import rounds
from tests.leaderboard.campaign import work
from tests.leaderboard.random_ratings import drop_segments, leave_out, rate_at_random
from tests.leaderboard.web.reading import words
from tests.leaderboard.web.test_analysis import pair
from tests.leaderboard.web.test_pair_in_worker import make_large

ERRORS = [[0, 4, "minor"], [8, 12, "major"], [None, None, "major"]]


@pytest.fixture
def marked(entered):
    """Aurora has three errors in each of 36 segments, and Weak has none."""
    c = entered
    TestSet.objects.update(method_options={"resamples": 40})
    c.round = rounds.open_round(
        c, segments=36, submissions=[c.first, c.baseline], marks_errors=True
    )
    rate_at_random(c.round)
    for item in Item.objects.all():
        item.errors = ERRORS if c.first.pk in item.submission_ids or item.is_spoiled else []
        item.save()
    rounds.close(c, c.round)
    return c


def page_of(c, by="olga", **query):
    return html.fromstring(c.page(pair(c.first, c.baseline), by, **{"metric": "human", **query}))


def counts(page):
    return [list(map(words, row)) for row in page.xpath("//*[contains(@class, 'counts')]/tbody/tr")]


def underlined(segment):
    spans = segment.xpath(".//span[contains(@class, 'marked-error')]")
    return [(span.get("class").split()[1], span.text_content()) for span in spans]


@pytest.mark.parametrize("is_large", [False, True])
def test_an_output_shows_its_errors_and_the_summary_counts_them(marked, monkeypatch, is_large):
    if is_large:
        make_large(monkeypatch)
        page_of(marked)
        work()
    page = page_of(marked, order="source")

    aurora, weak = counts(page)
    assert aurora == ["Aurora (Alpha Lab)", "72", "36", "36", "0"]
    assert weak[1:] == ["0", "0", "0", "36"]
    segments = page.find_class("segment")
    assert len(segments) == 20
    for segment in segments:
        text = segment.xpath(".//dd[span]")[0].text_content()
        assert underlined(segment) == [("minor", text[:4]), ("major", text[8:12])]
        listed = [item.text_content() for item in segment.findall(".//li")]
        assert listed == [f"minor {text[:4]}", f"major {text[8:12]}", "major something is missing"]
    assert not any(one.rater.name in words(page) for one in marked.round.raters.all())
    assert not page_of(marked, metric="bleu").find_class("marked-error")


def test_only_answers_that_count_on_scored_segments_are_shown(marked):
    c = marked
    first, second = c.round.raters.all()
    spoiled = Item.objects.filter(assignment__round_rater=second).last()
    spoiled.pk, spoiled.screen, spoiled.is_spoiled = None, 99, True
    spoiled.text, spoiled.errors, spoiled.submission_ids = (
        "spoiled on purpose",
        ERRORS,
        [c.first.pk],
    )
    spoiled.save()
    leave_out(first)
    kept = Item.objects.filter(assignment__round_rater=second).order_by("position")
    drop_segments(c, str(kept[0].position + 1))

    page = page_of(c)

    assert counts(page)[0][1:] == ["34", "17", "17", "0"]
    assert len(page.findall(".//dd/ul")) == 17 and "spoiled" not in words(page)


def test_without_the_data_a_visitor_gets_only_totals_over_enough_segments(marked):
    c = marked
    closed = page_of(c, "bob")
    assert counts(closed) == counts(page_of(c)) and not closed.find_class("marked-error")
    assert "geheim" not in words(closed)

    leave_out(c.round.raters.first())
    work()
    assert not counts(page_of(c, "bob"))
    c.set(releases_data=True)
    released = page_of(c, "bob")
    assert counts(released) and released.find_class("marked-error")


def test_errors_stay_on_the_rated_text_if_the_output_is_another_now(marked):
    Item.objects.update(text="<b>old</b> wording")
    segment = page_of(marked).find_class("segment")[0]
    assert "As it was rated" in words(segment)
    assert underlined(segment) == [("minor", "<b>o"), ("major", "b> w")]


def test_an_output_that_was_only_tidied_for_the_raters_is_shown_once(entered):
    c = entered
    c.send("olga", [f" Gru\u0308n  ist\u200b Nr. {n}" for n in range(120)], "Untidy")
    work()
    c.baseline = c.test_set.submissions.get(name="Untidy")
    round_ = rounds.open_round(c, segments=3, submissions=[c.first, c.baseline], marks_errors=True)
    rate_at_random(round_)
    Item.objects.update(errors=[])
    Item.objects.filter(text__startswith="Grün").update(errors=[[5, 8, "major"]])
    rounds.close(c, round_)
    segment = page_of(c).find_class("segment")[0]
    assert underlined(segment) == [("major", "ist")] and "As it was rated" not in words(segment)


def test_the_number_of_queries_does_not_grow_with_the_segments(marked):
    def queries(**query):
        page_of(marked, **query)
        with CaptureQueriesContext(connection) as captured:
            segments = len(page_of(marked, **query).find_class("segment"))
        return segments, len(captured)

    (many, for_many), (few, for_few) = queries(), queries(q="sentence 1 ")
    assert many > few > 0 and for_many == for_few

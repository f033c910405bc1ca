"""The n-grams and the search of a pair's page."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import TestSet
from leaderboard.organizing import testsets
from scoring import formats
from tests.leaderboard.campaign import work

# Half of the segments have the tokens `" Fähre`, and the others only look as if they had.
REFERENCE = [f'{n} "Fähre{"n" * (n % 2)}" fährt' for n in range(60)]
ESCAPED = [text.replace('"', "&quot;") for text in REFERENCE]
POOR = [f"{n} Boot fährt" for n in range(60)]


@pytest.fixture
def read(campaign):
    """A function from query parameters to the pair's page, as the organizer sees it."""
    text = formats.TestSetText([f"source {n}" for n in range(60)], [REFERENCE])
    test_set = TestSet(task=campaign.task, slug="quotes", title="t", target_lang="de")
    testsets.create(None, test_set, text, MetricChoice(["chrf", "bleu"]))
    campaign.send("olga", ESCAPED, "Escaped", "quotes")
    campaign.send("olga", POOR, "Poor", "quotes")
    work()
    a, b = test_set.submissions.order_by("pk")
    path = f"/tasks/mt/quotes/pairs/{a.pk}/{b.pk}/"
    return lambda **params: campaign.page(path, "olga", **params)


def link(page, text):
    """The query parameters of the link with this text."""
    for address, content in re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', page, re.DOTALL):
        if unescape(re.sub("<.*?>", "", content)).strip() == text:
            return dict(parse_qsl(urlsplit(unescape(address)).query))
    raise AssertionError(f"There is no link {text}.")


def form(page):
    """What the search form sends, but for the order."""
    fields = re.findall(
        r'<input [^>]*?name="(\w+)" value="([^"]*)"', page.split('id="segments"')[1]
    )
    return {name: unescape(value) for name, value in fields}


def count_hits(page):
    return page.partition('class="segment"')[2].count('class="found"')


def numbers(page):
    return [int(number) for number in re.findall(r"<h3>Segment (\d+)", page)]


def test_the_page_says_which_tokens_it_counts(read):
    assert "own, those of the tokenizer “13a”" in read(metric="bleu")
    assert "chrF counts characters" in read()


def test_an_ngram_leads_to_its_segments_through_paging_and_order(read):
    kept = {"metric": "bleu", "part": "all", "version": "1"}
    chosen = link(read(**kept, q="source", page="2"), '" Fähre')
    assert chosen == {**kept, "ngram": '" Fähre'}
    page = read(**chosen)
    assert "30 segments with the n-gram" in page and count_hits(page) == 40
    assert '<mark class="found">&quot;Fähre</mark>' in page

    first = read(**form(page), order="source")
    second = read(**link(first, "Next"))
    assert numbers(first) + numbers(second) == list(range(1, 61, 2))
    assert link(second, "Show all segments") == {**kept, "order": "source"}


def test_a_new_search_takes_the_place_of_the_ngram(read):
    sent = form(read(ngram='" Fähre'))
    assert numbers(read(**sent | {"q": "SOURCE 59"})) == [60]
    assert "60 segments" in read(**sent | {"q": ""}).split('id="segments"')[1]


def test_an_ngram_is_found_as_printed_in_any_unicode_form(read):
    page = read(q='" FA\u0308HRE "', order="source")
    assert numbers(page) == list(range(1, 41, 2)) and count_hits(page) == 40


@pytest.mark.parametrize("name", ["q", "ngram"])
def test_what_a_reader_asks_for_stays_text(read, name):
    page = read(**{name: '"><img src=x> \x00'})
    assert "<img src=x" not in page and "0 segments" in page and numbers(page) == []


def test_an_ngram_in_the_address_tells_nothing_before_the_release(entered):
    path = f"/tasks/mt/en-de/pairs/{entered.first.pk}/{entered.baseline.pk}/"
    assert "with the n-gram" in entered.page(path, "olga", ngram="geheim1")
    public = entered.page(path, ngram="geheim1")
    assert "with the n-gram" not in public and "<mark" not in public

import random

import pytest
from lxml import html

from scoring.comparison import words
from scoring.comparison.highlights import highlighted
from scoring.comparison.rated_errors import RatedOutput
from scoring.comparison.spans import Span
from scoring.marked_errors import MarkedError


def parsed(markup):
    return html.fragment_fromstring(markup, create_parent="p")


def underlined(text, *errors):
    rated = RatedOutput(text, [MarkedError(*error) for error in errors])
    spans = parsed(highlighted([words.Piece(text)], [], rated.stretches)).findall("span")
    return [(span.get("class").split()[1], span.text) for span in spans]


@pytest.mark.parametrize(
    ("text", "start", "end", "shown"),
    [
        ("😀 ab cd", 2, 4, "ab"),
        ("我们明天见", 2, 4, "明天"),
        ("مرحبا بالعالم", 6, 9, "بال"),
        ("किताब", 1, 3, "किता"),
        ("น้ำดี", 0, 1, "น้ำ"),
    ],
)
def test_a_mark_counts_code_points_and_keeps_letters_whole(text, start, end, shown):
    assert underlined(text, (start, end, "minor")) == [("minor", shown)]


def test_the_graver_of_two_errors_shows_where_they_overlap():
    found = underlined("abcdef", (2, 4, "major"), (1, 5, "minor"), (None, None, "major"))
    assert found == [("minor", "b"), ("major", "cd"), ("minor", "e")]


def test_errors_leave_the_text_the_differences_and_the_hits_as_they_were():
    generator, text = random.Random(0), "ein <Boot> legt & ab und zu an"
    pieces, _ = words.differences(text, "ein Schiff legt an", ["Boot"])
    for _ in range(100):
        start, end = sorted(generator.sample(range(len(text) + 1), 2))
        hit = Span(*sorted(generator.sample(range(len(text) + 1), 2)))
        stretches = RatedOutput(text, [MarkedError(start, end, "major")]).stretches
        with_error, without = (parsed(highlighted(pieces, [hit], one)) for one in (stretches, []))
        assert with_error.text_content() == text
        assert "".join(with_error.xpath(".//span//text()")) == text[start:end]
        assert len(with_error.find_class("found")) == 1
        for marks in ("@class='found'", "@class='hit'", "not(@class)"):
            path = f".//mark[{marks}]//text()"
            assert "".join(with_error.xpath(path)) == "".join(without.xpath(path))


def test_the_list_quotes_only_the_start_of_a_long_error():
    listing = RatedOutput("é" * 500, [MarkedError(0, 500, "major")]).listing("")
    assert parsed(listing).text_content() == f"major {'é' * 40}…"

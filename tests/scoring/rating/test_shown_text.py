import pytest

from scoring.rating.shown_text import as_shown


@pytest.mark.parametrize(
    "output",
    [
        "Schöne Grüße",
        " Schöne  Grüße\t",
        "Scho\u0308ne Gru\u0308ße",
        "Schöne\xa0Grüße\u3000",
        "\ufeffSchö\xadne \u200b\u200bGrüße\x00",
        "Scho\u200b\u0308ne\rGrüße\n",
    ],
)
def test_what_looks_the_same_is_the_same(output):
    assert as_shown(output) == "Schöne Grüße"


@pytest.mark.parametrize("output", ["می\u200cخواهم", "א\u200f!", "天\u3000地", "One\nTwo", ""])
def test_what_changes_the_look_stays(output):
    assert as_shown(output) == output


def test_line_breaks_are_of_one_kind():
    assert as_shown("One \r\n\r\n Two") == "One\nTwo"

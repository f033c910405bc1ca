import sys
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from scoring import MetricOptions
from scoring.metrics import base

NFC = MetricOptions(normalize="nfc")
# Marks of several classes, two of one class, some that decompose, and starters that compose.
MARKS = "\u0301\u0308\u0323\u0338\u0344\u0345\u05b0\u0f71\u0f72\u0f73\u0f81\u0b47\u0b3e=≠"
RUN = st.tuples(st.sampled_from(["", "a", "ṩ", "ω", "ᄀ", "ᅡ", " "]), st.text(MARKS, min_size=25))


@given(st.lists(RUN.map("".join), max_size=3).map("".join))
def test_long_runs_of_marks_get_the_standard_form(text):
    assert base.normalized([text], NFC) == [unicodedata.normalize("NFC", text)]


def test_no_kind_of_mark_escapes_being_put_in_order_first():
    characters = map(chr, range(sys.maxunicode + 1))
    marks = "".join(
        c for c in characters if unicodedata.combining(unicodedata.normalize("NFD", c)[0])
    )
    assert base._MAYBE_MARKS.fullmatch(marks)


def test_a_run_that_insertion_would_take_minutes_to_order_is_normalized():
    [text] = base.normalized(["a" + "\u0301" * 200_000 + "\u0323" * 200_000], NFC)
    assert text == "ạ" + "\u0323" * 199_999 + "\u0301" * 200_000

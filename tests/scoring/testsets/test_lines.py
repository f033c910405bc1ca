import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.formats import CorpusReader, File
from scoring.testsets import Plan, draw, lines


@given(
    texts=st.lists(st.text("aé語 \t\r\u2028\x85", max_size=30).map("x{}".format), max_size=12),
    end=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
    closed=st.booleans(),
    step=st.integers(1, 3),
)
def test_lines_are_whole_wherever_a_block_ends(texts, end, mark, closed, step):
    texts = ["first", *texts, "last"]
    file = File.from_bytes("a", (mark + end.join(texts) + end * closed).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", 11)
        found = lines.fetch_lines(file, np.arange(0, len(texts), step))
    assert found == [text.rstrip() for text in texts[::step]]


@pytest.mark.parametrize(
    "content",
    [
        "ä\nb\n\nd\n".encode("utf-16"),
        "ä\nb\n\nd\n".encode("utf-32"),
        "ä\nb\n\nd\n".encode("utf-16-le"),
        "ä\nb\n\nd\n".encode("utf-32-be"),
        "ä\rb\r\rd\r".encode(),
        gzip.compress("\ufeffä \r\nb\r\n\r\nd".encode()),
    ],
)
def test_a_draw_has_the_same_text_in_any_encoding(content):
    assert draw(CorpusReader([File.from_bytes("a", content)]), Plan(4)).sides == [
        ["ä", "b", "", "d"]
    ]

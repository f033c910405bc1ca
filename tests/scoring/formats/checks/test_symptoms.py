"""The quick search for marks finds what each pattern finds on every line."""

import random
import re

import pytest

from scoring.formats.checks import structure, symptoms

KINDS = [*structure.LEFTOVERS.values(), symptoms.GARBLED, symptoms.DETACHED]
PIECES = [
    *("a", "@", "@@", "##", "<unk>", "&auml;", "</s>", "<n>", ">>de<<", "de_DE", "[0m", "\\n"),
    *("???", "??", "Ã", "¼", "â€", "ï»¿", "Ð°", "ä¸\xad", "ß“", "\ufffd", "中", "。", "😀"),
    *"    .,\n",
]


@pytest.mark.parametrize("marks", KINDS, ids=lambda marks: ascii(marks.hints[0]))
def test_no_mark_is_missed_or_given_to_a_neighbouring_line(marks):
    draw = random.Random(0)
    texts = ["".join(draw.choices(PIECES, k=draw.randrange(6))) for _ in range(2000)]
    matches = (re.search(marks.pattern, text) for text in texts)
    expected = {at: match[0] for at, match in enumerate(matches) if match}
    assert expected
    assert marks.find(texts) == expected

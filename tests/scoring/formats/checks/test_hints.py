"""The quick search for hints passes over no line that holds a mark."""

import random
import re

from scoring.formats.checks import structure, symptoms

KINDS = [*structure.LEFTOVERS.values(), symptoms.GARBLED, symptoms.DETACHED]
PIECES = [
    *("@@", "@ ", "▁", "<unk>", "NEWLINE_CHAR", "[X_SEP]", "&auml;", ">>de<<", "\\n", "??? ??"),
    *(" .", " ，", " ।", "Ã¤", "Ã", " ", "_", "a", "中", "😀", "\n", "\ud800"),
    *("Ġa Ġ", "š", " ##a"),  # The low bytes of Ġ and š are those of a space and a letter.
]


def test_it_finds_what_each_pattern_finds_in_each_line(monkeypatch):
    monkeypatch.setattr(symptoms, "_BATCH_LINES", 3)
    draw = random.Random(1)
    for _ in range(300):
        lines = ["".join(draw.choices(PIECES, k=draw.randrange(4))) for _ in range(5)]
        found = symptoms.find_marks(KINDS, lines)
        for marks in KINDS:
            matches = (re.search(marks.pattern, line) for line in lines)
            assert found[marks] == {at: match[0] for at, match in enumerate(matches) if match}

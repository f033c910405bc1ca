"""Segments whose references are all blank, on which no output can earn anything."""

from dataclasses import replace

from scoring.formats.common.messages import counted, numbered
from scoring.formats.common.model import TestSetText

_LINES_NAMED = 30


def blank_segments(text: TestSetText) -> list[int]:
    """Return the index of each scored segment whose references are all blank.

    A test set that has no references yet has no such segments.
    """
    rows = enumerate(zip(*text.references, strict=True))
    blank = (at for at, references in rows if not "".join(references).strip())
    return [at for at in blank if text.scored is None or text.scored[at]]


def drop_blank_segments(text: TestSetText) -> TestSetText:
    """Return the test set with those segments no longer scored, and a warning that names them.

    They stay in the source, so outputs keep their number of lines.
    """
    blank = blank_segments(text)
    if not blank:
        return text
    scored = list(text.scored or [True] * text.size)
    for at in blank:
        scored[at] = False
    lines = numbered("line", [str(at + 1) for at in blank], _LINES_NAMED)
    warning = f"Dropped {counted(len(blank), 'segment')} with only blank references: {lines}."
    return replace(text, scored=scored, warnings=[*text.warnings, warning])

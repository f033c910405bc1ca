"""Matching a file's rows by their position, and saying where a file of the wrong length slips."""

from itertools import compress

from scoring.errors import InputError
from scoring.formats.checks.order import is_in_step
from scoring.formats.checks.shifts import find_slip
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.messages import counted
from scoring.formats.common.model import TestSetText
from scoring.formats.matching.orders import Order
from scoring.formats.matching.sizes import least_size
from scoring.formats.parsed import ParsedFile


def order_by_position(parsed: ParsedFile, test_set: TestSetText, against: str) -> Order:
    """Return the rows as they are, or refuse a file that has too many or too few."""
    fewest_rows = least_size(parsed)

    def can_have(count: int) -> bool:
        """Return whether the file has that many rows, if enough of its last blank lines count."""
        return fewest_rows <= count <= parsed.size

    if can_have(test_set.size):
        return range(test_set.size)
    # The file may have test suites that the test set lacks.
    if parsed.scored and sum(parsed.scored) == test_set.size:
        return list(compress(range(parsed.size), parsed.scored))
    guide = test_set.guide or []
    column = parsed.sides[0].texts if parsed.sides else (parsed.source or [])
    texts = [text or "" for text in column]
    due = str(test_set.size)
    if test_set.scored and guide:
        # The file may leave out what is not scored, if a guide shows that it is then in step.
        scored_guide = test_set.only_scored(guide)
        count = len(scored_guide)
        has_source = test_set.sources is not None
        if can_have(count) and is_in_step(scored_guide, texts[:count], is_source=has_source):
            rows = iter(range(parsed.size))
            return [next(rows) if is_scored else None for is_scored in test_set.scored]
        due += f" ({count} without those that are not scored)"
    found = fewest_rows if fewest_rows > test_set.size else parsed.size
    noun = "line" if parsed.format == "text" else "segment"
    message = f"{parsed.label} has {counted(found, noun)}, but {against} has {due}."
    hint = _what_is_not_text(texts, guide, against) or _where_it_slips(
        guide, test_set.size, texts[:found], noun
    )
    raise InputError(f"{message} {hint}" if hint else message)


def _what_is_not_text(texts: list[str], guide: list[str], against: str) -> str | None:
    """Return sentences on what a file or its test set is, if it is not plain text."""
    if layout := layout_warning(texts, is_output=True):
        return layout
    layout = layout_warning(guide) if guide else None
    return f"In {against}: {layout}" if layout else None


def _where_it_slips(guide: list[str], size: int, texts: list[str], noun: str) -> str | None:
    """Return a sentence on where a file of the wrong length goes wrong, if that can be told."""
    if len(texts) > size and sum(map(bool, texts)) == size:
        return f"It has blank lines between its segments, from {noun} {texts.index('') + 1}."
    line = find_slip(guide, texts) if guide else None
    if line is None:
        return None
    if line > min(len(guide), len(texts)):
        return f"Judging by lengths, it is in step up to {noun} {line - 1}: look at its end."
    cause = "missing or joined to another" if len(texts) < len(guide) else "extra or split in two"
    return f"Judging by lengths, it slips near {noun} {line}, where one is {cause}."

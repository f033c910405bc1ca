"""Warnings about text that can be scored, but is probably not what was meant."""

from collections.abc import Sequence

from scoring.formats.messages import numbered
from scoring.formats.model import TestSet


def check_output(segments: Sequence[str], test_set: TestSet, *, lang: str = "") -> list[str]:
    empty = [number for number, text in enumerate(segments, 1) if not text]
    return [f"Empty: {numbered('line', empty)}."] if empty else []


def check_references(test_set: TestSet, *, lang: str = "") -> list[str]:
    return [
        f"Reference {number}: {warning}"
        for number, reference in enumerate(test_set.references, 1)
        for warning in check_output(reference, test_set, lang=lang)
    ]

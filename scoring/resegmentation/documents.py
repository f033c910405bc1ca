"""Segments are gathered into documents, and their texts are joined."""

import re
from collections.abc import Iterable, Sequence

from scoring.formats import TestSetText, check_output

# Chinese and Japanese put no space beside these: their marks, kana, Han and full-width forms.
_TAKES_NO_SPACE = re.compile("[\u3001-\u312f\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff]")


def segments_by_document(documents: Sequence[str] | None, size: int) -> dict[str, list[int]]:
    """Return the indices of each document's segments. Without `documents`, the one id is ""."""
    segments: dict[str, list[int]] = {}
    for at, document in enumerate(documents or [""] * size):
        segments.setdefault(document, []).append(at)
    return segments


def takes_no_space(characters: str) -> bool:
    """Return whether any of the characters is Chinese or Japanese, and so needs no space."""
    return bool(_TAKES_NO_SPACE.search(characters))


def join_lines(texts: Iterable[str]) -> str:
    """Return the texts as one line. A space parts their lines, except in Chinese and Japanese."""
    parts: list[str] = []
    for text in texts:
        for line in filter(None, map(str.strip, text.split("\n"))):
            if parts and not takes_no_space(parts[-1][-1] + line[0]):
                parts.append(" ")
            parts.append(line)
    return "".join(parts)


def join_documents(texts: Sequence[str], segments: dict[str, list[int]]) -> list[str]:
    """Given a text for each segment, return one for each document."""
    return [join_lines(texts[at] for at in indices) for indices in segments.values()]


def by_document(test_set: TestSetText) -> TestSetText:
    """Return the test set with each document as one segment, whose id is the document's."""
    segments = segments_by_document(test_set.documents, test_set.size)
    scored = test_set.scored
    return TestSetText(
        sources=join_documents(test_set.sources, segments) if test_set.sources else None,
        references=[join_documents(side, segments) for side in test_set.references],
        ids=list(segments) if test_set.documents else None,
        scored=scored and [any(scored[at] for at in indices) for indices in segments.values()],
        meta=test_set.meta,
    )


def check_by_document(texts: Sequence[str], test_set: TestSetText, *, lang: str = "") -> list[str]:
    """Do what `formats.check_output` does, for an output that has a text for each document."""
    return check_output(texts, by_document(test_set), lang=lang, noun="document")

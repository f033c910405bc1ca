"""Undoing WMT's wrapper, which numbers each document's segments from 1 whatever the source's ids.

A document is matched by position only if it is numbered so, and has just as many segments as are
due. Any other keeps its ids, and is matched or refused by them.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from scoring.formats.common.messages import counted
from scoring.formats.common.model import TestSetText
from scoring.formats.parsed import ParsedFile


def is_renumbered(numbers: list[str], due: list[str]) -> bool:
    """Return whether a document's segments are numbered from 1 in place of the ids that are due."""
    if len(numbers) != len(due) or set(numbers) == set(due):
        return False
    return all(number == str(position) for position, number in enumerate(numbers, 1))


def note_renumbering(parsed: ParsedFile, documents: int) -> None:
    parsed.choices.append(
        f"segments: by position in {counted(documents, 'document')}, where they are numbered "
        "from 1 and the source's are not"
    )


def with_restored_ids(parsed: ParsedFile, test_set: TestSetText) -> ParsedFile:
    """Return the file with the test set's ids for the rows of any renumbered documents."""
    is_wmt = parsed.format in ("xml", "sgml")
    if not is_wmt or not parsed.ids or not test_set.ids or parsed.ids == test_set.ids:
        return parsed
    due = _numbers_by_document(test_set.ids)
    restored = {}
    documents = 0
    for document, numbers in _numbers_by_document(parsed.ids).items():
        if is_renumbered(numbers, due[document]):
            documents += 1
            for number, due_number in zip(numbers, due[document], strict=True):
                restored[f"{document}:{number}"] = f"{document}:{due_number}"
    if documents:
        ids = [restored.get(id, id) for id in parsed.ids]
        parsed = replace(parsed, ids=ids, choices=list(parsed.choices))
        note_renumbering(parsed, documents)
    return parsed


def _numbers_by_document(ids: Iterable[str]) -> defaultdict[str, list[str]]:
    numbers = defaultdict(list)
    for id in ids:
        document, _, number = id.rpartition(":")
        numbers[document].append(number)
    return numbers

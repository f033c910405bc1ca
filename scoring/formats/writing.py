"""A test set's source, for participants to download."""

from scoring.formats.model import TestSet


def source_formats(test_set: TestSet) -> list[str]:
    return ["text"] if test_set.sources else []


def write_source(test_set: TestSet, format: str) -> tuple[bytes, str]:
    return "".join(f"{text}\n" for text in test_set.sources or ()).encode(), ".txt"

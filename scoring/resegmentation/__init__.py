"""Cutting an output in the system's own segments to those of the references, as IWSLT does.

`reading` turns a file into one text for each document, and never looks at a reference.
`Resegmenter` then cuts those texts where they have the fewest errors. Its result gives the
references away, so it is as secret as they are.

Documents always come in the order of their first segments. A test set that names none is one
document.
"""

from scoring.metrics.base import Unit, resegmented_signature
from scoring.resegmentation.documents import by_document, check_by_document, segments_by_document
from scoring.resegmentation.reading import read_by_document, read_systems_by_document
from scoring.resegmentation.resegmenter import Resegmenter
from scoring.resegmentation.units import (
    LONGEST_DOCUMENT,
    check_lengths,
    choose_unit,
)

__all__ = [
    "LONGEST_DOCUMENT",
    "Resegmenter",
    "Unit",
    "by_document",
    "check_by_document",
    "check_lengths",
    "choose_unit",
    "read_by_document",
    "read_systems_by_document",
    "resegmented_signature",
    "segments_by_document",
]

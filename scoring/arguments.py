"""What a caller passes to the library is checked, and brought into one shape."""

from collections.abc import Iterable, Mapping, Set
from reprlib import repr as short
from typing import Any

from scoring.errors import InputError
from scoring.metrics import MetricOptions

REFERENCES_LAYOUT = "a list for each reference, like [reference] or [first, second]"


def as_options(options: object) -> MetricOptions:
    if not isinstance(options, MetricOptions | None):
        raise InputError(f"options must be like MetricOptions(lang='zh'), not {short(options)}.")
    return options or MetricOptions()


def as_references(references: object) -> list[list[str]]:
    given = _as_list(references, "references", REFERENCES_LAYOUT)
    if any(isinstance(side, str) for side in given):
        raise InputError(f"references is a flat list of strings. It must hold {REFERENCES_LAYOUT}.")
    return [as_strings(side, f"Reference {number}") for number, side in enumerate(given, 1)]


def as_documents(output: object, documents: list[str] | None, what: str) -> list[str]:
    """Return an output's text for each of the documents, or without any, all of it as one."""
    if isinstance(output, Mapping):
        given = _in_order(output, documents, what)
    elif documents is None or (isinstance(output, str) and len(documents) == 1):
        given = [output]
    else:
        given = _as_list(output, what, "a text for each document")
        if len(documents) == 1 and len(given) > 1:
            given = [given]
    return [one if isinstance(one, str) else "\n".join(as_strings(one, what)) for one in given]


def _in_order(output: Mapping[object, object], documents: list[str] | None, what: str) -> list[Any]:
    if documents is None:
        raise InputError(f"{what} is by document. Give documents, with an id for each segment.")
    known = set(documents)
    if unknown := [key for key in output if key not in known]:
        raise InputError(f"{what} has documents that the test set lacks: {short(unknown)}.")
    if missing := [document for document in documents if document not in output]:
        raise InputError(f"{what} lacks the documents {short(missing)}. An empty one is ''.")
    return [output[document] for document in documents]


def as_strings(value: object, what: str) -> list[str]:
    items = _as_list(value, what, "a string for each segment")
    for number, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise InputError(f"{what}, segment {number}: expected a string, not {short(item)}.")
    return items


def _as_list(value: object, what: str, content: str) -> list[Any]:
    """Return the value as a list. Text, mappings and sets can be iterated too, but are refused."""
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list that holds {content}, not {short(value)}.")
    return list(value)

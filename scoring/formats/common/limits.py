"""How much a file may hold."""

import os
from dataclasses import dataclass, fields
from typing import Self

from scoring.errors import InputError

_UNITS = {"GB": 10**9, "MB": 10**6, "KB": 10**3}
_EXCESS = {
    "upload_bytes": "the file is larger than {}",
    "corpus_bytes": "the corpus is larger than {}",
    "unpacked_bytes": "the file unpacks to more than {}",
    "files": "the upload holds more than {} files and folders",
    "segments": "the file holds more than {} segments",
    "segment_chars": "a segment is longer than {} characters",
    "nesting": "the content is nested more than {} levels deep",
}


@dataclass(frozen=True)
class Limits:
    """The most that a file may hold. Each field has a DEADHEAT_MAX_* variable of its name."""

    upload_bytes: int = 200 * 10**6
    corpus_bytes: int = 20 * 10**9
    unpacked_bytes: int = 250 * 10**6
    segments: int = 1_000_000
    segment_chars: int = 1_000_000
    nesting: int = 32
    files: int = 10_000

    @classmethod
    def from_environment(cls) -> Self:
        """Return the limits that the DEADHEAT_MAX_* variables set, and defaults for the rest."""
        values = {}
        for field in fields(cls):
            if text := os.environ.get(_variable(field.name), "").strip():
                values[field.name] = _parse(field.name, text)
        return cls(**values)

    def refusal(self, limit: str, place: str) -> "LimitError":
        """Return the error for a file that is past `limit`, which is the name of a field."""
        value: int = getattr(self, limit)
        amount = _readable_size(value) if limit.endswith("_bytes") else f"{value:,}"
        excess = _EXCESS[limit].format(amount)
        return LimitError(f"{place}: {excess}, which is the limit ({_variable(limit)}).")


DEFAULT_LIMITS = Limits()


class LimitError(InputError):
    """A file is past one of the limits."""


def _variable(limit: str) -> str:
    return f"DEADHEAT_MAX_{limit.upper()}"


def _readable_size(count: int) -> str:
    for unit, factor in _UNITS.items():
        if count % factor == 0:
            return f"{count // factor:,} {unit}"
    return f"{count:,} bytes"


def _parse(limit: str, text: str) -> int:
    is_size = limit.endswith("_bytes")
    unit = text[-2:].upper()
    digits, factor = text, 1
    if is_size and unit in _UNITS:
        digits, factor = text[:-2], _UNITS[unit]
    try:
        value = int(digits) * factor
    except ValueError:
        value = 0
    if value < 1:
        example = "a size such as 500MB" if is_size else "a whole number above 0"
        raise InputError(f"{_variable(limit)} must be {example}, not {text!r}.")
    return value

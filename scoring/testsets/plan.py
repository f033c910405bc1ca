"""How a test set is to be drawn."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from scoring.errors import InputError
from scoring.wording import counted, listed

METHODS: Mapping[str, str] = {
    "stride": "Even stride over the whole corpus",
    "random": "At random",
    "consecutive": "One consecutive run",
}
UNITS: Mapping[str, str] = {"segment": "Segments", "document": "Whole documents"}

# Each of these completes the words "segments with".
EMPTY_LABEL = "an empty side"
COPIES_LABEL = "a target equal to the source"
DUPLICATES_LABEL = "a source that repeats an earlier one"


@dataclass(frozen=True)
class Filters:
    """The rules for which rows may not be drawn. The limits on words hold for every side."""

    empty: bool = False
    duplicates: bool = False
    copies: bool = False
    min_words: int | None = None
    max_words: int | None = None
    max_ratio: float | None = None

    def __post_init__(self) -> None:
        if self.min_words is not None:
            _check_whole("The least number of words", self.min_words, 0)
        if self.max_words is not None:
            _check_whole("The greatest number of words", self.max_words, self.min_words or 1)
        if self.max_ratio is not None and not 1 <= self.max_ratio < math.inf:
            raise InputError(
                "The length ratio is the longest side over the shortest, so its limit must be "
                f"a number of 1 or more, not {self.max_ratio:g}."
            )

    def labels(self) -> dict[str, str]:
        """Return what each filter that is on removes, by name, in the order in which they apply."""
        labels = {}
        if self.empty:
            labels["empty"] = EMPTY_LABEL
        if self.copies:
            labels["copies"] = COPIES_LABEL
        if self.min_words:
            labels["min_words"] = f"a side under {counted(self.min_words, 'word')}"
        if self.max_words:
            labels["max_words"] = f"a side over {counted(self.max_words, 'word')}"
        if self.max_ratio:
            labels["max_ratio"] = f"a length ratio over {self.max_ratio:g}"
        if self.duplicates:
            labels["duplicates"] = DUPLICATES_LABEL
        return labels


@dataclass(frozen=True)
class Plan:
    """How many units to draw, and in what way. Sites store it as JSON.

    `size` and `offset` count in `unit`, among the rows that the filters leave.
    """

    size: int
    method: str = "stride"
    unit: str = "segment"
    offset: int = 0
    by_domain: bool = False
    seed: int = 12345
    filters: Filters = Filters()

    def __post_init__(self) -> None:
        _check_whole("The size", self.size, 1)
        _check_whole("The offset", self.offset, 0)
        _check_whole("The seed", self.seed, 0)
        _check_choice("method", self.method, METHODS)
        _check_choice("unit", self.unit, UNITS)
        if self.offset and self.method == "random":
            raise InputError("A random draw takes no offset; change the seed for another draw.")

    def describe(self) -> str:
        """Return the plan as one sentence."""
        unit = "whole document" if self.unit == "document" else "segment"
        how = {
            "stride": "by an even stride over the whole corpus",
            "random": f"at random with seed {self.seed}",
            "consecutive": "consecutively",
        }[self.method]
        parts = [f"{counted(self.size, unit)} drawn {how}"]
        if self.offset:
            parts.append(f"with an offset of {self.offset:,}")
        if self.by_domain:
            parts.append("in proportion by domain")
        if labels := self.filters.labels():
            parts.append(f"leaving out segments with {listed(list(labels.values()), 'or')}")
        return ", ".join(parts) + "."

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        fields = dict(data)
        fields["filters"] = Filters(**data.get("filters", {}))
        return cls(**fields)


def _check_choice(name: str, value: str, choices: Mapping[str, str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}; choose {listed(list(choices), 'or')}.")


def _check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise InputError(f"{name} must be a whole number of {least:,} or more, not {value!r}.")

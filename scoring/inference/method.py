"""A method holds the settings of a significance test, and checks them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from scoring.errors import InputError

TESTS: Mapping[str, str] = {
    "bootstrap": "Paired bootstrap, two-sided",
    "koehn": "Koehn's paired bootstrap, one-sided (errs at about twice alpha)",
    "shifted": "Shifted bootstrap, one-sided (errs at about twice alpha)",
    "randomization": "Approximate randomization, two-sided",
}
UNITS: Mapping[str, str] = {
    "auto": "Documents if there are 30 or more, else segments",
    "segment": "Segments",
    "document": "Documents",
}
CORRECTIONS: Mapping[str, str] = {
    "none": "None: alpha holds for each pair alone",
    "max-t": "Max-T: alpha holds for all pairs at once",
}
AVERAGES: Mapping[str, str] = {
    "segments": "Over all segments at once",
    "domains": "In each domain, and then over the domains, as WMT does",
}

MAX_RESAMPLES = 100_000


@dataclass(frozen=True)
class Method:
    """How systems are compared. The same method and statistics always give the same ranking."""

    test: str = "bootstrap"
    unit: str = "auto"
    correction: str = "none"
    alpha: float = 0.05
    resamples: int = 1000
    seed: int = 12345
    average: str = "segments"

    def __post_init__(self) -> None:
        named = {"test": TESTS, "unit": UNITS, "correction": CORRECTIONS, "average": AVERAGES}
        for field, choices in named.items():
            value = getattr(self, field)
            if not isinstance(value, str) or value not in choices:
                raise InputError(f"Unknown {field} {value!r}. Choose from: {', '.join(choices)}.")
        if not _is_number(self.alpha, Real) or not 0 < self.alpha < 1:
            raise InputError(f"Alpha must lie between 0 and 1, like 0.05, not {self.alpha!r}.")
        if not _is_number(self.resamples, Integral) or not 1 <= self.resamples <= MAX_RESAMPLES:
            raise InputError(
                f"Resamples must be a whole number from 1 to {MAX_RESAMPLES:,}, "
                f"not {self.resamples!r}."
            )
        if not _is_number(self.seed, Integral) or self.seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more, not {self.seed!r}.")
        # NumPy's scalars pass the checks above, but JSON would refuse them.
        for field, plain in (("alpha", float), ("resamples", int), ("seed", int)):
            object.__setattr__(self, field, plain(getattr(self, field)))

    @property
    def one_sided(self) -> bool:
        """Say whether p is one-sided. The max-T correction makes every test two-sided."""
        return self.test in ("koehn", "shifted") and self.correction == "none"

    @property
    def tails(self) -> int:
        """Return what a count of resamples is multiplied by to give p.

        The smallest p is therefore tails / (resamples + 1).
        """
        return 2 if self.test == "bootstrap" and self.correction == "none" else 1


def _is_number(value: object, kind: type) -> bool:
    """Say whether the value is of this kind. To Python a bool is a number, but not to us."""
    return isinstance(value, kind) and not isinstance(value, bool)

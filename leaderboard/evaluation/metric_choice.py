"""The metrics that organizers choose for a test set, before they are recorded in a version."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.autorank import Combined
from leaderboard.evaluation.kinds.computed import Computed
from leaderboard.models import Measure, Version
from scoring.errors import InputError
from scoring.inference.autorank_metric import LABEL, NAME
from scoring.metrics import MetricOptions
from scoring.metrics.base import References

DEFAULT_METRICS = ("bleu", "chrf")
AUTORANK = NAME
FEWEST_PARTS = 2


@dataclass(frozen=True)
class MetricChoice:
    """The names of metrics, with the official one first, and the options for all of them.

    A name in `known` means that measure, of whatever kind. Any other is a metric of the library,
    or AutoRank. That combines the metrics named in `parts`. Without any it combines those that it
    did before, and if it is new, all the others except human ratings.
    """

    names: list[str]
    options: MetricOptions = field(default_factory=MetricOptions)
    known: Mapping[str, Measure] = field(default_factory=dict)
    parts: tuple[str, ...] = ()

    @classmethod
    def of(cls, version: Version) -> Self:
        measures = {measure.name: measure for measure in version.measures}
        return cls(list(measures), version.options, measures)

    @property
    def autorank_parts(self) -> tuple[str, ...]:
        """Return the names of the metrics that AutoRank is set to combine, if it is chosen."""
        if not any(map(self.is_autorank, self.names)):
            return ()
        return self.parts or (self.known[AUTORANK].parts if AUTORANK in self.known else ())

    def is_autorank(self, name: str) -> bool:
        """Return whether the name means AutoRank. Uploaded scores may have taken it first."""
        return bool(self.known[name].parts) if name in self.known else name.lower() == AUTORANK

    def with_autorank(self, parts: Sequence[str]) -> Self:
        """Return the same metrics and AutoRank over these, or for no parts without AutoRank."""
        if not parts:
            names = [name for name in self.names if not self.is_autorank(name)]
            return replace(self, names=names, parts=())
        if not self.is_autorank(AUTORANK):
            raise InputError(
                f"This test set has outside scores named {LABEL}. Rename or remove those first."
            )
        added = [] if any(map(self.is_autorank, self.names)) else [AUTORANK]
        return replace(self, names=[*self.names, *added], parts=tuple(parts))

    def for_language(self, lang: str) -> Self:
        """Return the same metrics for another target language, which picks BLEU's tokenizer."""
        return replace(self, options=replace(self.options, lang=lang))

    def with_changes(self, before: Self, after: Self) -> Self:
        """Return these metrics, changed in the way that `after` differs from `before`."""
        if self.names == before.names:
            names = after.names
        else:
            new_official = after.names[:1] if after.names[0] != before.names[0] else []
            removed = set(before.names) - set(after.names)
            kept = [name for name in self.names if name not in removed]
            added = [name for name in after.names if name not in before.names]
            names = list(dict.fromkeys([*new_official, *kept, *added]))
        old, new = asdict(before.options), asdict(after.options)
        changed = {name: value for name, value in new.items() if value != old[name]}
        has_new_parts = after.autorank_parts != before.autorank_parts
        parts = after.autorank_parts if has_new_parts else self.parts
        return replace(self, names=names, options=replace(self.options, **changed), parts=parts)

    def measures(self, references: References) -> list[Measure]:
        """Return a measure for each name, signed for the scored segments' `references`.

        A metric that is named twice keeps its first place.
        """
        if not self.names:
            raise InputError("Choose at least one metric.")
        own = {
            one: self._measure(one, references) for one in self.names if not self.is_autorank(one)
        }
        measures = [own.get(name) or self._autorank(list(own.values())) for name in self.names]
        return list({measure.name: measure for measure in measures}.values())

    def _autorank(self, others: Sequence[Measure]) -> Measure:
        """Return AutoRank's measure. Each of its parts must be among the `others`."""
        by_name = {measure.name.lower(): measure for measure in others}
        automatic = [measure.name for measure in others if not measure.by_people]
        parts = {}
        for name in self.autorank_parts or automatic:
            if self.is_autorank(name):
                raise InputError(f"{LABEL} cannot be one of its own metrics.")
            if name.lower() not in by_name:
                label = self.known[name].label if name in self.known else f"“{name}”"
                raise InputError(
                    f"{LABEL} combines {label}, so the test set must have that metric. "
                    f"Otherwise take it out of {LABEL} in the test set's settings."
                )
            parts[name.lower()] = kind_of(by_name[name.lower()])
        if len(parts) < FEWEST_PARTS:
            raise InputError(f"{LABEL} needs at least {FEWEST_PARTS} metrics to combine.")
        return Combined.new_measure(list(parts.values()))

    def _measure(self, name: str, references: References) -> Measure:
        # Another spelling must not put the built-in WER in the place of stored scores so named.
        alike = (one for one in self.known.values() if one.name.lower() == name.strip().lower())
        if measure := self.known.get(name) or next(alike, None):
            return kind_of(measure).renewed(references, self.options)
        return Computed.new_measure(name, references, self.options)

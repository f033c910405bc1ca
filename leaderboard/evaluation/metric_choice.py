"""The metrics that organizers choose for a test set, before they are recorded in a version."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.computed import Computed
from leaderboard.models import Measure, Version
from scoring.errors import InputError
from scoring.metrics import MetricOptions
from scoring.metrics.base import References

DEFAULT_METRICS = ("bleu", "chrf")


@dataclass(frozen=True)
class MetricChoice:
    """The names of metrics, with the official one first, and the options for all of them.

    A name in `known` means that measure, of whatever kind. Any other is a metric of the library.
    """

    names: list[str]
    options: MetricOptions = field(default_factory=MetricOptions)
    known: Mapping[str, Measure] = field(default_factory=dict)

    @classmethod
    def of(cls, version: Version) -> Self:
        measures = {measure.name: measure for measure in version.measures}
        return cls(list(measures), version.options, measures)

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
        return replace(self, names=names, options=replace(self.options, **changed))

    def measures(self, references: References) -> list[Measure]:
        """Return a measure for each name, signed for the scored segments' `references`.

        A metric that is named twice keeps its first place.
        """
        if not self.names:
            raise InputError("Choose at least one metric.")
        measures = [self._measure(name, references) for name in self.names]
        return list({measure.name: measure for measure in measures}.values())

    def _measure(self, name: str, references: References) -> Measure:
        if name in self.known:
            return kind_of(self.known[name]).renewed(references, self.options)
        return Computed.new_measure(name, references, self.options)

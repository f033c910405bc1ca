"""One test set's statistics by one metric, wherever they come from, and the ranking of those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from leaderboard.cli.offline.console import progress
from leaderboard.cli.offline.evaluation import Evaluation
from scoring.inference import Entry, Method, Ranking, rank_statistics
from scoring.inference.averaging import require_domains
from scoring.metrics import Metric
from scoring.metrics.mean import Mean


@dataclass(frozen=True)
class Standings:
    """The entries' statistics have a row for each of the documents and the domains."""

    metric: Metric
    signature: str
    entries: list[Entry]
    documents: list[str] | None
    domains: list[str] | None
    row_of: Mapping[int, int]  # the row of each segment that has a number, by that number

    @property
    def may_have_gaps(self) -> bool:
        return isinstance(self.metric, Mean)

    def rank(self, method: Method) -> Ranking:
        rank: Callable[..., Ranking] = rank_statistics
        if self.may_have_gaps:
            # This is imported late, so that ranking by a computed metric starts without it.
            from scoring.inference.ratings import rank_ratings as rank

        with progress(f"Ranking by {self.metric.label}") as report:
            return rank(
                self.metric,
                self.entries,
                signature=self.signature,
                documents=self.documents,
                domains=self.domains,
                method=method,
                progress=report,
            )


def computed(evaluation: Evaluation) -> list[Standings]:
    """Return the standings by each metric that was computed from the texts."""
    # Names are unique here, and as ids they owe nothing to the order of the arguments.
    names = evaluation.names
    row_of = {number: row for row, number in enumerate(evaluation.numbers)}
    return [
        Standings(
            metric,
            evaluation.signature(metric),
            list(map(Entry, names, names, tables)),
            evaluation.documents,
            evaluation.domains,
            row_of,
        )
        for metric, tables in zip(evaluation.metrics, evaluation.statistics, strict=True)
    ]


def rank_computed(evaluation: Evaluation, method: Method) -> list[Ranking]:
    require_domains(evaluation.domains, method)
    return [one.rank(method) for one in computed(evaluation)]


def in_order(found: Sequence[Standings], names: Sequence[str]) -> list[Standings]:
    """Sort by these names of metrics, in any letter case. One that they call otherwise is last."""
    places = {name.lower(): place for place, name in enumerate(names)}
    return sorted(found, key=lambda one: places.get(one.metric.name.lower(), len(names)))

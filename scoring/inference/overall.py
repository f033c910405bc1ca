"""The overall table: systems against test sets, ranked by their mean."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Generic, TypeVar

from scoring.inference.entries import ScoredTestSet
from scoring.inference.method import Method
from scoring.inference.ranking import Ranking, rank_means

RankingT = TypeVar("RankingT", bound=Ranking)
RankingT_co = TypeVar("RankingT_co", bound=Ranking, covariant=True)

NO_ENTRIES = "no entries"
NO_REFERENCES = "no references"
NO_SEGMENTS = "no segments in this part"


@dataclass(frozen=True)
class OverallColumn:
    """A test set that counts for the mean."""

    slug: str
    title: str
    worst_score: float | None = None  # what the ranked systems that lack it get, if there are any


@dataclass(frozen=True)
class UncountedTestSet:
    """A test set that is meant to count, but cannot yet."""

    slug: str
    title: str
    reason: str = NO_ENTRIES  # It completes the words "It has".


@dataclass(frozen=True)
class OverallCell:
    """One system on one test set."""

    score: float | None = None  # None if the system lacks the test set
    unbeaten: bool = False  # in the test set's own ranking

    @property
    def missing(self) -> bool:
        return self.score is None


@dataclass(frozen=True)
class LeftOutSystem:
    """A system that has no mean, as it lacks a test set."""

    id: str
    name: str


@dataclass(frozen=True)
class OverallTable(Generic[RankingT_co]):
    """The ranking of the means, with each system's scores and those systems that have no mean."""

    columns: list[OverallColumn]
    ranking: RankingT_co
    # By a system's id, ranked or left out, there is a cell for each of the columns, in their order.
    cells: Mapping[str, list[OverallCell]]
    left_out: list[LeftOutSystem] = field(default_factory=list)  # those that lack least first
    not_counted: list[UncountedTestSet] = field(default_factory=list)

    def lacks(self, system_id: str) -> list[OverallColumn]:
        """Return the test sets that the system did not enter."""
        cells = zip(self.columns, self.cells[system_id], strict=True)
        return [column for column, cell in cells if cell.missing]

    def as_dict(self) -> dict[str, Any]:
        """Return the ranking's JSON, with the table's keys added."""
        return self.add_to(self.ranking.as_dict())

    def add_to(self, ranking: Mapping[str, Any]) -> dict[str, Any]:
        """Return a copy of the ranking's JSON, in any of its forms, with the table's keys added."""
        return {
            **ranking,
            "systems": [one | self._cells_as_dict(one["id"]) for one in ranking["systems"]],
            "test_sets": [asdict(column) for column in self.columns],
            "left_out": [asdict(one) | self._cells_as_dict(one.id) for one in self.left_out],
            "not_counted": [asdict(test_set) for test_set in self.not_counted],
        }

    def _cells_as_dict(self, system_id: str) -> dict[str, Any]:
        cells = list(zip(self.columns, self.cells[system_id], strict=True))
        return {
            "scores": {column.slug: cell.score for column, cell in cells if not cell.missing},
            "unbeaten_in": [column.slug for column, cell in cells if cell.unbeaten],
            "lacks": [column.slug for column, cell in cells if cell.missing],
        }


def read_table(stored: Mapping[str, Any], ranking: RankingT) -> OverallTable[RankingT]:
    """Return the table that `as_dict` wrote, around the ranking that was read from the same JSON.

    The JSON of a ranking alone, as early releases stored it, gives a table without columns.
    """
    columns = [OverallColumn(**column) for column in stored.get("test_sets", [])]
    left_out = stored.get("left_out", [])
    cells = {
        system["id"]: [
            OverallCell(system["scores"].get(column.slug), column.slug in system["unbeaten_in"])
            for column in columns
        ]
        for system in [*stored["systems"], *left_out]
    }
    return OverallTable(
        columns,
        ranking,
        cells,
        [LeftOutSystem(system["id"], system["name"]) for system in left_out],
        [UncountedTestSet(**test_set) for test_set in stored.get("not_counted", [])],
    )


def tabulate(
    ranking: RankingT,
    cells_by_column: Mapping[OverallColumn, Mapping[str, OverallCell]],
    names: Mapping[str, str],
    not_counted: Sequence[UncountedTestSet] = (),
) -> OverallTable[RankingT]:
    """Return the table of the systems in `names`. Those that the ranking lacks are left out."""
    cells = {
        system_id: [column.get(system_id, OverallCell()) for column in cells_by_column.values()]
        for system_id in names
    }
    ranked = {system.id for system in ranking.systems}
    left_out = [LeftOutSystem(id_, name) for id_, name in names.items() if id_ not in ranked]
    left_out.sort(key=lambda one: (sum(cell.missing for cell in cells[one.id]), one.name, one.id))
    if not ranked:
        ranking = replace(ranking, description=[])  # Nothing was resampled or tested.
    return OverallTable(list(cells_by_column), ranking, cells, left_out, list(not_counted))


def rank_overall(
    test_sets: Mapping[OverallColumn, ScoredTestSet],
    *,
    signature: str,
    method: Method = Method(),  # noqa: B008 (frozen)
    missing_counts_as_worst: bool = False,
    own_rankings: Mapping[str, Ranking] | None = None,
) -> OverallTable[Ranking]:
    """Return the whole table, from each test set's entries. One without entries does not count.

    The cells are those of `own_rankings`, which go by the test sets' slugs. Without these, each
    test set is ranked here by the same method.
    """
    counted = {column: one.under(method) for column, one in test_sets.items() if one.entries}
    not_counted = [UncountedTestSet(one.slug, one.title) for one in test_sets if one not in counted]
    names = {entry.id: entry.name for one in counted.values() for entry in one.entries}
    entered = [{entry.id for entry in one.entries} for one in counted.values()]
    ranked = set(names) if missing_counts_as_worst else set(names).intersection(*entered)
    ranking = rank_means(
        [_only(test_set, ranked) for test_set in counted.values()],
        signature=signature,
        method=method,
        missing_counts_as_worst=missing_counts_as_worst,
    )
    cells = {}
    for column, test_set in counted.items():
        if own_rankings is None:
            own = rank_means([test_set], signature="", method=method)
        else:
            own = own_rankings[column.slug]
        is_lacked = not ranked <= {entry.id for entry in test_set.entries}
        worst = test_set.stand_in if is_lacked else None
        cells[replace(column, worst_score=worst)] = {
            one.id: OverallCell(one.score, one.unbeaten) for one in own.systems
        }
    return tabulate(ranking, cells, names, not_counted)


def method_for(test_sets: Iterable[ScoredTestSet], method: Method) -> Method:
    """Return the method for test sets that were given domains only if they are averaged by those.

    Each test set keeps its own average, so that a system's mean is that of its cells.
    """
    by_domain = any(test_set.domain_map for test_set in test_sets)
    return replace(method, average="domains" if by_domain else "segments")


def _only(test_set: ScoredTestSet, ids: Collection[str]) -> ScoredTestSet:
    return replace(test_set, entries=[entry for entry in test_set.entries if entry.id in ids])

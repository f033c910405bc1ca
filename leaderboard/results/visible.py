"""Stored rankings as one visitor may see them: the right part, under the right names."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.http import Http404
from numpy.typing import NDArray

from leaderboard.evaluation import arrays, overall
from leaderboard.models import BaseRanking, Measure, Part, Submission, Team, TestSet, Version
from leaderboard.rules import access, entries, schedule
from leaderboard.rules.access import Role

Json = dict[str, Any]


@dataclass(frozen=True)
class Label:
    """Who is behind a row, as far as the visitor may know."""

    name: str
    team: str = ""
    description: str = ""
    track: str = ""
    own: bool = False
    baseline: bool = False
    derived: bool = False
    anonymous: bool = False  # to the public; those who see the name are told so


class Result:
    """One metric's ranking with names."""

    def __init__(self, summary: Json, row: BaseRanking | None, labels: Mapping[str, Label]) -> None:
        self.row = row
        self.labels = {s["id"]: labels.get(s["id"], Label("Removed")) for s in summary["systems"]}
        systems = [system | _fields(self.labels[system["id"]]) for system in summary["systems"]]
        self.summary: Json = summary | {"systems": systems}

    @cached_property
    def pairs(self) -> NDArray[Any]:
        if self.row is None:
            return arrays.pair_table({"systems": [], "pairs": []})
        if "pairs" in self.row.get_deferred_fields():  # a later read might be of a newer ranking
            raise RuntimeError("This result was loaded without its pairs.")
        return arrays.unpack(self.row.pairs)

    def place(self, pk: int) -> Json | None:
        return next((one for one in self.summary["systems"] if one["id"] == str(pk)), None)

    def pair(self, one: int, other: int) -> Json:
        """Of two submissions that are ranked here."""
        systems = self.summary["systems"]
        a, b = (at for at, system in enumerate(systems) if system["id"] in (str(one), str(other)))
        found = self.pairs[(self.pairs["a"] == a) & (self.pairs["b"] == b)]
        return arrays.pair_dicts(found, systems)[0]

    def as_dict(self) -> Json:
        return self.summary | {"pairs": arrays.pair_dicts(self.pairs, self.summary["systems"])}


@dataclass(frozen=True)
class RankingQuery:
    """Which of a test set's rankings a visitor has asked for, and may see."""

    role: Role
    test_set: TestSet
    version: Version
    part: Part | None  # None while the task shows no scores
    filter: entries.Filter

    @classmethod
    def of(
        cls,
        role: Role,
        test_set: TestSet,
        *,
        version: int | None = None,
        part: str = "",
        track: str = "",
        primary: bool = False,
        derived: bool = False,
    ) -> "RankingQuery":
        ready = {one.number: one for one in test_set.history if one.ready}
        if version is not None and version not in ready:
            raise Http404(f"This test set has no ranking for version {version}.")
        if track and track not in role.task.tracks:
            raise Http404("This task has no such track.")
        shown = test_set.shown_version if version is None else ready[version]
        if derived:
            role.require_data()
        among = entries.WITH_DERIVED if derived else entries.Filter(primary, track)
        return cls(role, test_set, shown, choose_part(role, part), among)

    def query(self, measure: Measure | None = None) -> str:
        """What keeps a link in this view: nothing for the default one."""
        values = {
            "metric": measure.name if measure and measure != self.version.measures[0] else "",
            "primary": int(self.filter.primary and not self.filter.derived),
            "derived": int(self.filter.derived),
            "track": self.filter.track,
            "part": self.part if self.part != self.role.default_part else "",
            "version": self.version.number if self.version != self.test_set.shown_version else 0,
        }
        query = urlencode({name: value for name, value in values.items() if value})
        return query and f"?{query}"

    @property
    def offers_derived(self) -> bool:
        return self.role.sees_data and entries.active(self.test_set).filter(derived=True).exists()

    @cached_property
    def labels(self) -> dict[str, Label]:
        return {
            str(entry.pk): label(self.role, entry)
            for entry in self.test_set.submissions.select_related("team").defer("warnings")
        }

    @property
    def entered(self) -> list[Label]:
        """The entries in the running, in the order of their arrival, which says nothing."""
        found = entries.active(self.test_set).filter(derived=False).defer("warnings")
        return [label(self.role, entry) for entry in reversed(found)]

    def measure(self, name: str) -> Measure:
        """The named metric, or the official one."""
        for measure in self.version.measures:
            if measure.name.lower() == name.lower() or not name:
                return measure
        raise Http404("This test set is not scored by that metric.")

    def places(self) -> dict[str, dict[str, Json]]:
        """By metric and id, each system's numbers. Without names, which take longer to load."""
        rows = self.version.rankings.filter(segments=self.part or "", systems=self.filter.key)
        return {
            metric: {system["id"]: system for system in summary["systems"]}
            for metric, summary in rows.values_list("metric", "summary")
        }

    def results(self, *only: Measure, pairs: bool = True) -> list[Result]:
        """One for each metric, the official one first; none while scores are hidden."""
        if self.part is None:
            return []
        measures = only or self.version.measures
        rows = self.version.rankings.filter(
            segments=self.part, systems=self.filter.key, metric__in=[m.name for m in measures]
        )
        by_metric = {row.metric: row for row in (rows if pairs else rows.defer("pairs"))}
        return [
            Result(row.summary, row, self.labels)
            if (row := by_metric.get(measure.name))
            else Result(_empty(measure, self.test_set), None, {})
            for measure in measures
        ]


def choose_part(role: Role, name: str) -> Part | None:
    if not name:
        return role.default_part
    if name not in role.parts:
        raise PermissionDenied("The task shows no scores on those segments.")
    return Part(name)


def label(role: Role, entry: Submission) -> Label:
    team = entry.team
    if not role.sees_name(team):
        return Label(f"Anonymous {entry.pk}", track=entry.track, anonymous=True)
    return Label(
        entry.name,
        team.name,
        entry.description,
        entry.track,
        own=role.owns(team) and not team.of_organizers,
        baseline=team.of_organizers,
        derived=entry.derived,
        anonymous=_is_anonymous(role, team),
    )


def overall_results(role: Role, part: Part | None) -> list[Result]:
    versions = [one.shown_version for one in role.task.test_sets.prefetch_related("versions")]
    rows = {row.metric: row for row in role.task.overall_rankings.filter(segments=part or "")}
    labels = {f"team-{team.pk}": _team_label(role, team) for team in role.task.teams.all()}
    for row in rows.values():
        for system in row.summary["systems"]:
            kind, _, name = system["id"].partition("-")
            if kind == "baseline":
                labels[system["id"]] = Label(name, baseline=True)
    names = [measures[0].name for measures in overall.common_measures(versions)]
    return [Result(rows[name].summary, rows[name], labels) for name in names if name in rows]


def _team_label(role: Role, team: Team) -> Label:
    if not role.sees_name(team):
        return Label(f"Anonymous team {team.pk}", anonymous=True)
    return Label(team.name, own=role.owns(team), anonymous=_is_anonymous(role, team))


def _is_anonymous(role: Role, team: Team) -> bool:
    return access.hides_name(role.task, team) and not schedule.revealed(role.task)


def _fields(label: Label) -> Json:
    return {
        "name": label.name,
        "team": label.team,
        "track": label.track,
        "baseline": label.baseline,
    }


def _empty(measure: Measure, test_set: TestSet) -> Json:
    return {
        "metric": measure.name,
        "label": measure.label,
        "higher_is_better": measure.higher_is_better,
        "signature": measure.signature,
        "method": asdict(test_set.method) | {"units": 0},
        "description": [],
        "warnings": [],
        "systems": [],
        "segments": 0,
    }

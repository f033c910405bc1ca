"""The system that a reader has picked, against which every row is better, tied or worse."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from django.http import QueryDict

from leaderboard.results.labelled import Result
from leaderboard.web.presenters.duels import Verdict, duels_of
from leaderboard.web.presenters.elements import params_except
from scoring.inference import RankedSystem

PARAMETER = "against"

Standing = Verdict | Literal["picked"]

_OPPOSITES: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}


@dataclass(frozen=True)
class Picker:
    systems: list[RankedSystem]
    picked: RankedSystem | None
    is_missing: bool  # The address names a system that this ranking does not have.
    standings: dict[str, Standing]  # of each system against the picked one, by its id
    kept_params: list[tuple[str, str]]  # which the form must send again

    @property
    def counts(self) -> Counter[Standing]:
        return Counter(self.standings.values())


def present(result: Result, params: QueryDict) -> Picker | None:
    """Return the picker, or None if there are no two systems to compare.

    Where the address says nothing, the visitor's own primary system is picked.
    """
    if len(result.systems) < 2:
        return None
    wanted = params.get(PARAMETER, _own_primary(result))
    picked = result.system(wanted)
    standings: dict[str, Standing] = {}
    if picked:
        for other_id, duel in duels_of(result, picked).items():
            standings[other_id] = _OPPOSITES.get(duel.verdict, duel.verdict)
        standings[picked.id] = "picked"
    return Picker(
        systems=result.systems,
        picked=picked,
        is_missing=bool(wanted) and picked is None,
        standings=standings,
        kept_params=params_except(params, [PARAMETER]),
    )


def _own_primary(result: Result) -> str:
    """Return the id of the visitor's team's primary system, or nothing if it is not ranked here."""
    own = (system_id for system_id, label in result.labels.items() if label.own)
    return next((system_id for system_id in own if result.is_primary(system_id)), "")

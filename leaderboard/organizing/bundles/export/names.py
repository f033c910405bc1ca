"""What test sets and entries are called in an export: as paths, and as next year's baselines."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from leaderboard.evaluation import overall
from leaderboard.models import Phase, Submission, System, Task, Team, TestSet
from leaderboard.models.names import fold_name
from leaderboard.models.validators import max_length_of
from leaderboard.organizing.findings.reproduction import file_name
from leaderboard.results.status import EntryState, Standing
from leaderboard.rules import entries

# Windows keeps these names for devices, and unpackers skip the folder that macOS adds.
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|__macosx) *(\.|$)")
_LONGEST_PART = 90  # of a baseline's name, so that the system and its team both fit
_ROOM_BEFORE_A_NUMBER = 190
_MIXED_ROW = "Primary"  # This stands for a team's primary entries where they differ in name.


class DistinctNames:
    """Hands out names of which no two are the same, whatever their case or Unicode form."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(fold_name, taken))

    def take(self, *wishes: str) -> str:
        """Return the first of the wishes that is free, or else the last with a number."""
        numbered = (f"{wishes[-1][:_ROOM_BEFORE_A_NUMBER]} ({number})" for number in count(2))
        name = next(one for one in chain(wishes, numbered) if fold_name(one) not in self._taken)
        self._taken.add(fold_name(name))
        return name


def path_step(name: str) -> str:
    """Return a name as one step of a path that every file system takes."""
    visible = "".join(char if char.isprintable() else "_" for char in name).strip()
    safe = file_name(unicodedata.normalize("NFC", visible))
    return f"_{safe}" if _RESERVED.match(safe) or not safe else safe


@dataclass(frozen=True)
class NamedEntry:
    standing: Standing
    stem: str  # of its file
    baseline_name: str  # blank if an import leaves it out

    @property
    def entry(self) -> Submission:
        return self.standing.submission


class EntryNames:
    """Gives a system the same names in each test set, as the overall ranking goes by them."""

    def __init__(self, task: Task) -> None:
        systems = System.objects.filter(team__task=task)
        self._teams_with_name = Counter(systems.values_list("folded_name", flat=True))
        self._row_names = {phase.pk: _row_names(phase) for phase in task.phases.all()}

    def of_test_set(self, test_set: TestSet, standings: Sequence[Standing]) -> list[NamedEntry]:
        """Return the entries in the order of their arrival.

        Of several with one name, a baseline keeps it, or else the primary, or else the latest.
        """
        row_names = self._row_names.get(test_set.phase_id, {})
        stems, other_names = DistinctNames(), DistinctNames(row_names.values())
        named = []
        for standing in sorted(standings, key=_claim_to_the_plain_name, reverse=True):
            entry = standing.submission
            is_shared = self._teams_with_name[fold_name(entry.name)] > 1
            stem = path_step(_with_team(entry.name, entry.team) if is_shared else entry.name)
            baseline_name = ""
            if _is_ranked(standing):
                baseline_name = row_names.get(entry.pk) or other_names.take(
                    _with_team(entry.name, entry.team),
                    _with_team(entry.name, entry.team, f"submission {entry.pk}"),
                )
            named.append(
                NamedEntry(standing, stems.take(stem, f"{stem}.{entry.pk}"), baseline_name)
            )
        return sorted(named, key=lambda one: (one.entry.received_at, one.entry.pk))


def _row_names(phase: Phase) -> dict[int, str]:
    """Return a name for each official entry, by its id. Those of one overall row share theirs."""
    rows: dict[str, dict[int, Submission]] = defaultdict(dict)
    for test_set in TestSet.all_in(phase):
        for entry in entries.official(test_set):
            rows[overall.contender_of(entry)][test_set.pk] = entry
    taken = DistinctNames()
    names: dict[int, str] = {}
    for row_id in sorted(rows, key=lambda row_id: overall.baseline_name(row_id) is None):
        own = list(rows[row_id].values())
        first = own[0]
        is_one_system = len({fold_name(entry.name) for entry in own}) == 1
        system = first.name if is_one_system else _MIXED_ROW
        name = taken.take(
            _with_team(system, first.team), _with_team(system, first.team, first.track or "primary")
        )
        names |= dict.fromkeys((entry.pk for entry in own), name)
    return names


def _is_ranked(standing: Standing) -> bool:
    entry = standing.submission
    return entry.active and not entry.derived and standing.state != EntryState.FAILED


def _claim_to_the_plain_name(standing: Standing) -> tuple[bool, bool, bool, int]:
    entry = standing.submission
    return _is_ranked(standing), entry.team.of_organizers, standing.primary, entry.pk


def _with_team(system: str, team: Team, *distinctions: str) -> str:
    """Return a name such as "Aurora (Alpha Lab)", or "Aurora (Alpha Lab, submission 7)"."""
    name = " ".join(system.split())
    tells_team = team.of_organizers or name == team.name
    parts = [*([] if tells_team else [team.name[:_LONGEST_PART].strip()]), *distinctions]
    if not parts:
        return name
    qualifier = f" ({', '.join(parts)})"
    room = (max_length_of(Submission, "name") or len(name)) - len(qualifier)
    return name[:room].strip() + qualifier

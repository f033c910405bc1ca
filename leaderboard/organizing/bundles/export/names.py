"""What test sets and entries are called in an export: as paths, and as next year's baselines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.models import Submission, System, Task
from leaderboard.models.names import fold_name
from leaderboard.models.validators import max_length_of
from leaderboard.organizing.findings.reproduction import file_name
from leaderboard.results.status import EntryState, Standing

# Windows keeps these names for devices, and unpackers skip the folder that macOS adds.
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|__macosx) *(\.|$)")
_LONGEST_PART = 90  # of a baseline's name, so that the system and its team both fit


class DistinctNames:
    """Hands out names of which no two are the same, whatever their case or Unicode form."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, *wishes: str) -> str:
        """Return the first of the wishes that is free, or else the last with a number."""
        name = next((wish for wish in wishes if fold_name(wish) not in self._taken), wishes[-1])
        number = 1
        while fold_name(name) in self._taken:
            number += 1
            name = f"{wishes[-1]} ({number})"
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

    def of_test_set(self, standings: Sequence[Standing]) -> list[NamedEntry]:
        """Return the entries in the order of their arrival.

        Of several with one name, a baseline keeps it, or else the primary, or else the latest.
        """
        stems, baseline_names = DistinctNames(), DistinctNames()
        named = []
        for standing in sorted(standings, key=_claim_to_the_plain_name, reverse=True):
            entry = standing.submission
            is_shared = self._teams_with_name[fold_name(entry.name)] > 1
            stem = path_step(_with_team(entry) if is_shared else entry.name)
            baseline_name = ""
            if _is_ranked(standing):
                with_number = _with_team(entry, f"submission {entry.pk}")
                baseline_name = baseline_names.take(_with_team(entry), with_number)
            named.append(
                NamedEntry(standing, stems.take(stem, f"{stem}.{entry.pk}"), baseline_name)
            )
        return sorted(named, key=lambda one: (one.entry.received_at, one.entry.pk))


def _is_ranked(standing: Standing) -> bool:
    entry = standing.submission
    return entry.active and not entry.derived and standing.state != EntryState.FAILED


def _claim_to_the_plain_name(standing: Standing) -> tuple[bool, bool, bool, int]:
    entry = standing.submission
    return _is_ranked(standing), entry.team.of_organizers, standing.primary, entry.pk


def _with_team(entry: Submission, *distinctions: str) -> str:
    """Return a name such as "Aurora (Alpha Lab)", or "Aurora (Alpha Lab, submission 7)"."""
    name, team = " ".join(entry.name.split()), entry.team
    tells_team = team.of_organizers or name == team.name
    parts = [*([] if tells_team else [team.name[:_LONGEST_PART].strip()]), *distinctions]
    if not parts:
        return name
    qualifier = f" ({', '.join(parts)})"
    room = (max_length_of(Submission, "name") or len(name)) - len(qualifier)
    return name[:room].strip() + qualifier

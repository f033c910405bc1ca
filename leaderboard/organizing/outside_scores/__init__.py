"""Per-segment scores that organizers bring, such as COMET or human ratings, as a metric."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings
from django.utils.text import slugify

from leaderboard.evaluation import new_versions, versions
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Store
from leaderboard.models import Measure, OutsideScores, Submission, TestSet, User, Version
from leaderboard.organizing import testset_settings
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.rules import entries
from scoring import formats, metrics
from scoring.errors import InputError
from scoring.formats.scores.ratings import Ratings, read_ratings
from scoring.metrics.mean import Mean, to_statistics
from scoring.wording import listed

LONGEST_LABEL = 60
# A message lists this many names at most, and this many characters of each.
_MOST_NAMES = 20
_LONGEST_NAME = 200
# One row can take 16 MB, and PostgreSQL limits a statement to 1 GB.
_ROWS_A_STATEMENT = 10


def uploaded(version: Version) -> list[Measure]:
    """Return the version's measures whose scores were uploaded here."""
    return [measure for measure in version.measures if measure.kind == Outside.name]


def upload(
    user: User,
    test_set: TestSet,
    file: formats.File,
    *,
    label: str,
    higher_is_better: bool,
    official: bool = False,
    skip_unknown: bool = False,
) -> tuple[Version, list[str]]:
    """Add the metric, or replace the one of that name. Return the new version, and warnings."""
    metric = Mean(metric_name(label), label, higher_is_better)
    ratings = read_ratings(file, limits=settings.LIMITS)
    places = ratings.places(test_set.segment_count, versions.handed_out(test_set).ids)

    primaries = entries.official(test_set)
    rated, unknown = _match(ratings, _entries_by_name(test_set, primaries), skip_unknown)
    tables = {
        entry.pk: to_statistics(ratings.scores[system], places, test_set.segment_count)
        for entry, system in rated.items()
    }
    measure, rows = Outside.prepare(metric, tables)

    def prepare(latest: Version) -> Store:
        choice = _with_measure(MetricChoice.of(latest), measure, official)
        store_metrics = testset_settings.prepare_metrics(user, latest, choice)
        if store_metrics is None:
            raise NoChangeError(f"{label} already has these scores, so that would change nothing.")

        def store() -> None:
            OutsideScores.objects.bulk_create(rows, _ROWS_A_STATEMENT, ignore_conflicts=True)
            store_metrics()

        return store

    version = new_versions.build_on_latest(test_set, prepare)

    warnings = list(ratings.warnings)
    if unknown:
        warnings.append(f"Left out, as they are not on the board: {_listed(unknown)}.")
    if unrated := [entry.name for entry in primaries if entry not in rated]:
        warnings.append(f"Without scores: {_listed(unrated)}.")
    return version, warnings


def metric_name(label: str) -> str:
    """Return the name that the metric has in addresses. It must not be that of a computed one."""
    name = slugify(label, allow_unicode=True)
    if not name or name in map(str.lower, metrics.metric_names()):
        raise InputError(f"“{label}” cannot name outside scores. Try one like “COMET-22”.")
    return name


def _with_measure(choice: MetricChoice, measure: Measure, official: bool) -> MetricChoice:
    names = [measure.name, *choice.names] if official else [*choice.names, measure.name]
    return replace(choice, names=names, known={**choice.known, measure.name: measure})


def _entries_by_name(
    test_set: TestSet, primaries: Sequence[Submission]
) -> dict[str, list[Submission]]:
    """Return the entries that each name in a file could mean.

    A name is an entry's own, a team's for its primary entry, or else an entry's number.
    """
    active = list(entries.active(test_set))
    by_name: dict[str, list[Submission]] = defaultdict(list)
    for entry in active:
        by_name[entry.name].append(entry)
    for primary in primaries:
        team = primary.team
        if not team.of_organizers:
            # A team's name means its primary entry, whatever it has called its others. If it has
            # one in each of several tracks, the name could mean any of them.
            own = [entry for entry in primaries if entry.team_id == team.pk]
            of_other_teams = [entry for entry in by_name[team.name] if entry.team_id != team.pk]
            by_name[team.name] = [*own, *of_other_teams]
    by_number = {str(entry.pk): [entry] for entry in active}
    return by_number | by_name


def _match(
    ratings: Ratings, entries_by_name: dict[str, list[Submission]], skip_unknown: bool
) -> tuple[dict[Submission, str], list[str]]:
    """Return the file's name for each entry that it rates, and its names that mean no entry."""
    rated: dict[Submission, str] = {}
    unknown = []
    for system, line in ratings.system_lines.items():
        place = f"{ratings.label}, line {line}"
        match entries_by_name.get(system, []):
            case [] if skip_unknown:
                unknown.append(system)
            case []:
                raise InputError(
                    f"{place}: no entry or team is called “{system[:_LONGEST_NAME]}”. Correct the "
                    "name, or choose to leave out systems that are not on the board."
                )
            case [entry] if entry in rated:
                raise InputError(f"{place}: “{system}” and “{rated[entry]}” are the same entry.")
            case [entry]:
                rated[entry] = system
            case several:
                numbers = ", ".join(str(entry.pk) for entry in reversed(several))
                raise InputError(
                    f"{place}: several entries are called “{system}”. Write the number of the "
                    f"one that is meant in its place: {numbers}."
                )
    if not rated:
        raise InputError(f"{ratings.label} names no system that is on the board.")
    return rated, unknown


def _listed(names: Sequence[str]) -> str:
    return listed([name[:_LONGEST_NAME] for name in names], most=_MOST_NAMES)

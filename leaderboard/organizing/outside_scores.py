"""Per-segment scores that organizers bring, such as COMET or human ratings, as a metric."""

from collections import defaultdict

from django.conf import settings
from django.db import transaction
from django.utils.text import slugify

from leaderboard.evaluation import arrays, versions
from leaderboard.models import Measure, OutsideScores, Submission, TestSet, User, Version
from leaderboard.organizing import corrections
from leaderboard.rules import entries
from scoring import formats, metrics
from scoring.errors import InputError
from scoring.formats.scores.ratings import Ratings, read_ratings
from scoring.metrics.mean import Mean, to_statistics


@transaction.atomic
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
    """Add the metric, or replace the one of that name. Returns the new version, and warnings."""
    name = slugify(label, allow_unicode=True)
    if not name or name in map(str.lower, metrics.metric_names()):
        raise InputError(f"“{label}” cannot name outside scores. Try one like “COMET-22”.")
    ratings = read_ratings(file, limits=settings.LIMITS)
    places = ratings.places(test_set.segment_count, versions.handed_out(test_set).ids)
    latest = corrections.latest(test_set)
    found, warnings = _match(ratings, test_set, skip_unknown)
    tables = {
        entry: to_statistics(ratings.scores[system], places, test_set.segment_count)
        for entry, system in found.items()
    }
    # With the entries' numbers, as the same scores under swapped names are another metric.
    marked = [table + 2 * entry.pk for entry, table in tables.items()]
    signature = Mean(name, label, higher_is_better).signature_of(marked)
    OutsideScores.objects.bulk_create(
        [
            OutsideScores(submission=entry, signature=signature, npy=arrays.pack(table))
            for entry, table in tables.items()
        ],
        ignore_conflicts=True,
    )
    scoring = versions.Scoring.of(latest)
    measure = Measure(name, label, signature, higher_is_better, slow=False, outside=True)
    names = [*[name] * official, *scoring.names, name]
    changed = versions.Scoring(names, scoring.options, scoring.outside | {name: measure})
    version = corrections.change_scoring(user, test_set, changed)
    if version == latest:
        raise InputError("That would change nothing.")
    return version, [*ratings.warnings, *warnings]


def _match(
    ratings: Ratings, test_set: TestSet, skip_unknown: bool
) -> tuple[dict[Submission, str], list[str]]:
    """A system is an entry's name, a team's name for its primary entry, or else a number."""
    active = list(entries.active(test_set))
    primaries = entries.primaries(test_set, active)
    by_name: dict[str, list[Submission]] = defaultdict(list)
    for entry in active:
        by_name[entry.name].append(entry)
    for entry in active:
        if entry.pk in primaries and not entry.team.of_organizers:
            # A team's name means its primary entry, whatever it has called its others.
            others = [one for one in by_name[entry.team.name] if one.team_id != entry.team_id]
            by_name[entry.team.name] = [entry, *others]
    known = {str(entry.pk): [entry] for entry in active} | by_name
    found: dict[Submission, str] = {}
    unknown = []
    for system, line in ratings.system_lines.items():
        place = f"{ratings.label}, line {line}"
        match known.get(system, []):
            case [] if skip_unknown:
                unknown.append(system)
            case []:
                raise InputError(
                    f"{place}: no entry or team is called “{system[:200]}”. Correct the name, or "
                    "choose to leave out systems that are not on the board."
                )
            case [entry] if entry in found:
                raise InputError(f"{place}: “{system}” and “{found[entry]}” are the same entry.")
            case [entry]:
                found[entry] = system
            case several:
                numbers = ", ".join(str(entry.pk) for entry in reversed(several))
                raise InputError(
                    f"{place}: several entries are called “{system}”. Write the number of the "
                    f"one that is meant in its place: {numbers}."
                )
    if not found:
        raise InputError(f"{ratings.label} names no system that is on the board.")
    unrated = [e.name for e in reversed(active) if e.pk in primaries and e not in found]
    lists = {"Left out, as they are not on the board": unknown, "Without scores": unrated}
    return found, [
        f"{what}: {', '.join(name[:200] for name in names[:20])}{' and more' * (len(names) > 20)}."
        for what, names in lists.items()
        if names
    ]

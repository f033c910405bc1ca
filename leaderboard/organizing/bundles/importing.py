"""Importing a bundle: all of it, or nothing.

The files are read and checked before the transaction, which on SQLite holds up every other writer.
Settings are checked by the functions that save them, so a faulty bundle is rolled back.
"""

from collections.abc import Sequence

from django.db import transaction

from leaderboard.models import Phase, Task, TestSet, User
from leaderboard.models.validators import validate_fields
from leaderboard.organizing.bundles import exposure, manifest, overtaking, preparing, storing
from leaderboard.organizing.bundles.faults import BundleError, Faults
from leaderboard.organizing.bundles.files import MANIFEST, BundleFiles
from leaderboard.organizing.bundles.listed_test_sets import ListedTestSet
from leaderboard.organizing.bundles.manifest import Manifest
from leaderboard.organizing.bundles.preparing import PreparedTestSet
from leaderboard.organizing.bundles.report import ImportedTestSet, ImportReport
from leaderboard.organizing.bundles.score_files import ScoreLibrary
from leaderboard.organizing.bundles.task_setup import TaskSetup, keeps_its_own
from leaderboard.organizing.bundles.toml_tables import suggestion
from leaderboard.rules import audit, locks, phase_names, slugs
from scoring.formats.common.messages import shown

_MOST_ATTEMPTS = 3


def load(
    user: User | None, bundle: BundleFiles, slug: str, *, dry_run: bool = False
) -> ImportReport:
    """Add the bundle to the task at this address, which is made if there is none.

    `user` is None for the command line. With `dry_run`, nothing is saved. A bad bundle raises
    BundleError, and a bad address ValidationError.
    """
    if task := slugs.task_at(slug):
        return into(user, bundle, task, dry_run=dry_run)
    return as_new_task(user, bundle, slug, dry_run=dry_run)


def as_new_task(
    user: User | None, bundle: BundleFiles, slug: str, *, dry_run: bool = False
) -> ImportReport:
    """Do as `load` does, but never touch a task that exists."""
    task = Task(slug=slug)
    validate_fields(task, ["slug"])
    slugs.require_free(task)
    return into(user, bundle, task, dry_run=dry_run)


def into(
    user: User | None, bundle: BundleFiles, task: Task, *, dry_run: bool = False
) -> ImportReport:
    """Do as `load` does, for a task that is at hand.

    Of two imports at once, the second is prepared again, and so adds only what is still lacking.
    """
    for _ in range(_MOST_ATTEMPTS):
        if report := _attempt(user, bundle, task, dry_run):
            return report
    raise BundleError(["The task keeps changing meanwhile. Import the bundle again."])


def already_made(user: User, bundle: BundleFiles, slug: str) -> Task | None:
    """Return the user's task at this address, if it has all that the bundle would give it."""
    task = Task.objects.filter(slug=slug, organizers=user).first()
    try:
        return task if task and not into(user, bundle, task, dry_run=True).adds_anything else None
    except BundleError:
        return None


def _attempt(
    user: User | None, bundle: BundleFiles, task: Task, dry_run: bool
) -> ImportReport | None:
    """Import the bundle, or change nothing and return None if another import has overtaken this."""
    faults = Faults()
    contents = manifest.read(bundle, task, faults)
    library = ScoreLibrary(bundle)
    prepared = [preparing.prepare(one, task, bundle, library, faults) for one in contents.test_sets]
    with transaction.atomic():
        is_new = task.pk is None
        setup = TaskSetup(user, task if is_new else locks.lock(task), contents, faults)
        if not is_new and overtaking.is_overtaken(task, prepared):
            return None
        logged_before = 0 if is_new else task.events.count()
        setup.apply()
        task = setup.task
        if task.pk is None:
            faults.refuse_if_any()
        logged = list(task.events.order_by("pk").values_list("text", flat=True)[logged_before:])
        placed = _place(task, contents, prepared, faults)
        report = ImportReport(
            task=task.slug,
            is_new=is_new,
            is_draft=task.visibility == Task.Visibility.DRAFT,
            dry_run=dry_run,
            changes=[] if is_new else logged,
            test_sets=[ImportedTestSet.of(test_set, phase) for test_set, phase in placed],
            warnings=[*setup.warnings, *_kept_settings(prepared)],
        )
        if dry_run:
            transaction.set_rollback(True)
        else:
            _store(user, placed, faults)
            if report.adds_anything:
                audit.record(user, task, f"Imported the bundle “{bundle.name}”.")
    return report


def _kept_settings(prepared: Sequence[PreparedTestSet | None]) -> list[str]:
    return [
        keeps_its_own(f"The test set “{one.listed.slug}”", one.kept)
        for one in prepared
        if one and one.kept
    ]


def _place(
    task: Task,
    contents: Manifest,
    prepared: Sequence[PreparedTestSet | None],
    faults: Faults,
) -> list[tuple[PreparedTestSet, Phase]]:
    """Return each test set with its phase in the task as it now is, or refuse the bundle."""
    if any(one and (one.first_version or one.new_entries) for one in prepared):
        with faults.at(f"{MANIFEST}, visibility"):
            exposure.require_no_wider_audience(task, contents)
    placed = []
    for listed, one in zip(contents.test_sets, prepared, strict=True):
        _check_tracks(task, listed, faults)
        with faults.at(f"{listed.place}, phase"):
            phase = _phase_of(task, contents, listed, one)
            if one and not one.test_set.hidden:
                exposure.require_no_surprise(
                    phase,
                    contents,
                    adds_source=one.first_version is not None,
                    adds_references=one.brings_references,
                )
            if one:
                placed.append((one, phase))
    faults.refuse_if_any()
    return placed


def _store(
    user: User | None, placed: Sequence[tuple[PreparedTestSet, Phase]], faults: Faults
) -> None:
    """Store the test sets. Only a change to the task since they were prepared can be at fault."""
    # Those that are there already go first. A new one takes the overall job's row, which a worker
    # takes only after the row of an old one's ranking.
    for test_set, phase in sorted(placed, key=lambda one: one[0].first_version is not None):
        with faults.at(test_set.listed.place):
            storing.store(user, test_set, phase)
    faults.refuse_if_any()


def _phase_of(
    task: Task, contents: Manifest, listed: ListedTestSet, prepared: PreparedTestSet | None
) -> Phase:
    """Return the phase that the test set is in, or names, or else the only one."""
    slug = prepared.test_set.slug if prepared else listed.slug
    if stored := TestSet.all_in(task).filter(slug=slug).first():
        return stored.phase
    only_listed = contents.phases[0].values.get("slug", "") if len(contents.phases) == 1 else ""
    return phase_names.named_or_only(task, listed.phase or only_listed)


def _check_tracks(task: Task, listed: ListedTestSet, faults: Faults) -> None:
    for baseline in listed.baselines:
        if baseline.track and baseline.track not in task.tracks:
            hint = suggestion(baseline.track, task.tracks)
            problem = f"The task has no track “{shown(baseline.track)}”. {hint}"
            faults.add(f"{baseline.place}, track", problem)

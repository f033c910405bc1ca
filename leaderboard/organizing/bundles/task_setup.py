"""Giving a task the settings, phases and questions of a bundle.

A task without test sets is still being set up, so it takes the bundle's settings. One that has a
test set keeps its own, and only gains what it lacks. A warning names each setting that is kept.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from leaderboard.models import Phase, Question, Task, TestSet, User
from leaderboard.organizing import phases, questions, tasks
from leaderboard.organizing.bundles import exposure
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import MANIFEST
from leaderboard.organizing.bundles.manifest import ListedRow, Manifest
from leaderboard.organizing.phase_changes import problems_by_itself
from leaderboard.rules import slugs
from scoring.wording import listed


class TaskSetup:
    """Whoever makes one is in a transaction, and holds the lock of a task that exists."""

    def __init__(self, user: User | None, task: Task, manifest: Manifest, faults: Faults) -> None:
        self.task = task
        self.warnings: list[str] = []
        self._user = user
        self._manifest = manifest
        self._faults = faults
        self._is_empty = task.pk is None or not TestSet.all_in(task).exists()

    def apply(self) -> None:
        """Save the task if it is new. It stays unsaved if a fault is in the way of that."""
        with self._faults.at(MANIFEST):
            if self.task.pk is None:
                self._create_task()
            else:
                self._change_task()
        if self.task.pk is not None:
            self._apply_phases()
            for question in self._manifest.questions:
                self._apply_question(question)

    def _create_task(self) -> None:
        settings = {"title": self.task.slug, **self._manifest.task_settings}
        first = next(iter(self._listed_phases.items()), (Phase().slug, MANIFEST))
        task = Task(slug=self.task.slug, **settings)
        self.task = tasks.create(self._user, task, self._new_phase(*first))

    def _change_task(self) -> None:
        given = dict(self._manifest.task_settings)
        changes: dict[str, Any] = {}
        if self._is_empty:
            # Whoever made the task has named it, and has chosen who may see it.
            changes = {key: given[key] for key in given if key not in ("title", "visibility")}
            if exposure.is_more_open(self.task, given):
                changes["visibility"] = given["visibility"]
        else:
            known = {track.casefold() for track in self.task.tracks}
            if lacking := [one for one in given.pop("tracks", []) if one.casefold() not in known]:
                changes["tracks"] = [*self.task.tracks, *lacking]
        if changes:
            self.task = tasks.change(self._user, self.task, changes)
        self._warn_of_kept("The task", self.task, given)

    @property
    def _listed_phases(self) -> dict[str, str]:
        """Return the place of each of the bundle's phases, by its slug."""
        return {
            row.values["slug"]: row.place for row in self._manifest.phases if "slug" in row.values
        }

    def _apply_phases(self) -> None:
        stored = {phase.slug: phase for phase in self.task.phases.all()}
        places = self._listed_phases or dict.fromkeys(stored, MANIFEST)
        if self._is_empty and len(stored) == 1 and stored.keys().isdisjoint(places):
            # The one phase that the task has of itself becomes the bundle's first.
            first = next(iter(places))
            names = {"slug": first, "title": self._new_phase(first, places[first]).title}
            stored = {first: phases.change(self._user, self.task.phases.get(), names)}
        for slug, place in places.items():
            values = self._manifest.settings_of_phase(slug)
            with self._faults.at(place):
                known = slugs.find(stored.values(), slug)
                if known is None:
                    phase = self._new_phase(slug, place)
                    phase.task = self.task
                    phases.add(self._user, phase)
                elif not self._is_empty:
                    self._warn_of_kept(f"The phase “{known}”", known, values)
                elif values:
                    phases.change(self._user, known, values)

    def _new_phase(self, slug: str, place: str) -> Phase:
        """Return an unsaved phase. If its settings clash it has none, so its test sets find it."""
        names = {"slug": slug, "title": slug.capitalize()} if self._listed_phases else {}
        with self._faults.at(place):
            phase = Phase(**names | self._manifest.settings_of_phase(slug))
            if problems := problems_by_itself(phase):
                raise ValidationError(problems)
            return phase
        return Phase(**names)

    def _apply_question(self, row: ListedRow) -> None:
        if "text" not in row.values:
            return
        known_by = "key" if row.values.get("key") else "text"
        if known := self.task.questions.filter(**{known_by: row.values[known_by]}).first():
            self._warn_of_kept(f"The question “{known.key}”", known, row.values)
            return
        with self._faults.at(row.place):
            questions.add(self._user, Question(task=self.task, **row.values))

    def _warn_of_kept(self, subject: str, row: Model, given: Mapping[str, Any]) -> None:
        if kept := [key for key, value in given.items() if getattr(row, key) != value]:
            self.warnings.append(keeps_its_own(subject, kept))


def keeps_its_own(subject: str, keys: Sequence[str]) -> str:
    """Return the warning about settings that a bundle has otherwise than the site."""
    settings = listed(keys, most=len(keys))
    return f"{subject} keeps its own {settings}, not the bundle's. To change that, use the site."

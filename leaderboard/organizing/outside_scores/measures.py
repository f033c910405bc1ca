"""Changing what a test set's versions record about their outside scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from leaderboard.evaluation import new_versions, versions
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Store
from leaderboard.models import Measure, TestSet, User, Version
from leaderboard.organizing import corrections
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores import naming
from scoring.errors import InputError


def correct(
    user: User,
    test_sets: Sequence[TestSet],
    name: str,
    *,
    label: str,
    higher_is_better: bool,
    by_people: bool,
    official: bool = False,
) -> None:
    """Describe the metric anew in each of the test sets, in a new version. Its scores stay."""
    changed: set[int] = set()

    def prepare(latest: Version) -> Store:
        before = next((one for one in naming.uploaded(latest) if one.name == name), None)
        if before is None:
            raise InputError(f"{latest.test_set} has no outside scores named “{name}” now.")
        keeps_its_name = label == before.label or naming.uploaded_as(label, latest) == before
        after = replace(
            before,
            name=name if keeps_its_name else naming.free_name(label, latest),
            label=label,
            higher_is_better=higher_is_better,
            by_people=by_people,
        )
        draft = MeasuresDraft(latest)
        draft.change(before, after)
        if official:
            draft.make_official(after.name)
        store_version = draft.prepare_version(user)

        def store() -> None:
            if draft.needs_a_version:
                store_version()
                sign_anew(latest.test_set)
                changed.add(latest.test_set_id)

        return store

    new_versions.build_on_each(test_sets, prepare)
    if not changed:
        raise NoChangeError("That would change nothing.")


class MeasuresDraft:
    """The measures that are to follow those of the latest version, and a note on what differs."""

    def __init__(self, latest: Version) -> None:
        self._latest = latest
        self._measures = latest.measures
        self._sentences: list[str] = []
        self.needs_a_version = False

    def add(self, measure: Measure) -> None:
        """Add a measure. That alone needs no version."""
        self._measures.append(measure)
        self._sentences.append(f"Added {measure.label}.")

    def remove(self, measure: Measure) -> None:
        was_official = self._measures[0] == measure
        self._measures.remove(measure)
        self._note(f"Removed {measure.label}.")
        if was_official:
            self._note(f"Made {self._measures[0].label} the official metric.")

    def change(self, before: Measure, after: Measure) -> None:
        """Put `after` in the place of `before`, also among the parts of other measures."""
        if after == before:
            return
        # Its signature will change, and may be what its scores are stored under.
        self._measures[self._measures.index(before)] = replace(
            after, scores_key=Outside(before).key
        )
        renamed = {before.name: after.name}
        self._measures = [
            replace(one, parts=tuple(renamed.get(part, part) for part in one.parts))
            for one in self._measures
        ]
        if after.label != before.label:
            self._note(f"Renamed {before.label} to {after.label}.")
        if after.higher_is_better != before.higher_is_better:
            better = "Higher" if after.higher_is_better else "Lower"
            self._note(f"{better} is now better in {after.label}.")
        if after.by_people != before.by_people:
            counts = "now counts" if after.by_people else "no longer counts"
            self._note(f"{after.label} {counts} as human ratings.")

    def make_official(self, name: str) -> None:
        if self._measures[0].name != name:
            self._measures.sort(key=lambda measure: measure.name != name)
            self._note(f"Made {self._measures[0].label} the official metric.")

    @property
    def version_note(self) -> str:
        """Return the note of the version that the measures need, or nothing if they need none."""
        return " ".join(self._sentences) if self.needs_a_version else ""

    def prepare_version(self, user: User) -> Store:
        """Prepare to store the measures, in a new version only if they need one."""
        latest = self._latest
        if not self.needs_a_version:
            added = self._measures[len(latest.metrics) :]
            return lambda: new_versions.add_measures(latest, added)
        known = {measure.name: measure for measure in self._measures}
        choice = MetricChoice(list(known), latest.options, known, resegment=bool(latest.resegment))
        text = versions.whole(latest)
        return corrections.prepare_version(user, latest, text, choice, self.version_note)

    def _note(self, sentence: str) -> None:
        self._sentences.append(sentence)
        self.needs_a_version = True


def turn_in_all_versions(test_set: TestSet, directions: Mapping[str, bool]) -> None:
    """Set whether higher is better in the scores under these keys. `sign_anew` must follow.

    All versions share the scores, so a direction that comes or goes with some holds for all.
    """
    for version in test_set.history:
        turned = {
            one: replace(one, higher_is_better=directions[Outside(one).key])
            for one in naming.uploaded(version)
            if Outside(one).key in directions
        }
        new_versions.rewrite_measures(
            version, [turned.get(measure, measure) for measure in version.measures]
        )


def sign_anew(test_set: TestSet) -> None:
    """Have every version's signatures cover the scores as they are now, under the test set's lock.

    Whatever is kept under a measure or its signature is thereby made again.
    """
    test_set.reload_history()
    signed: dict[Measure, Measure] = {}
    for version in test_set.history:
        for measure in naming.uploaded(version):
            if measure not in signed:
                signed[measure] = Outside(measure).signed_anew(version)
        new_versions.rewrite_measures(
            version, [signed.get(measure, measure) for measure in version.measures]
        )

"""What an import has done, or would do. The page, the API and the command all show this."""

from dataclasses import dataclass
from typing import Self

from leaderboard.models import Phase
from leaderboard.organizing.bundles import exposure
from leaderboard.organizing.bundles.preparing import PreparedTestSet
from scoring.wording import counted


@dataclass(frozen=True)
class ImportedTestSet:
    slug: str
    phase: str
    is_new: bool
    segments: int
    references: int
    metrics: list[str]
    new_baselines: list[str]
    participants_get: str  # what they can download now, in words
    warnings: list[str]  # about the text that is new

    @classmethod
    def of(cls, prepared: PreparedTestSet, phase: Phase) -> Self:
        """Describe a test set in this phase, whether it has been stored or not."""
        first, baselines = prepared.first_version, prepared.baselines
        version = first.version if first else prepared.test_set.version
        warnings = list(version.warnings) if first else []
        warnings += [
            f"{one.submission.name}: {text}" for one in baselines for text in one.output.warnings
        ]
        warnings += prepared.outside_scores.warnings
        participants_get = exposure.in_words(phase, version.reference_count > 0)
        if prepared.test_set.hidden:
            participants_get = "nothing while the test set is hidden"
        return cls(
            slug=prepared.test_set.slug,
            phase=phase.slug,
            is_new=first is not None,
            segments=prepared.test_set.segment_count,
            references=version.reference_count,
            metrics=[measure.label for measure in version.measures],
            new_baselines=[entry.name for entry in prepared.new_entries],
            participants_get=participants_get,
            warnings=warnings,
        )

    @property
    def in_words(self) -> str:
        baselines = counted(len(self.new_baselines), "new baseline")
        size = f"{counted(self.segments, 'segment')}, {counted(self.references, 'reference')}"
        state = size if self.is_new else "there already"
        return f"{self.slug}: {state}, {baselines}. Participants can get {self.participants_get}."


@dataclass(frozen=True)
class ImportReport:
    task: str  # its slug
    is_new: bool
    is_draft: bool
    dry_run: bool  # If so, nothing was saved.
    changes: list[str]  # the log's lines about the task's settings, phases and questions
    test_sets: list[ImportedTestSet]
    warnings: list[str]  # about the bundle's settings that were not taken

    @property
    def has_several_phases(self) -> bool:
        return len({test_set.phase for test_set in self.test_sets}) > 1

    @property
    def adds_anything(self) -> bool:
        adds_text = any(one.is_new or one.new_baselines for one in self.test_sets)
        return self.is_new or adds_text or bool(self.changes)

    @property
    def summary(self) -> str:
        """Return one sentence that counts what is new."""
        test_sets = sum(test_set.is_new for test_set in self.test_sets)
        baselines = sum(len(test_set.new_baselines) for test_set in self.test_sets)
        if not self.adds_anything:
            return "The bundle has nothing that the task lacks."
        what = f"{counted(test_sets, 'test set')} and {counted(baselines, 'baseline')}"
        if self.is_new:
            what = f"the task “{self.task}”, with {what}"
        return f"The bundle would add {what}." if self.dry_run else f"Added {what}."

    @property
    def all_warnings(self) -> list[str]:
        of_test_sets = [f"{one.slug}: {text}" for one in self.test_sets for text in one.warnings]
        return [*self.warnings, *of_test_sets]

"""What the routes for corrections and versions take and give."""

from datetime import datetime
from typing import Annotated, Self

from ninja import Schema
from pydantic import Field

from leaderboard.models import TestSet, Version
from leaderboard.organizing import corrections, outside_scores
from leaderboard.organizing.corrections.preview import CorrectionReport
from leaderboard.rules.access import Role
from leaderboard.web.api.base import Change, Line, Text
from leaderboard.web.api.scoring import MetricInfo
from leaderboard.web.api.testsets import DropBlank, SourceIs, TestSetInfo

_SEGMENTS_A_REPLY = 100

Reason = Annotated[
    Text, Field(max_length=corrections.LONGEST_REASON, description="Everyone sees it.")
]


class CorrectionOptions(Schema):
    reason: Reason = ""
    preview: bool = Field(False, description="Say what it would do, and change nothing.")
    based_on: int | None = Field(None, description="Refuse unless this version is the latest.")
    offset: int = Field(0, ge=0, description="How many changed segments the reply skips.")


class NewReference(CorrectionOptions):
    replaces: int | None = Field(None, description="The number of a reference, from 1.")
    drop_blank_references: DropBlank = False


class NewSource(CorrectionOptions):
    source_is: SourceIs = None


class SourceToRemove(CorrectionOptions, Change):
    pass


class NewWording(CorrectionOptions, Change):
    segment: int = Field(description="Its line in the source, from 1.")
    text: Text = Field(min_length=1)


class ReferenceToRemove(CorrectionOptions, Change):
    based_on: int = Field(
        description="The latest version. It is needed because the later references move up, so "
        "that a request that is sent twice would remove another."
    )
    drop_blank_references: DropBlank = False


class ScoredSegments(CorrectionOptions, Change):
    numbers: Text = Field(max_length=corrections.LONGEST_NUMBERS, description="Such as “3, 10-12”.")
    scored: bool = Field(False, description="False drops them; true takes them back.")


class LabelsToRemove(CorrectionOptions, Change):
    documents: bool = Field(True, description="Remove the document ids.")
    domains: bool = Field(True, description="Remove the domains.")


class VersionToRestore(CorrectionOptions, Change):
    keep_metrics: bool = Field(False, description="Keep the present metrics and outside scores.")


class ScoresToRemove(CorrectionOptions, Change):
    pass


class NewReason(Change):
    reason: Reason


class OutsideMetric(Schema):
    label: Line = Field(max_length=outside_scores.LONGEST_LABEL)
    higher_is_better: bool
    official: bool = False
    skip_unknown: bool = Field(False, description="Leave out systems that are not on the board.")


class ChangedValueInfo(Schema):
    what: str = Field(description="Such as “reference 2”, “the domain” or “scoring”.")
    before: str | None
    after: str | None


class ChangedSegmentInfo(Schema):
    number: int
    source: str
    values: list[ChangedValueInfo]


class CorrectionInfo(Schema):
    applied: bool = Field(description="False for a preview.")
    version: int = Field(description="The number of the version that it makes.")
    note: str = Field(description="Everyone sees it.")
    changes: list[str]
    consequences: list[str]
    entries_to_score: int
    grave_warnings: list[str] = Field(
        description="An uploaded reference is mostly an output, the source or another reference."
    )
    changed_segments: int
    segments: list[ChangedSegmentInfo] = Field(description="100 of them at most, from `offset`.")


class CorrectedTestSet(TestSetInfo):
    """The test set as it is now. Its `warnings` are those of the correction, applied or not."""

    correction: CorrectionInfo

    @classmethod
    def after(
        cls, role: Role, test_set: TestSet, report: CorrectionReport, options: CorrectionOptions
    ) -> Self:
        difference = report.difference
        shown = difference.numbers[options.offset : options.offset + _SEGMENTS_A_REPLY]
        correction = CorrectionInfo(
            applied=not options.preview,
            version=report.version.number,
            note=report.version.note,
            changes=report.changes,
            consequences=report.consequences,
            entries_to_score=report.entries_to_score,
            grave_warnings=report.grave_warnings,
            changed_segments=len(difference.numbers),
            segments=[ChangedSegmentInfo.from_orm(one) for one in difference.segments(shown)],
        )
        described = dict(TestSetInfo.of(role, test_set))
        described["warnings"] = [*report.grave_warnings, *report.warnings]
        return cls(**described, correction=correction)


class VersionInfo(Schema):
    number: int
    created_at: datetime
    note: str = Field(description="What was changed, followed by the reason.")
    reason: str
    ready: bool = Field(description="Whether the entries were scored against it.")
    references: int
    scored_segments: int
    metrics: list[MetricInfo] = Field(description="The official one first.")
    warnings: list[str] = Field(description="About the references; for organizers alone.")

    @classmethod
    def of(cls, role: Role, version: Version) -> Self:
        return cls(
            number=version.number,
            created_at=version.created_at,
            note=version.note,
            reason=version.reason,
            ready=version.ready,
            references=version.reference_count,
            scored_segments=version.scored_count,
            metrics=[MetricInfo.from_orm(measure) for measure in version.measures],
            warnings=version.warnings if role.organizes else [],
        )

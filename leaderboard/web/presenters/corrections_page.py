"""The organizers' page for correcting a test set, and the preview of one correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.core.paginator import Page
from django.forms import BaseForm
from django.http import QueryDict

from leaderboard.evaluation import versions, without_references
from leaderboard.models import Version
from leaderboard.organizing.corrections.differences import ChangedSegment, TextDifference
from leaderboard.web.presenters.long_lists import page_of

_SEGMENTS_A_PAGE = 20


@dataclass(frozen=True)
class CorrectionFold:
    form: BaseForm
    is_open: bool


@dataclass(frozen=True)
class CorrectingPage:
    folds: list[CorrectionFold]
    reference_numbers: range
    segments: "Page[versions.Segment]"


def present(version: Version, forms: Sequence[BaseForm], params: QueryDict) -> CorrectingPage:
    """Return the page. With `?back=2`, the form for going back is open at version 2."""
    numbers = range(1, version.test_set.segment_count + 1)
    return CorrectingPage(
        folds=[_fold(form, version, params) for form in forms],
        reference_numbers=range(1, version.reference_count + 1),
        segments=page_of(numbers, _SEGMENTS_A_PAGE, params, partial(versions.segments, version)),
    )


def changed_segments(difference: TextDifference, params: QueryDict) -> "Page[ChangedSegment]":
    """Return the page of the changed segments that `params` asks for."""
    numbers = difference.numbers

    def load(places: Sequence[int]) -> list[ChangedSegment]:
        return difference.segments([numbers[place] for place in places])

    return page_of(range(len(numbers)), _SEGMENTS_A_PAGE, params, load)


def _fold(form: BaseForm, version: Version, params: QueryDict) -> CorrectionFold:
    is_asked_for = form.prefix == "back" and "back" in params
    if is_asked_for:
        form.initial["version"] = params["back"]
    is_needed_next = form.prefix == "upload" and without_references.is_reference_awaited(version)
    return CorrectionFold(form, is_open=form.is_bound or is_asked_for or is_needed_next)

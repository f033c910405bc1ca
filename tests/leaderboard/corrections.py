"""Short ways to apply the common kinds of correction. Each returns the new version."""

from leaderboard.organizing.corrections.applying import apply
from leaderboard.organizing.corrections.references import ReferenceEdit, ReferenceUpload
from leaderboard.organizing.corrections.segments import ScoredChange


def upload_reference(user, test_set, file, replaces, reason="", *, drop_blank=False):
    return apply(user, test_set, ReferenceUpload(file, replaces, drop_blank, reason=reason)).version


def edit_reference(user, test_set, reference, segment, wording, reason=""):
    return apply(user, test_set, ReferenceEdit(reference, segment, wording, reason=reason)).version


def set_scored(user, test_set, numbers, scored, reason=""):
    return apply(user, test_set, ScoredChange(numbers, scored, reason=reason)).version

"""Naming resegmentation in the signatures of the measures that score the cut text."""

from dataclasses import replace
from typing import cast, get_args

from leaderboard.models import Measure, Version
from scoring.resegmentation import Unit, resegmented_signature

# These kinds read an entry's text. Uploaded scores do not, and AutoRank names its parts.
_KINDS_THAT_READ = ("computed", "live")


def unit_of(version: Version) -> Unit | None:
    """Return the unit in which the version cuts outputs, or None if it has no resegmentation."""
    return cast(Unit, version.resegment) or None


def signed(measure: Measure, unit: Unit | None) -> Measure:
    """Return the measure for outputs that are cut in this unit, or without one are not cut."""
    if measure.kind not in _KINDS_THAT_READ:
        return measure
    signature = measure.signature
    for former in get_args(Unit):
        signature = signature.removesuffix(resegmented_signature("", former))
    return replace(measure, signature=resegmented_signature(signature, unit))


def as_in(version: Version, signature: str) -> str:
    """Return the signature of a metric of the library, as this version has it."""
    return resegmented_signature(signature, unit_of(version))

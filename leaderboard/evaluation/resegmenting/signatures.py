"""Naming resegmentation in the signatures of the measures that score the cut text."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast, get_args

from leaderboard.models import Measure, Output, Version
from scoring.resegmentation import Unit, resegmented_signature
from scoring.wording import counted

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


def warnings(version: Version, measure: Measure, entry_ids: Collection[int]) -> list[str]:
    """Warn if a ranking of these entries rests on cuts that its signature does not name.

    Those that came by document are still cut after resegmentation is turned off.
    """
    read = [measure, *(one for one in version.measures if one.name in measure.parts)]
    reads_text = any(one.kind in _KINDS_THAT_READ for one in read)
    if version.resegment or not version.cut_digest or not reads_text:
        return []
    count = Output.objects.filter(submission__in=entry_ids).exclude(documents=None).count()
    if not count:
        return []
    return [
        f"The signature does not say that {counted(count, 'entry')} came by document "
        f"and {'was' if count == 1 else 'were'} cut to the reference's segments, which can give "
        "a better score than an output's own segments."
    ]


def as_in(version: Version, signature: str) -> str:
    """Return the signature of a metric of the library, as this version has it."""
    return resegmented_signature(signature, unit_of(version))

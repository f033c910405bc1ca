"""What a metric with outside scores may be called."""

from django.utils.text import slugify

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.metric_choice import AUTORANK
from leaderboard.models import Measure, Version
from scoring.errors import InputError
from scoring.metrics.registry import taken_names

LONGEST_LABEL = 60


def slug_of(label: str) -> str:
    """Return the label as it stands in an address. Labels with the same slug mean one metric."""
    return slugify(label, allow_unicode=True)


def uploaded(version: Version) -> list[Measure]:
    """Return the version's measures whose scores were uploaded here."""
    return [measure for measure in version.measures if measure.kind == Outside.name]


def uploaded_as(label: str, version: Version) -> Measure | None:
    """Return the measure that scores under this label are added to, if the version has one."""
    name = slug_of(label)
    return next((measure for measure in uploaded(version) if measure.name == name), None)


def metric_name(label: str) -> str:
    """Return the name that the metric has in addresses. It must not be that of a computed one."""
    name = slug_of(label)
    if not name:
        raise InputError(f"“{label}” cannot name outside scores. Try one like “COMET-22”.")
    if name in taken_names():
        raise _taken(label, "a metric that the site computes")
    return name


def free_name(label: str, version: Version) -> str:
    """Return the name of a metric that joins the version, or refuse one that is taken."""
    name = metric_name(label)
    if len(label) > LONGEST_LABEL or len(name) > LONGEST_LABEL:
        raise InputError(f"A metric's name may have {LONGEST_LABEL} characters at most.")
    if name == AUTORANK:
        raise _taken(label, "the ranking that the site makes of several metrics")
    if any(measure.name.lower() == name for measure in version.measures):
        raise _taken(label, f"another metric of {version.test_set}")
    return name


def _taken(label: str, by: str) -> InputError:
    return InputError(
        f"“{label}” cannot name outside scores, as it is the name of {by}. "
        f"Try one like “{label} (uploaded)”."
    )

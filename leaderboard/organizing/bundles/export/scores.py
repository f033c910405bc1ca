"""A test set's metrics in an export. Uploaded and live scores become files of outside scores."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any
from zipfile import ZipFile

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.metric_choice import DEFAULT_METRICS
from leaderboard.models import Measure, Submission, Version
from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles.export.names import path_step
from leaderboard.organizing.bundles.listed_scores import metric_name
from scoring.errors import InputError
from scoring.formats.scores import write_scores
from scoring.metrics.mean import has_score
from scoring.tables.text import for_csv

_ROOM_BEFORE_A_NUMBER = outside_scores.LONGEST_LABEL - len(" (100)")


@dataclass
class ExportedMetrics:
    """What `task.toml` says of a test set's metrics."""

    metrics: list[str] = field(default_factory=list)
    autorank: list[str] = field(default_factory=list)
    outside_scores: list[dict[str, Any]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the labels of those that rank nobody
    # By its label, the settings in which a metric's test differs from the test set's.
    tested_otherwise: dict[str, dict[str, Any]] = field(default_factory=dict)


def write_metrics(
    archive: ZipFile, version: Version, systems: Mapping[Submission, str], stem: str
) -> ExportedMetrics:
    """Write a table for each metric that no worker computes. `systems` names the ranked entries."""
    exported = ExportedMetrics()
    names = {one.name: one.name for one in version.measures if kind_of(one).has_scoring_job}
    for measure in version.measures:
        kind = kind_of(measure)
        if isinstance(kind, Outside) and (table := _table(kind, version, systems)):
            others = {one.name for one in version.measures if one != measure}
            label = _free_label(measure, others | set(names.values()))
            name = names[measure.name] = metric_name(label)
            number = len(exported.outside_scores) + 1
            path = f"outside-scores/{stem}/{number}-{path_step(name)}.csv"
            archive.writestr(path, table)
            if settings := _own_settings(kind, version):
                exported.tested_otherwise[label] = settings
            exported.outside_scores.append(
                {
                    "label": label,
                    "file": path,
                    "higher_is_better": measure.higher_is_better,
                    "by_people": measure.by_people,
                    "by_number": True,
                }
            )
    for measure in version.measures:
        if measure.parts and names.keys() >= set(measure.parts):
            exported.autorank = [names[part] for part in measure.parts]
            names[measure.name] = measure.name
    kept = [names[one.name] for one in version.measures if one.name in names]
    exported.metrics = kept or list(DEFAULT_METRICS)
    exported.left_out = [one.label for one in version.measures if one.name not in names]
    return exported


def _table(kind: Outside, version: Version, systems: Mapping[Submission, str]) -> str:
    """Return the scores as CSV, or nothing if no entry has any."""
    meant = {entry.pk: for_csv(name) for entry, name in systems.items() if kind.is_for(entry)}
    found = kind.tables_in(version, only=meant)
    tables = {meant[pk]: table for pk, table in found if has_score(table).any()}
    return write_scores(tables) if tables else ""


def _own_settings(kind: Outside, version: Version) -> dict[str, Any]:
    """Return where the metric's method is not the test set's, which a bundle cannot state."""
    usual = version.test_set.method
    own = kind.method_in(version, usual)
    return {name: value for name, value in asdict(own).items() if value != getattr(usual, name)}


def _free_label(measure: Measure, taken: set[str]) -> str:
    """Return the label, with a number if outside scores cannot have it, as a live metric can."""
    label = measure.label
    for number in count(2):
        try:
            if metric_name(label) not in taken:
                break
        except InputError:  # The site computes a metric of that name.
            pass
        label = f"{measure.label[:_ROOM_BEFORE_A_NUMBER].strip()} ({number})"
    return label

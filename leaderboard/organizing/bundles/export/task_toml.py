"""An export's `task.toml`. A task that is imported from it shows nothing that this one hides."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

import tomli_w
from django.db.models import Model

from leaderboard.evaluation import versions
from leaderboard.models import Phase, Question, Task, TestSet
from leaderboard.organizing.bundles.export.names import NamedEntry
from leaderboard.organizing.bundles.export.scores import ExportedMetrics
from leaderboard.organizing.bundles.listed_test_sets import TEST_SET_KEYS
from leaderboard.rules import disclosure, schedule
from scoring.inference.averaging import as_possible
from scoring.metrics import MetricOptions
from scoring.tables.text import printable

_ABOUT = """\
# An export of the task {slug}. To start another task from it, run:
#     deadheat import --task NEW-SLUG --bundle THIS-ZIP-OR-FOLDER
# The entries then become baselines, under names that tell their team.
# The dates are the old ones. No phase releases its references until you say releases_data = true.
"""
_ABOUT_DRAFT = "# It is a draft here, as the task still hides some sources, scores or names.\n"
_LEFT_OUT = "# The next test set also had {label}, by which no entry was ranked.\n"
_OF_A_ROUND = """\
# In the next test set, {label} comes from a round of human rating. As outside scores it has the
# same means. For the same tests too, give the test set's method {settings}.
"""
_PHASE_KEYS = [name for name in Phase.SETTINGS if name != "releases_data"]


def head(task: Task) -> str:
    """Return all that comes before the test sets."""
    phases = list(task.phases.all())
    about, settings = _ABOUT.format(slug=task.slug), _values(task, Task.SETTINGS, task)
    if any(map(_keeps_something_back, phases)):
        about += _ABOUT_DRAFT
        settings["visibility"] = Task.Visibility.DRAFT.value
    settings["phases"] = [_values(phase, _PHASE_KEYS, task) for phase in phases]
    if questions := [_values(one, Question.SETTINGS, task) for one in task.questions.all()]:
        settings["questions"] = questions
    return f"{about}\n{_dumps(settings)}"


def of_test_set(
    test_set: TestSet,
    files: Mapping[str, Any],
    baselines: Mapping[str, Mapping[str, Any]],
    metrics: ExportedMetrics,
) -> str:
    """Return one [[test_sets]] table. `files` has the keys that name the text."""
    version = test_set.version
    usual_options = asdict(MetricOptions(lang=test_set.target_lang))
    options = {
        name: value
        for name, value in asdict(version.options).items()
        if value != usual_options[name]
    }
    optional = {
        "autorank": metrics.autorank,
        "resegment": bool(version.resegment),
        "metric_options": options,
        "baselines": baselines,
        "outside_scores": metrics.outside_scores,
    }
    table = {
        **_values(test_set, TEST_SET_KEYS, test_set.task),
        "phase": test_set.phase.slug,
        **files,
        "metrics": metrics.metrics,
        "method": asdict(as_possible(test_set.method, versions.domains(version))),
        **{key: value for key, value in optional.items() if value},
    }
    if not test_set.hidden:
        del table["hidden"]
    notes = [_LEFT_OUT.format(label=printable(label)) for label in metrics.left_out]
    for label, settings in metrics.tested_otherwise.items():
        in_toml = " and ".join(_dumps(settings).splitlines())
        notes.append(_OF_A_ROUND.format(label=printable(label), settings=in_toml))
    # With its method the table is too long for one line, so it is never written inline.
    return "".join(["\n", *notes, _dumps({"test_sets": [table]})])


def baselines(ranked: Iterable[NamedEntry], paths: Mapping[int, str]) -> dict[str, dict[str, Any]]:
    listed = {}
    for named in ranked:
        entry = named.entry
        keys = {
            "file": paths.get(entry.pk),
            "rated_only": entry.rated_only,
            "track": entry.track,
            "description": entry.description,
        }
        listed[named.baseline_name] = {key: value for key, value in keys.items() if value}
    return listed


def _keeps_something_back(phase: Phase) -> bool:
    return not (schedule.has_opened(phase) and disclosure.keeps_no_results_back(phase))


def _values(row: Model, names: Iterable[str], task: Task) -> dict[str, Any]:
    """Return those of the named fields that have a value, with dates in the task's time zone."""
    values = {name: getattr(row, name) for name in names}
    return {
        name: value.astimezone(task.zone) if isinstance(value, datetime) else value
        for name, value in values.items()
        if value not in (None, "", [])
    }


def _dumps(table: Mapping[str, Any]) -> str:
    return tomli_w.dumps(table, multiline_strings=True)

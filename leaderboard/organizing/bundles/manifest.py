"""What a `task.toml` says. Its settings are checked one by one here, and together on import."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings

from leaderboard.models import Phase, Question, Task
from leaderboard.organizing.bundles.faults import BundleError, Faults
from leaderboard.organizing.bundles.files import MANIFEST, BundleFiles
from leaderboard.organizing.bundles.listed_test_sets import (
    ListedTestSet,
    Scoring,
    read_test_set,
    refuse_repeats,
)
from leaderboard.organizing.bundles.toml_tables import TomlTable
from leaderboard.organizing.phases import MOST_PHASES
from leaderboard.organizing.questions import MOST_QUESTIONS
from scoring.errors import InputError
from scoring.formats.streams.content import Content

_LONGEST_MANIFEST = 10**7  # in characters
# This finds a key with dozens of dots, which takes tomllib quadratic time.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}"""
)
# These bound the time for which an import holds up other writers.
_MOST = {"phases": MOST_PHASES, "questions": MOST_QUESTIONS, "test sets": 200}


@dataclass(frozen=True)
class ListedRow:
    """A phase or a question: its place in the `task.toml`, and the fields that are given."""

    place: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Manifest:
    """A `task.toml` without its faulty values. A setting that it leaves out is not changed."""

    task_settings: dict[str, Any]
    phase_defaults: dict[str, Any]  # the settings of a phase that stand at the top
    phases: list[ListedRow]
    questions: list[ListedRow]
    test_sets: list[ListedTestSet]

    def settings_of_phase(self, slug: str) -> dict[str, Any]:
        """Return what the bundle says of a phase, at its top and in that phase's table."""
        own = next((one.values for one in self.phases if one.values.get("slug") == slug), {})
        return self.phase_defaults | own


def read(files: BundleFiles, task: Task, faults: Faults) -> Manifest:
    """Read the bundle's `task.toml`. Where it names no time zone, that of `task` holds."""
    top = TomlTable(_parse(files), MANIFEST, faults)
    top.text("slug")  # The API's task has one, but whoever imports chooses the address.
    task_settings = top.settings(Task, Task.SETTINGS)
    zone = ZoneInfo(task_settings.get("time_zone", task.time_zone))
    of_every_phase = [name for name in Phase.SETTINGS if name not in ("slug", "title")]
    scoring = Scoring().with_keys_of(top)
    manifest = Manifest(
        task_settings,
        phase_defaults=top.settings(Phase, of_every_phase, zone),
        phases=[_phase(table, zone) for table in top.tables("phases", "phase", "slug")],
        questions=[_question(table) for table in top.tables("questions", "question", "key")],
        test_sets=[
            read_test_set(table, scoring) for table in top.tables("test_sets", "test set", "slug")
        ],
    )
    top.refuse_other_keys()
    refuse_repeats(
        top, "phases", [phase.values.get("slug", "").lower() for phase in manifest.phases]
    )
    refuse_repeats(top, "questions", [one.values.get("key", "") for one in manifest.questions])
    refuse_repeats(top, "test_sets", [test_set.slug.lower() for test_set in manifest.test_sets])
    _refuse_too_many(manifest)
    return manifest


def _parse(files: BundleFiles) -> dict[str, Any]:
    try:
        text = "".join(Content(files.get(MANIFEST), settings.LIMITS).text())
    except BundleError:
        raise
    except InputError as error:
        raise BundleError([str(error)]) from None
    if len(text) > _LONGEST_MANIFEST:
        raise BundleError([f"{MANIFEST} is longer than {_LONGEST_MANIFEST:,} characters."])
    too_deep = BundleError([f"{MANIFEST} is nested too deeply."])
    if _ENDLESS_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise BundleError([f"{MANIFEST} is not valid TOML: {error}."]) from None
    except RecursionError:
        raise too_deep from None


def _phase(table: TomlTable, zone: ZoneInfo) -> ListedRow:
    table.require("slug")
    values = table.settings(Phase, Phase.SETTINGS, zone)
    table.refuse_other_keys()
    return ListedRow(table.place, values)


def _question(table: TomlTable) -> ListedRow:
    table.require("text")
    values = table.settings(Question, Question.SETTINGS)
    table.refuse_other_keys()
    return ListedRow(table.place, values)


def _refuse_too_many(manifest: Manifest) -> None:
    counts = {
        "phases": len(manifest.phases),
        "questions": len(manifest.questions),
        "test sets": len(manifest.test_sets),
    }
    for what, count in counts.items():
        if count > _MOST[what]:
            problem = f"{MANIFEST} lists {count:,} {what}, and one bundle may have {_MOST[what]:,}."
            raise BundleError([problem])

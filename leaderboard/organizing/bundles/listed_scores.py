"""What a `task.toml` says of one file or folder of outside scores."""

from dataclasses import dataclass

from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles.toml_tables import TomlTable, suggestion
from scoring.errors import InputError
from scoring.formats.common.messages import shown

REFUSE, SKIP, ADD = _FOR_UNKNOWN = "refuse", "skip", "add"


@dataclass(frozen=True)
class ListedScores:
    """A value that is blank or None here is left to the files."""

    place: str
    file: str
    label: str
    metric: str  # as the files call it
    lang_pair: str  # as the files spell it
    higher_is_better: bool | None
    by_people: bool | None
    first_segment: int | None
    by_number: bool  # Segments go by their number, even where they have ids.
    unknown: str  # what becomes of the systems that are no baseline
    is_sound: bool  # None of its keys is at fault.


def read_scores_table(table: TomlTable) -> ListedScores:
    faults_before = len(table.faults)
    table.require("file")
    label = " ".join(table.text("label").split())
    if isinstance(table.values.get("label"), str):
        with table.faults.at(table.place_of("label")):
            metric_name(label)
    first_segment = table.get("first_segment", int)
    if first_segment not in (None, 0, 1):
        table.refuse("first_segment", "This must be 0 or 1.")
    unknown = table.text("unknown") or REFUSE
    if unknown not in _FOR_UNKNOWN:
        hint = suggestion(unknown, _FOR_UNKNOWN)
        table.refuse("unknown", f"“{shown(unknown)}” is no choice. {hint}")
    scores = ListedScores(
        table.place,
        file=table.path("file"),
        label=label,
        metric=table.text("metric"),
        lang_pair=table.text("lang_pair"),
        higher_is_better=table.get("higher_is_better", bool),
        by_people=table.get("by_people", bool),
        first_segment=first_segment,
        by_number=bool(table.get("by_number", bool)),
        unknown=unknown,
        is_sound=len(table.faults) == faults_before,
    )
    table.refuse_other_keys()
    return scores


def metric_name(label: str) -> str:
    """Return the name that outside scores with this label have in `metrics`, or refuse it."""
    if len(label) > outside_scores.LONGEST_LABEL:
        raise InputError(f"A label may have {outside_scores.LONGEST_LABEL} characters at most.")
    return outside_scores.metric_name(label)

"""Which file of an upload goes to which test set, and what is wrong with each."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from django.conf import settings

from leaderboard.models import TestSet
from leaderboard.participating import submitting
from leaderboard.participating.uploading import columns
from leaderboard.participating.uploading.choices import TestSetChoices
from leaderboard.rules import unclear_columns
from scoring import formats
from scoring.errors import InputError
from scoring.formats import routing
from scoring.formats.common.model import NO_SELECTION, Selection
from scoring.wording import listed

# The page that shows a plan has a field for each file, and Django reads 1,000 fields at most.
MOST_FILES = 500
# A person picks this in place of a test set. No slug can be the same.
LEAVE_OUT = "(none)"


@dataclass(frozen=True)
class Placement:
    """What becomes of a file, or of some of its records.

    With a fault, it stops the whole upload. Else it is either entered, or left out for a reason.
    """

    portion: routing.Portion
    test_set: TestSet | None = None
    output: formats.SystemOutput | None = None
    fault: str = ""
    why_left_out: str = ""
    doubt: str = ""  # This says why its columns must be chosen, if they must.

    @property
    def key(self) -> str:
        return key_of(self.portion)

    @property
    def warnings(self) -> list[str]:
        return self.output.warnings if self.output else []

    @property
    def reading(self) -> str:
        return self.output.reading if self.output else ""

    @property
    def has_columns(self) -> bool:
        """Return whether it is a table, or was one before its sender chose to read it otherwise."""
        return self.portion.is_table or self.portion.selection != NO_SELECTION


@dataclass(frozen=True)
class UploadPlan:
    choices: TestSetChoices
    placements: list[Placement]
    numbers: dict[str, int]  # of the files by their names, from 1
    overrulings: dict[str, str]  # those picks that differ from the site's own reading

    def number_of(self, placement: Placement) -> int:
        return self.numbers[placement.portion.file.name]

    @property
    def placed(self) -> list[Placement]:
        return [placement for placement in self.placements if placement.test_set]

    @property
    def left_out(self) -> list[Placement]:
        return [placement for placement in self.placements if placement.why_left_out]

    @property
    def faults(self) -> list[str]:
        """Return each fault once, after the slug of its test set if it has one."""
        found = [
            f"{one.test_set.slug}: {one.fault}" if one.test_set else one.fault
            for one in self.placements
            if one.fault
        ]
        return list(dict.fromkeys(found))

    @cached_property
    def missing(self) -> list[TestSet]:
        """Return the test sets that get no file, in the phases that the upload is for."""
        filled = {placement.test_set for placement in self.placements if placement.test_set}
        phases = {test_set.phase for test_set in filled} or self.choices.open_phases
        return [one for one in self.choices.open if one.phase in phases and one not in filled]

    def require_sound(self) -> None:
        """Refuse the upload, with a line for each faulty file, unless it can be submitted."""
        faults = self.faults
        if not faults and not self.placed:
            faults = ["No file goes to a test set.", *(one.why_left_out for one in self.left_out)]
        if any(one.fault and not one.test_set for one in self.placements) or not self.placed:
            slugs = listed([test_set.slug for test_set in self.choices.open], most=50)
            faults.append(f"Name each file after its test set. These are open: {slugs}.")
        if self.placed and any(one.fault and not one.portion.candidates for one in self.placements):
            faults.append("To leave out what matches none, use skip_unmatched (--skip-unmatched).")
        unclear = [(one.portion.file, one.doubt) for one in self.placements if one.doubt]
        if faults and unclear:
            faults.append(columns.advice_to_programs(unclear))
        if faults:
            raise InputError("\n".join(faults))


def key_of(portion: routing.Portion) -> str:
    """Return a name for the portion that stays the same each time that the upload is read."""
    return hashlib.sha256(ascii([portion.file.name, portion.records]).encode()).hexdigest()[:16]


def make(
    choices: TestSetChoices,
    sent: Sequence[formats.File],
    *,
    skip_unmatched: bool = False,
    picked: Mapping[str, str] | None = None,
    selection: Selection = NO_SELECTION,
    by_file: Mapping[int, Selection] | None = None,
) -> UploadPlan:
    """Read files and archives, and return the plan. It reads no reference and stores nothing.

    A file that is for no open test set is a fault, or with `skip_unmatched` is left out. `picked`
    overrides the site's own reading: it gives a slug or `LEAVE_OUT` by the key of a placement.
    `selection` chooses the columns of every table that `by_file` does not have by its number.
    """
    files, destinations = unpacked(sent), list(choices.destinations.values())
    is_packed_alone = len(sent) == len(files) == 1 and files[0] is not sent[0]
    if is_packed_alone and routing.named_in(sent[0].name, destinations):
        # The archive's name may be all that tells the test set, as in en-de.zip.
        files = [replace(files[0], name=f"{sent[0].name}/{files[0].name}")]
    numbered = dict(enumerate(files, 1))
    selections = [(by_file or {}).get(number, selection) for number in numbered]
    placements, overrulings = [], {}
    for portion in routing.divide(files, destinations, settings.LIMITS, selections):
        placement = proposed = _proposed(choices, portion, skip_unmatched)
        if pick := (picked or {}).get(key_of(portion)):
            placement = _as_picked(choices, proposed, pick)
            if placement != proposed:
                overrulings[key_of(portion)] = pick
        placements.append(placement)
    placements = [_read(choices, one) for one in _refusing_rivals(placements)]
    numbers = {file.name: number for number, file in numbered.items()}
    return UploadPlan(choices, placements, numbers, overrulings)


def unpacked(sent: Sequence[formats.File]) -> list[formats.File]:
    """Return the files, with archives opened. The limits on size hold for all of them together."""
    files = formats.unpack_all(sent, settings.LIMITS)
    if len(files) > MOST_FILES:
        raise InputError(
            f"The upload holds {len(files):,} files, and {MOST_FILES} is the most. "
            "Send only one system's outputs."
        )
    return files


def _proposed(choices: TestSetChoices, portion: routing.Portion, skip_unmatched: bool) -> Placement:
    label = portion.label
    candidates = [choices.test_sets[one.slug] for one in portion.candidates]
    slugs = listed([test_set.slug for test_set in candidates], "or", most=50)
    if portion.is_no_output:
        return Placement(portion, why_left_out=f"{label} is left out, as it is not an output.")
    if not candidates:
        why_unread = unclear_columns.without_options(portion.refusal) if portion.refusal else ""
        reason = f"{label} matches no open test set. {why_unread}".strip()
    elif why_closed := choices.why_closed[candidates[0].phase]:
        reason = f"{label} is for {slugs}, which cannot take it. {why_closed}"
    elif len(candidates) == 1:
        return Placement(portion, candidates[0])
    else:
        spans_phases = len({test_set.phase for test_set in candidates}) > 1
        advice = "Choose one, or choose the phase." if spans_phases else "Choose one."
        return Placement(portion, fault=f"{label} could be for {slugs}. {advice}")
    if skip_unmatched:
        return Placement(portion, why_left_out=reason)
    return Placement(portion, fault=reason)


def _as_picked(choices: TestSetChoices, proposed: Placement, pick: str) -> Placement:
    portion = proposed.portion
    if pick == LEAVE_OUT:
        reason = proposed.why_left_out or f"{portion.label} is left out, as you chose."
        return Placement(portion, why_left_out=reason)
    test_set = choices.test_sets.get(pick)
    if test_set is None:
        return Placement(
            portion, fault=f"The test set for {portion.label} is gone. Choose another."
        )
    if why_closed := choices.why_closed[test_set.phase]:
        return Placement(portion, fault=f"{portion.label} cannot go to {pick}. {why_closed}")
    return Placement(portion, test_set)


def _refusing_rivals(placements: list[Placement]) -> list[Placement]:
    """Return the placements, with a fault on those that go to the same test set."""
    labels = defaultdict(list)
    for placement in placements:
        if placement.test_set:
            labels[placement.test_set].append(placement.portion.label)
    faults: dict[TestSet | None, str] = {
        test_set: f"{listed(rivals, most=20)} are for the same test set. Keep only one."
        for test_set, rivals in labels.items()
        if len(rivals) > 1
    }
    return [replace(one, fault=faults.get(one.test_set, one.fault)) for one in placements]


def _read(choices: TestSetChoices, placement: Placement) -> Placement:
    """Return the placement with its output, or with the reason why it does not fit its test set."""
    portion, test_set = placement.portion, placement.test_set
    if test_set is None or placement.fault:
        return replace(placement, doubt=_doubt_in(portion.refusal))
    handed_out = choices.destinations[test_set.slug].text
    try:
        outputs = portion.read(handed_out, test_set.target_lang)
        output = submitting.only_output(portion.label, outputs)
    except InputError as error:
        fault = f"{unclear_columns.without_options(error)} {_if_misdirected(choices, portion)}"
        return replace(placement, fault=fault.strip(), doubt=_doubt_in(error))
    output = submitting.with_warnings(output, handed_out, test_set.target_lang)
    return replace(placement, output=submitting.with_metric_warnings(output, test_set))


def _doubt_in(error: InputError | None) -> str:
    return error.doubt if isinstance(error, formats.UnclearColumnsError) else ""


def _if_misdirected(choices: TestSetChoices, portion: routing.Portion) -> str:
    """Speak of a closed test set that the path names, as a late `en-de.txt` goes to `dev-en-de`."""
    named = [slug for slug in choices.test_sets if slug.lower() in portion.file.name.lower()]
    if not named:
        return ""
    slug = max(named, key=len)
    why_closed = choices.why_closed[choices.test_sets[slug].phase]
    return f"If it is for {slug}, that cannot take it. {why_closed}" if why_closed else ""

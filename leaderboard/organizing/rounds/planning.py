"""Working out all that a new round would hold. This takes no lock, and stores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from leaderboard.config.json_digests import json_digest
from leaderboard.evaluation import versions
from leaderboard.models import Output, Passage, Submission, Version
from leaderboard.organizing import rated_entries
from leaderboard.organizing.rounds import drawing, references, requests
from leaderboard.organizing.rounds.requests import RoundRequest
from scoring.errors import InputError
from scoring.formats import SystemOutput

# This stands for the id of an entry that has yet to be made. No entry has it.
NEW_ENTRY = "0"


@dataclass(frozen=True)
class RoundPlan:
    """A round as it would open now."""

    request: RoundRequest
    # This is what `basis_of` gave before any text was read.
    basis: str
    # An entry that has the text of the reference that was asked for is among them.
    submissions: list[Submission]
    # This is the reference that was asked for, if an entry has yet to be made of it.
    new_reference: SystemOutput | None
    # They are not saved, and have the text of a `new_reference` under `NEW_ENTRY`.
    passages: list[Passage]
    # They were drawn from this many segments.
    available: int

    @property
    def positions(self) -> list[int]:
        return [position for passage in self.passages for position in passage.positions]

    @property
    def system_count(self) -> int:
        return len(self.submissions) + (self.new_reference is not None)

    @property
    def digest(self) -> str:
        """Return a digest by which to tell whether a preview still holds."""
        return json_digest([self.request.digest, self.basis, self.positions, self.system_count])


def prepare(request: RoundRequest) -> RoundPlan:
    """Check the request, draw its passages and read their outputs."""
    requests.check(request)
    test_set, basis = request.test_set, basis_of(request)
    submissions, new_reference = list(request.submissions), None
    if request.reference is not None:
        text = rated_entries.reference_text(test_set, request.reference)
        entry = references.entry_with(test_set, text)
        if entry is None:
            new_reference = text
        elif entry not in submissions:
            submissions.append(entry)
    requests.require_enough_systems(len(submissions) + (new_reference is not None))

    positions = _rateable(request, submissions, new_reference)
    passages = drawing.draw(test_set.version, positions, request.segments)
    if not passages:
        raise InputError("No segment is left that this round could rate.")
    for entry in submissions:
        _add_output(passages, str(entry.pk), _text_of(test_set.version, entry))
    if new_reference:
        _add_output(passages, NEW_ENTRY, new_reference.segments)
    return RoundPlan(request, basis, submissions, new_reference, passages, len(positions))


def basis_of(request: RoundRequest) -> str:
    """Return a digest of what a plan rests on and `requests.check` does not look at.

    It reads no text, so it can tell under the locks whether the plan still holds.
    """
    test_set = request.test_set
    phase = test_set.phase
    part = drawing.part_to_rate(phase), phase.public_percent, test_set.split_id
    chosen = test_set.submissions.filter(pk__in=[entry.pk for entry in request.submissions])
    if request.reference is not None:
        chosen |= test_set.submissions.filter(Submission.ACTIVE, rated_only=True)
    texts = list(chosen.values_list("pk", "upload", "rated_only"))
    is_tie_break = request.round.breaks_tie_of_id is not None
    earlier = list(test_set.rounds.values_list("pk", flat=True)) if is_tie_break else []
    return json_digest([test_set.version.pk, part, texts, earlier])


def _add_output(passages: Sequence[Passage], entry_id: str, segments: Sequence[str]) -> None:
    """Give each passage its share of the entry's text."""
    for passage in passages:
        passage.outputs[entry_id] = [segments[position] for position in passage.positions]


def _rateable(
    request: RoundRequest, submissions: Sequence[Submission], new_reference: SystemOutput | None
) -> set[int]:
    """Return the positions to draw from.

    A blank line of a reference is no translation, so it is not put before raters as an empty one.
    """
    version = request.test_set.version
    positions = drawing.available(version)
    if request.round.breaks_tie_of_id:
        positions -= drawing.used_by_rounds(version)
    human_texts = [_text_of(version, entry) for entry in submissions if entry.rated_only]
    if new_reference:
        human_texts.append(new_reference.segments)
    with_text = {at for at in positions if all(text[at].strip() for text in human_texts)}
    if positions and not with_text:
        raise InputError("The reference has no text for the segments that this round could rate.")
    return with_text


def _text_of(version: Version, entry: Submission) -> list[str]:
    try:
        return versions.whole_output(version, entry.pk)
    except versions.NotCutError:
        fault = "has not been resegmented yet. Try again once it is scored, or leave it out"
    except Output.DoesNotExist:
        fault = "has just lost its text"
    raise ValidationError({"submissions": f"“{entry}” (no. {entry.pk}) {fault}."})

"""Which segments the live board uses, and which decide the final ranking."""

import hashlib
import secrets
from collections.abc import Hashable, Sequence
from itertools import compress, cycle

import numpy as np
from numpy.typing import NDArray

from leaderboard.config.json_digests import json_digest
from leaderboard.models import Part, Phase, Split, Task
from scoring.formats import TestSetText, speech
from scoring.formats.common import audio
from scoring.testsets.positions import stride

# This starts the digest of a split whose units are whole recordings.
_BY_TALK = "talks:"


def live_part(phase: Phase) -> Part | None:
    """Return the part whose scores show until the results date, or None if no scores do."""
    if phase.board == Phase.Board.NONE:
        return None
    return Part.PUBLIC if phase.board == Phase.Board.PART else Part.ALL


def final_part(phase: Phase) -> Part:
    """Return the part that the official ranking rests on."""
    has_hidden_part = phase.board == Phase.Board.PART
    return Part.HIDDEN if has_hidden_part and not phase.final_on_whole else Part.ALL


def parts(phase: Phase) -> list[Part]:
    """Return the parts that the phase's test sets are ranked on, the live one first."""
    live, final = live_part(phase), final_part(phase)
    return [live, final] if live and live != final else [final]


def new_split(task: Task, text: TestSetText) -> Split:
    """Return a split of this text with a secret of its own. It is not yet saved."""
    scored = text.scored or [True] * text.size
    unit_names = _unit_names(text)
    scored_names = dict.fromkeys(compress(unit_names, scored))
    all_names = scored_names | dict.fromkeys(unit_names)
    number_of = {name: number for number, name in enumerate(all_names)}
    units = [number_of[name] for name in unit_names]
    return Split(
        task=task,
        sources_digest=sources_digest(text, units),
        units=units,
        scored_units=len(scored_names),
        secret=new_secret(),
    )


def sources_digest(text: TestSetText, units: Sequence[int]) -> str:
    """Return what the test sets that should share this split have in common.

    That is their source, or their talks, which each language may cut into other segments. Without
    a source only the references can show that two are of the same audio.
    """
    if text.audio and audio.talks(text.audio):
        recordings = audio.recordings(text.audio)
        talks = list(dict.fromkeys(recordings))
        if len(talks) == len(set(units)) == len(set(zip(recordings, units, strict=True))):
            return _BY_TALK + json_digest(talks)[len(_BY_TALK) :]
    return json_digest(speech.identity(text) or text.references or new_secret())


def is_by_talk(split: Split) -> bool:
    return split.sources_digest.startswith(_BY_TALK)


def shared_with(split: Split, own: Split) -> Split:
    """Return `split` for a test set whose `own` split has the same digest.

    If that one has the same talks in other segments, it gets an unsaved split with the same public
    talks.
    """
    if not is_by_talk(split):
        return split
    number_of = dict(zip(dict.fromkeys(own.units), dict.fromkeys(split.units), strict=True))
    units = [number_of[unit] for unit in own.units]
    return split if units == split.units else copied(split, units=units)


def copied(split: Split, **changes: object) -> Split:
    """Return a split like this one but for the changes. It is not yet saved."""
    names = "task_id", "sources_digest", "units", "scored_units", "secret"
    return Split(**{name: getattr(split, name) for name in names} | changes)


def new_secret() -> str:
    return secrets.token_hex(32)


def is_split_by_document(text: TestSetText) -> bool:
    """Return whether there are documents enough for both parts to get whole ones."""
    return text.documents is not None and len(set(text.only_scored(text.documents))) > 1


def public_segments(split: Split, percent: int) -> NDArray[np.bool_]:
    """Return whether each segment, scored or not, is in the public part.

    No version has a say in this, so no correction moves a segment to the other part.
    """
    units = np.array(split.units)
    # The units that were not scored are divided by themselves, so that the scored ones keep their
    # share. They matter to another test set with these sources, or after a correction.
    unscored_units = units.max() + 1 - split.scored_units
    is_public = np.concatenate(
        [
            _public_units(split.scored_units, percent, split.secret),
            _public_units(unscored_units, percent, f"unscored {split.secret}"),
        ]
    )
    return np.isin(units, np.flatnonzero(is_public))


def arrange(split: Split, percent: int, is_public: Sequence[bool]) -> None:
    """Number a new split's units so that at this percentage exactly these segments are public.

    The split keeps its own secret, so that of the split which it repeats need not be known.
    Neither part may be empty.
    """
    units = list(zip(split.units, is_public, strict=True))
    distinct = dict.fromkeys(units)
    marks = _public_units(len(distinct), percent, split.secret)
    # The highest numbers go first, as `public_segments` counts the units by the highest in use.
    numbers = {side: cycle(np.flatnonzero(marks == side)[::-1].tolist()) for side in (True, False)}
    number_of = {(unit, side): next(numbers[side]) for unit, side in distinct}
    arranged = [number_of[unit] for unit in units]
    if is_by_talk(split) and not len(set(arranged)) == len(distinct) == len(set(split.units)):
        # The units are no longer the talks, so only the same segments can share them.
        split.sources_digest = json_digest([split.sources_digest, split.units])
    split.units = arranged
    split.scored_units = len(distinct)


def _unit_names(text: TestSetText) -> Sequence[Hashable]:
    """Return for each segment a name that it shares with the others of its unit."""
    if text.documents and is_split_by_document(text):
        return text.documents
    return range(text.size)


def _public_units(total: int, percent: int, secret: str) -> NDArray[np.bool_]:
    """Return whether each of `total` units is public. Of two or more, neither part is empty."""
    if total < 2:
        return np.zeros(total, bool)
    wanted = round(total * percent / 100)
    public = min(max(wanted, 1), total - 1)
    hidden = total - public
    if not secret:
        return np.isin(np.arange(total), stride(total, public))
    # The smaller part is picked. The larger would have stretches of one unit, which hide nothing.
    if public <= hidden:
        return _one_in_each_stretch(total, public, secret)
    return ~_one_in_each_stretch(total, hidden, secret)


def _one_in_each_stretch(total: int, stretches: int, secret: str) -> NDArray[np.bool_]:
    """Cut `total` units into even stretches, and mark the one in each that the secret picks.

    The numbers come from a hash, because NumPy's generators can be predicted from a few of their
    results, and may change between its releases.
    """
    starts = stride(total, stretches)
    lengths = np.diff(starts, append=total)
    numbers = np.frombuffer(hashlib.shake_256(secret.encode()).digest(4 * stretches), "<u4")
    return np.isin(np.arange(total), starts + numbers % lengths)

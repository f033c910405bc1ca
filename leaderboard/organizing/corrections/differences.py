"""In which segments two versions of a test set's text differ. It is for the organizers alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from leaderboard.organizing.corrections.numbers import name_segments
from scoring import formats
from scoring.wording import counted

_SCORING = {True: "scored", False: "not scored"}


@dataclass(frozen=True)
class ChangedValue:
    what: str  # such as "reference 2" or "the domain"
    before: str | None  # None if the version has no such column
    after: str | None


@dataclass(frozen=True)
class ChangedSegment:
    number: int
    source: str
    values: list[ChangedValue]
    audio: str = ""


@dataclass(frozen=True)
class _ColumnPair:
    """One column in both versions. It is None in a version that lacks it."""

    what: str
    before: Sequence[str] | None
    after: Sequence[str] | None

    @cached_property
    def changed(self) -> list[int]:
        """Return the numbers of the segments in which it differs."""
        pairs = zip_longest(self.before or [], self.after or [])
        return [number for number, (old, new) in enumerate(pairs, 1) if old != new]

    def at(self, number: int) -> ChangedValue:
        before, after = (one[number - 1] if one else None for one in (self.before, self.after))
        return ChangedValue(self.what, before, after)


@dataclass(frozen=True)
class TextDifference:
    before: formats.TestSetText
    after: formats.TestSetText

    @cached_property
    def numbers(self) -> list[int]:
        """Return the number of each segment of which anything differs, in order."""
        return sorted({number for pair in self._all_columns for number in pair.changed})

    @property
    def has_other_source(self) -> bool:
        return (self.before.sources, self.before.audio) != (self.after.sources, self.after.audio)

    def segments(self, numbers: Sequence[int]) -> list[ChangedSegment]:
        """Return what differs in these segments."""
        blank = [""] * self.before.size
        sources, audio = self.before.sources or blank, self.before.audio or blank
        return [
            ChangedSegment(one, sources[one - 1], self._values_at(one), audio[one - 1])
            for one in numbers
        ]

    def for_the_log(self) -> list[str]:
        """Return sentences that name the segments that were changed, dropped or taken back."""
        sentences = [
            f"Changed {pair.what} in {name_segments(pair.changed)}." for pair in self._edited
        ]
        if self._dropped:
            sentences.append(f"No longer scored: {name_segments(self._dropped)}.")
        if self._taken_back:
            sentences.append(f"Scored again: {name_segments(self._taken_back)}.")
        return sentences

    def in_numbers(self) -> list[str]:
        """Return sentences that count what will change."""
        size = self.before.size
        sentences = [
            f"The number of {name} goes from {old:,} to {new:,}."
            for (name, old), new in zip(
                _counts(self.before).items(), _counts(self.after).values(), strict=True
            )
            if old != new
        ]
        sentences += [
            f"{pair.what.capitalize()} changes in {len(pair.changed):,} of the "
            f"{counted(size, 'segment')}."
            for pair in self._edited
        ]
        if self._dropped:
            sentences.append(f"It drops {counted(len(self._dropped), 'segment')} from scoring.")
        if self._taken_back:
            segments = counted(len(self._taken_back), "segment")
            sentences.append(f"It takes {segments} back into scoring.")
        return sentences

    def _values_at(self, number: int) -> list[ChangedValue]:
        values = (pair.at(number) for pair in self._all_columns)
        return [value for value in values if value.before != value.after]

    @cached_property
    def _text_columns(self) -> list[_ColumnPair]:
        before, after = self.before, self.after
        return [
            _ColumnPair("the source text", before.sources, after.sources),
            _ColumnPair("the audio", before.audio, after.audio),
            *_pair_references(before.references, after.references),
            _ColumnPair("the document id", before.documents, after.documents),
            _ColumnPair("the domain", before.domains, after.domains),
        ]

    @cached_property
    def _scoring(self) -> _ColumnPair:
        before, after = (
            [_SCORING[flag] for flag in text.scored or [True] * text.size]
            for text in (self.before, self.after)
        )
        return _ColumnPair("scoring", before, after)

    @property
    def _all_columns(self) -> list[_ColumnPair]:
        return [*self._text_columns, self._scoring]

    @property
    def _edited(self) -> list[_ColumnPair]:
        """Return the columns of text that both versions have, but not alike."""
        return [pair for pair in self._text_columns if pair.before and pair.after and pair.changed]

    @cached_property
    def _dropped(self) -> list[int]:
        scored = self.after.scored
        return [number for number in self._scoring.changed if scored and not scored[number - 1]]

    @cached_property
    def _taken_back(self) -> list[int]:
        return sorted(set(self._scoring.changed) - set(self._dropped))


def _counts(text: formats.TestSetText) -> dict[str, int]:
    return {
        "references": len(text.references),
        "scored segments": sum(text.scored) if text.scored else text.size,
        "documents": len(set(text.documents or [])),
        "domains": len(set(text.domains or [])),
    }


def _pair_references(before: list[list[str]], after: list[list[str]]) -> Iterator[_ColumnPair]:
    """Pair the references in order, but for those that only move as another comes or goes."""
    old, new = list(before), list(enumerate(after, 1))
    if len(before) != len(after):
        for number, reference in enumerate(after, 1):
            if reference in old:
                old.remove(reference)
                new.remove((number, reference))
    for number, reference in new:
        yield _ColumnPair(f"reference {number}", old.pop(0) if old else None, reference)
    for reference in old:
        yield _ColumnPair("a reference", reference, None)

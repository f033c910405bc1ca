"""Noticing that a file that was uploaded as a reference is something else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from leaderboard.evaluation.screening import bare
from leaderboard.models import Output, TestSet
from leaderboard.organizing.corrections.applying import NextVersion
from scoring import formats
from scoring.wording import counted

# A text is compared whole only if it is alike in a quarter of about this many segments.
_SAMPLE_SIZE = 300
_MOST_ENTRIES_NAMED = 3


@dataclass(frozen=True)
class _Candidate:
    """An uploaded reference, with the bare text of each scored segment that is not blank."""

    name: str
    segments: list[tuple[int, str]]  # by the position in the source

    @classmethod
    def of(cls, text: formats.TestSetText, number: int, name: str) -> Self:
        scored = text.only_scored(list(enumerate(text.references[number - 1])))
        return cls(name, [(at, bare(segment)) for at, segment in scored if segment.strip()])

    def shared_with(self, other: Sequence[str]) -> int:
        """Return how many segments `other` has alike, or 0 unless that is over half of them."""
        sample = self.segments[:: len(self.segments) // _SAMPLE_SIZE + 1]
        if 4 * _count_alike(sample, other) < len(sample):
            return 0
        alike = _count_alike(self.segments, other)
        return alike if 2 * alike > len(self.segments) else 0

    def equals(self, what: str, alike: int) -> str:
        segments = counted(len(self.segments), "segment")
        return f"{self.name} equals {what} in {alike:,} of {segments}."


def grave_warnings(made: NextVersion) -> list[str]:
    """Return a warning for each text that an uploaded reference is mostly the same as."""
    text = made.difference.after
    is_alone = len(made.uploaded) == 1
    candidates = []
    warnings: list[str] = []
    for number in made.uploaded:
        name = "The uploaded reference" if is_alone else f"The uploaded reference {number}"
        candidate = _Candidate.of(text, number, name)
        candidates.append(candidate)
        warnings += _like_the_test_set(candidate, number, text)
    return [*_like_entries(candidates, made.follows.test_set), *warnings]


def _like_the_test_set(
    candidate: _Candidate, own_number: int, text: formats.TestSetText
) -> Iterator[str]:
    if text.sources and (alike := candidate.shared_with(text.sources)):
        yield f"{candidate.equals('the source', alike)} Copying the source would score well."
    for number, reference in enumerate(text.references, 1):
        if number != own_number and (alike := candidate.shared_with(reference)):
            yield (
                f"{candidate.equals(f'reference {number}', alike)} If it corrects that one, "
                "let it replace it, or the old wording still counts."
            )


def _like_entries(candidates: Sequence[_Candidate], test_set: TestSet) -> Iterator[str]:
    """Yield warnings about the closest entries. The outputs are read one at a time."""
    if not candidates:
        return
    found = []
    scored = test_set.submissions.filter(rated_only=False)
    entered = scored.order_by("pk").values_list("pk", "name", "team__name")
    for pk, name, team in entered:
        for output in Output.objects.filter(submission=pk).values_list("segments", flat=True):
            for candidate in candidates:
                if alike := candidate.shared_with(output):
                    what = f"the output of “{name}” ({team})"
                    found.append((alike, candidate.equals(what, alike)))
    found.sort(key=lambda match: -match[0])
    for _, sentence in found[:_MOST_ENTRIES_NAMED]:
        yield f"{sentence} A system whose output is a reference scores far too well."
    if rest := len(found[_MOST_ENTRIES_NAMED:]):
        yield f"The upload is also mostly the same as {counted(rest, 'more output')}."


def _count_alike(segments: Sequence[tuple[int, str]], other: Sequence[str]) -> int:
    return sum(segment == bare(other[at]) for at, segment in segments)

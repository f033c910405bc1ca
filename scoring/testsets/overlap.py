"""Which test sentences occur in training data."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any, Self

from scoring.formats import File, Limits, read_segments
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.detection import detect
from scoring.formats.parsed import GivenAs
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Content
from scoring.testsets.archives import training_files
from scoring.testsets.rows import Progress
from scoring.testsets.text import sentence_keys


@dataclass(frozen=True)
class Match:
    """One side of a test segment that occurs in the training data.

    `segment` counts from 1, and side 0 is the source. `position` is the first matching line,
    counted from 1, or None unless the training file is plain text. A match that is not `exact`
    differs in case, spacing, punctuation or Unicode form. In an archive of several files, `file`
    names the one that has this line.
    """

    segment: int
    side: int
    position: int | None
    times: int
    exact: bool
    file: str = ""


@dataclass(frozen=True)
class Overlap:
    """The result of a search, as sites store it. `seen` lists the segments that have a match.

    For an archive of several files, `files` has the name of each one that was read, with its number
    of texts. `passed_over` has a sentence on each file that was not searched in full.
    """

    segments: int
    training_texts: int
    seen: list[int]
    matches: list[Match]
    files: list[tuple[str, int]] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        fields = dict(data)
        fields["matches"] = [Match(**match) for match in data["matches"]]
        fields["files"] = [(name, texts) for name, texts in data.get("files", [])]
        return cls(**fields)


def search_file(
    sides: Sequence[Sequence[str]],
    file: File,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Overlap:
    """Run `find_overlap` on a training file of any format, or on each file in a zip of several."""
    training = training_files(file, limits)
    if training.files == [file]:
        return _search_one(sides, file, limits, progress)
    best: dict[tuple[int, int], Match] = {}
    files, passed_over = [], list(training.passed_over)
    for member in training.files:
        # The progress is the place in the whole archive, so it goes on from one file to the next.
        found = _search_one(sides, member, limits, progress)
        files.append((member.name, found.training_texts))
        passed_over += found.passed_over
        for match in found.matches:
            place = match.segment, match.side
            best[place] = _joined(best.get(place), replace(match, file=member.name))
    return Overlap(
        segments=len(sides[0]) if sides else 0,
        training_texts=sum(texts for _, texts in files),
        seen=sorted({segment for segment, _ in best}),
        matches=[best[place] for place in sorted(best)],
        files=files,
        passed_over=passed_over,
    )


def _joined(earlier: Match | None, later: Match) -> Match:
    """Return one match for two files, at the first exact occurrence or else the first near one."""
    if earlier is None:
        return later
    first = later if later.exact and not earlier.exact else earlier
    return replace(first, times=earlier.times + later.times)


def _search_one(
    sides: Sequence[Sequence[str]], file: File, limits: Limits, progress: Progress | None
) -> Overlap:
    content = Content(file, limits, streamed=True)
    given = GivenFile(content, detect(content), GivenAs.SOURCE)
    if given.format == "text":
        remarks = _structure_remarks(content.label, [next(content.lines(), [])])
        return replace(find_overlap(sides, content.lines(progress)), passed_over=remarks)
    table = given.table()
    samples = [column.sample for column in table.columns] if table else []
    found = find_overlap(sides, table.all_texts() if table else read_segments(file, limits=limits))
    # These formats are read column by column, so a text's number leads nowhere.
    matches = [replace(match, position=None) for match in found.matches]
    return replace(found, matches=matches, passed_over=_structure_remarks(content.label, samples))


def _structure_remarks(label: str, samples: Iterable[Sequence[str]]) -> list[str]:
    """Return a sentence on a file whose texts stand in a structure, where no search sees them."""
    for sample in samples:
        if layout := layout_warning(sample, is_output=True):
            return [f"{label}: matches may be missed. {layout}"]
    return []


def find_overlap(sides: Sequence[Sequence[str]], training: Iterable[list[str]]) -> Overlap:
    """Look for each side of each test segment among all training texts, streamed in batches.

    A match points at the first exact occurrence, or else at the first near one.
    """
    keys = [sentence_keys(side) for side in sides]
    sightings = _Sightings(sides, keys)
    for batch in training:
        sightings.add(batch)

    matches = []
    for row, row_keys in enumerate(zip(*keys, strict=True)):
        for side, key in enumerate(row_keys):
            if key in sightings.times:
                exact = sightings.first_exact.get(sides[side][row].strip())
                position = exact or sightings.first_near[key]
                times = sightings.times[key]
                matches.append(Match(row + 1, side, position, times, exact=exact is not None))
    return Overlap(
        segments=len(sides[0]) if sides else 0,
        training_texts=sightings.texts_read,
        seen=sorted({match.segment for match in matches}),
        matches=matches,
    )


class _Sightings:
    """How often, and where first, the test set's sentences have turned up in training texts.

    `times` and `first_near` go by sentence key, and `first_exact` by the text itself.
    """

    def __init__(self, sides: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]) -> None:
        self._wanted_keys = set(chain.from_iterable(keys))
        self._wanted_keys.discard("")
        self._wanted_texts = {text.strip() for text in chain.from_iterable(sides)}
        self.texts_read = 0
        self.times: defaultdict[str, int] = defaultdict(int)
        self.first_near: dict[str, int] = {}
        self.first_exact: dict[str, int] = {}

    def add(self, batch: Sequence[str]) -> None:
        for at, key in enumerate(sentence_keys(batch)):
            if key not in self._wanted_keys:
                continue
            position = self.texts_read + at + 1
            self.times[key] += 1
            self.first_near.setdefault(key, position)
            text = batch[at].strip()
            if text in self._wanted_texts:
                self.first_exact.setdefault(text, position)
        self.texts_read += len(batch)

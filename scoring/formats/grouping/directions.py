"""Files that are named by their language alone, such as dev.es and dev.gn.

Nothing in such names says which is the source. AmericasNLP's folder guarani-spanish is for
translating out of Spanish, so the order of two names does not tell either.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scoring.formats.grouping.clues import Clues
from scoring.formats.grouping.words import FileUse


@dataclass(frozen=True)
class Direction:
    """Translating out of one language into all the others, or out of those into it."""

    language: str
    is_source: bool

    def pair_with(self, other: str) -> tuple[str, str]:
        return (self.language, other) if self.is_source else (other, self.language)


def possible(files: Sequence[Clues]) -> list[Direction]:
    """Return the directions to choose from, which are none if the paths leave nothing open."""
    by_folder = _languages_by_folder(files)
    counts = Counter(language for languages in by_folder.values() for language in languages)
    if len(counts) < 2:
        return []
    if len(counts) == 2:
        return [Direction(language, True) for language in sorted(counts)]
    most = max(counts.values())
    shared = sorted(language for language, count in counts.items() if count == most)
    return [Direction(language, is_source) for language in shared for is_source in (True, False)]


def settle(files: Sequence[Clues], direction: Direction) -> list[Clues]:
    """Give such files their pair and use. One that serves several test sets is repeated."""
    by_folder = _languages_by_folder(files)
    anywhere = {language for languages in by_folder.values() for language in languages}
    settled = []
    for file in files:
        if not is_open(file):
            settled.append(file)
            continue
        others = [file.language]
        if file.language == direction.language:
            beside = by_folder[file.folder] - {file.language}
            others = sorted(beside or anywhere - {file.language})
        for other in others:
            pair = direction.pair_with(other)
            use = FileUse.SOURCE if file.language == pair[0] else FileUse.REFERENCE
            settled.append(replace(file, pair=pair, use=use))
    return settled


def is_open(file: Clues) -> bool:
    """Return whether the file's use depends on the direction."""
    return bool(file.language) and not file.use and not file.pair and not file.may_hold_both_sides


def _languages_by_folder(files: Sequence[Clues]) -> dict[str, set[str]]:
    by_folder = defaultdict(set)
    for file in filter(is_open, files):
        by_folder[file.folder].add(file.language)
    return by_folder

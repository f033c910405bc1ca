"""Proposing test sets for many files, for an organizer to correct. No file is opened."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.grouping import directions, words
from scoring.formats.grouping.clues import Clues, read_clues
from scoring.formats.grouping.directions import Direction
from scoring.formats.grouping.sources import (
    best_sources,
    stand_ins_for_sources,
    telling_words,
    with_a_source_for_each_target,
    with_lists_of_audio,
    with_unnamed_sources,
)
from scoring.formats.grouping.words import FileUse

_LONGEST_SLUG = 50
_IF_IT_NEEDS_NO_SOURCE = " If it needs none, as for speech, tick it and use it as a reference."


@dataclass(frozen=True)
class ProposedTestSet:
    """A test set as its paths describe it. What they do not say is empty."""

    slug: str
    source_lang: str
    target_lang: str
    phase: str  # This is DEV, TEST or nothing.
    label: str  # The words that tell it from the others of its phase and languages.


@dataclass(frozen=True)
class PlacedFile:
    """A file's use in one test set. A file that several test sets share is placed in each."""

    number: int  # Its place among the paths, from 0.
    use: FileUse
    test_set: int | None  # An index into the test sets. An unused file may have one too.
    system: str  # What to call it if it is a system's output.
    note: str  # Why it is not used, or what was assumed about it.


@dataclass(frozen=True)
class Grouping:
    test_sets: list[ProposedTestSet]
    files: list[PlacedFile]
    # These are the directions to choose from, if some files are named by their language alone.
    directions: list[Direction]


def group_files(
    paths: Sequence[str],
    direction: Direction | None = None,
    uses: Mapping[int, FileUse] | None = None,
) -> Grouping:
    """Return the test sets that the paths describe, and a place for every file.

    A file whose use or test set cannot be known is left unused, with a note that says why.
    `uses` overrules what the paths at these places say of their files' use.
    """
    files = _without_doubtful([read_clues(number, path) for number, path in enumerate(paths)])
    for number, use in (uses or {}).items():
        files[number] = replace(files[number], use=use, note="")
    possible = directions.possible(files)
    if direction in possible:
        files = directions.settle(files, direction)
    has_named_source = any(file.use is FileUse.SOURCE for file in files)
    files = with_unnamed_sources(files)
    # Beside sources that may be text, one that is missing was probably forgotten.
    is_speech = not has_named_source and all(
        words.rank_as_audio_list(file.path) is not None
        for file in files
        if file.use is FileUse.SOURCE
    )
    files = with_a_source_for_each_target(with_lists_of_audio(files))
    sources = [file for file in files if file.use is FileUse.SOURCE]
    if not any(map(directions.is_open, files)):
        meant = [file for file in files if is_speech or file.number in (uses or {})]
        sources += stand_ins_for_sources(meant, sources)
    sources.sort(key=_order)
    placed = [place for file in files for place in _places(file, sources)]
    return Grouping(
        _test_sets(sources, {file.number: file for file in files}, placed), placed, possible
    )


def _without_doubtful(files: list[Clues]) -> list[Clues]:
    """Mark as unused the files that share a name, and parallel text beside dev and test sets."""
    counts = Counter(file.path for file in files)
    has_phases = any(file.phase and file.use is not FileUse.UNUSED for file in files)

    def checked(file: Clues) -> Clues:
        is_named_by_language = file.language and not any(map(words.use_named, file.words))
        if file.use is FileUse.UNUSED:
            return file
        if counts[file.path] > 1:
            note = "Several files have this name. An archive would keep their folders."
        elif has_phases and is_named_by_language and not file.phase:
            note = "Unlike other files, it is named as neither dev nor test."
        else:
            return file
        return replace(file, use=FileUse.UNUSED, note=note)

    return [checked(file) for file in files]


def _order(source: Clues) -> tuple[bool, tuple[str, ...], str]:
    return source.phase != words.DEV, source.pair or (), source.path


def _places(file: Clues, sources: list[Clues]) -> list[PlacedFile]:
    def unused(note: str, test_set: int | None = None) -> list[PlacedFile]:
        return [PlacedFile(file.number, FileUse.UNUSED, test_set, file.system, note)]

    if file.use is FileUse.UNUSED:
        return unused(file.note)
    fitting = [file] if file.use is FileUse.SOURCE else best_sources(file, sources)
    if directions.is_open(file):
        return unused("Its name says its language, but not whether it is a source.")
    if file.use is None:
        only = sources.index(fitting[0]) if len(fitting) == 1 else None
        return unused("Its name does not say what it is.", only)
    if not fitting:
        advice = _IF_IT_NEEDS_NO_SOURCE if file.use is FileUse.REFERENCE else ""
        return unused(f"No source was found for it.{advice}")
    # References that lie side by side, and have no source, are taken to be of the same audio.
    origins = {one.number if one.use is FileUse.SOURCE else one.folder for one in fitting}
    share_a_source = len(origins) == 1
    if len(fitting) > 1 and not (file.use is FileUse.DOCUMENTS and share_a_source):
        return unused("Its name fits several test sets.")
    lacks_source = file.use is fitting[0].use is FileUse.REFERENCE
    note = "No source was found for it, which is fine for speech." if lacks_source else file.note
    return [
        PlacedFile(file.number, file.use, sources.index(source), file.system, note)
        for source in fitting
    ]


def _test_sets(
    sources: list[Clues], files: Mapping[int, Clues], placed: list[PlacedFile]
) -> list[ProposedTestSet]:
    target_langs = {
        place.test_set: files[place.number].language
        for place in placed
        if place.use is FileUse.REFERENCE and files[place.number].language
    }
    labels = _labels(sources)
    test_sets = []
    for index, source in enumerate(sources):
        pair = source.pair or (source.language, target_langs.get(index, ""))
        label = labels[source]
        name = [label, *pair] if source.pair or all(pair) else [label or _own_name(source)]
        slug = _slug([words.DEV, *name] if source.phase == words.DEV else name)
        test_sets.append(ProposedTestSet(slug, *pair, source.phase, label))
    slugs = numbered_apart([test_set.slug for test_set in test_sets], "{}-{}")
    return [replace(one, slug=slug) for one, slug in zip(test_sets, slugs, strict=True)]


def _labels(sources: list[Clues]) -> dict[Clues, str]:
    """Return the words that tell each source from those with the same phase and languages."""
    alike = defaultdict(list)
    for source in sources:
        alike[source.phase, source.pair].append(source)
    return {
        source: " ".join(telling)
        for group in alike.values()
        for source, telling in zip(group, telling_words(group), strict=True)
    }


def _own_name(source: Clues) -> str:
    """Return the last part of the path that says more than a use, a phase and a language."""
    for part in reversed(stem(source.path).split("/")):
        own = [
            word
            for word in words.words_of(part)
            if not (words.use_named(word) or words.phase_named([word]) or word == source.language)
        ]
        if own:
            return " ".join(own)
    return ""


def _slug(parts: list[str]) -> str:
    decomposed = unicodedata.normalize("NFKD", " ".join(parts))
    in_ascii = decomposed.encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[\w-]+", in_ascii))[-_LONGEST_SLUG:].strip("-") or words.TEST

"""Finding the sources among the files, as each of them makes a test set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scoring.formats.common.names import stem
from scoring.formats.grouping import words
from scoring.formats.grouping.clues import Clues
from scoring.formats.grouping.words import FileUse

_Place = tuple[str, tuple[str, str] | None, str]


def with_unnamed_sources(files: Sequence[Clues]) -> list[Clues]:
    """Return the files, with those marked as sources that must be one although no word says so.

    Where a test set has no named source, that is a file which can hold both sides, or else its
    only file without a use, if that is named by a language. Among files that name a pair or a
    phase, a table that names neither is taken for something else.
    """
    with_source = {_place(file) for file in files if file.use is FileUse.SOURCE}
    without_use = Counter(_place(file) for file in files if file.use is None)
    some_are_named = any(file.pair or file.phase for file in files)

    def marked(file: Clues) -> Clues:
        if file.use or _place(file) in with_source:
            return file
        if file.may_hold_both_sides and (file.pair or file.phase or not some_are_named):
            return replace(file, use=FileUse.SOURCE)
        if (file.pair or file.language) and without_use[_place(file)] == 1:
            note = "It is taken for the source, as no other file beside it can be."
            return replace(file, use=FileUse.SOURCE, note=note)
        return file

    return [marked(file) for file in files]


def with_lists_of_audio(files: Sequence[Clues]) -> list[Clues]:
    """Return the files, with a list such as audio.txt as the source where no other can be."""
    ranks = {file.number: words.rank_as_audio_list(file.path) for file in files}
    candidates = defaultdict(list)
    for file in files:
        if file.use in (None, FileUse.SOURCE):
            candidates[_place(file)].append(file)
    lists = {
        min(rivals, key=lambda file: ranks[file.number] or 0).number
        for rivals in candidates.values()
        if all(not file.use and ranks[file.number] is not None for file in rivals)
    }
    return [
        replace(file, use=FileUse.SOURCE, path=words.with_source_for_audio(file.path))
        if file.number in lists
        else file
        for file in files
    ]


def stand_ins_for_sources(files: Sequence[Clues], sources: Sequence[Clues]) -> list[Clues]:
    """Return a stand-in for the source of each test set that has only references.

    It is that test set's first reference, less the words by which references differ.
    """
    stand_ins: dict[tuple[object, ...], Clues] = {}
    for file in files:
        if file.use is not FileUse.REFERENCE or best_sources(file, sources):
            continue
        path = words.with_one_word_for_uses(file.path)
        pair = file.pair or (("", file.language) if file.language else None)
        stand_in = replace(file, path=path, pair=pair, language="")
        stand_ins.setdefault((file.phase, pair, stem(path)), stand_in)
    return list(stand_ins.values())


def with_a_source_for_each_target(files: Sequence[Clues]) -> list[Clues]:
    """Return the files, with a source repeated for each language if its references have several.

    So source.en, ref.de and ref.fr make two test sets, and not one with two references.
    """
    sources = [file for file in files if file.use is FileUse.SOURCE]
    targets = defaultdict(set)
    for file in files:
        if file.use is FileUse.REFERENCE and file.language and not file.pair:
            fitting = best_sources(file, sources)
            if len(fitting) == 1 and not fitting[0].pair:
                targets[fitting[0]].add(file.language)

    def repeated(file: Clues) -> list[Clues]:
        if len(targets[file]) < 2:
            return [file]
        return [replace(file, pair=(file.language, target)) for target in sorted(targets[file])]

    return [copy for file in files for copy in repeated(file)]


def best_sources(file: Clues, sources: Sequence[Clues]) -> list[Clues]:
    """Return the sources that a file fits best. It belongs to one only if there is no other."""
    of_pair = [source for source in sources if _has_languages_of(source, file)]
    fitting = [source for source in of_pair if file.phase in ("", source.phase)]
    if file.use is FileUse.BASELINE:  # Its "dev" or "test" may be a part of the system's name.
        fitting = fitting or [source for source in of_pair if not source.phase]
    own_words = telling_words(fitting)
    in_path = set(file.words)
    scores = [sum(1 if word in in_path else -1 for word in own) for own in own_words]
    best = max(scores, default=0)
    return [source for source, score in zip(fitting, scores, strict=True) if score == best]


def telling_words(sources: Sequence[Clues]) -> list[list[str]]:
    """Return for each source the words of its path that not all of them have."""
    of_each = [source.words for source in sources]
    counts = Counter(word for of_one in of_each for word in of_one)
    return [[word for word in of_one if counts[word] < len(sources)] for of_one in of_each]


def _has_languages_of(source: Clues, file: Clues) -> bool:
    if file.pair or not source.pair:
        return file.pair == source.pair
    return file.language in ("", source.pair[1])


def _place(file: Clues) -> _Place:
    """Return what the files of one test set have in common. Without a pair, it is the folder."""
    return file.phase, file.pair, "" if file.pair else file.folder

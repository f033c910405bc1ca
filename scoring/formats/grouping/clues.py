"""What the path of one file says about it."""

from dataclasses import dataclass
from functools import cached_property

from scoring.formats.grouping import words
from scoring.formats.grouping.words import FileUse


@dataclass(frozen=True)
class Clues:
    """What is known of a file. Whatever its path does not say is empty or None."""

    number: int  # Its place among the files, from 0.
    path: str
    use: FileUse | None
    phase: str
    pair: tuple[str, str] | None
    language: str  # The language of the file's own text, as in dev.gn.
    system: str  # What to call it if it is a system's output.
    note: str = ""  # What the organizer should know about how it was placed.

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @cached_property
    def words(self) -> list[str]:
        return list(dict.fromkeys(words.words_of(self.path)))

    @property
    def may_hold_both_sides(self) -> bool:
        suffixes = self.path.rpartition("/")[2].lower().split(".")[1:]
        return any(suffix in words.WHOLE_SET_SUFFIXES for suffix in suffixes)


def read_clues(number: int, path: str) -> Clues:
    *folders, name = path.split("/")
    pieces = name.split(".")
    while len(pieces) > 1 and pieces[-1].lower() in words.FORMAT_SUFFIXES:
        pieces.pop()
    found = words.pair_named([*reversed(folders), *pieces])
    written_pair, pair = (found[0], found[1:]) if found else ("", None)
    language = _language(pieces, pair)
    use, note = _use(folders, pieces)
    if words.is_other_file(path):
        use, note = FileUse.UNUSED, "By its name, it is no part of a test set."
    elif use is None and pair and language and pair[0] != pair[1]:
        use = FileUse.SOURCE if language == pair[0] else FileUse.REFERENCE
    phase = words.phase_named(words.words_of(path))
    if use is FileUse.BASELINE:  # A system may have any word in its name.
        phase = words.phase_named(words.words_of(" ".join(folders))) or phase
    system = _system(folders, pieces, (written_pair, language))
    return Clues(number, path, use, phase, pair, language, system, note)


def _language(pieces: list[str], pair: tuple[str, str] | None) -> str:
    """Return the last piece of the name that is a language, and one of the pair if there is one."""
    languages = filter(None, map(words.language_named, reversed(pieces)))
    return next((language for language in languages if not pair or language in pair), "")


def _use(folders: list[str], pieces: list[str]) -> tuple[FileUse | None, str]:
    """Return the use that the file's name or its folders state, and a note on it."""
    by_folder = next(filter(None, map(words.use_named, reversed(folders))), None)
    by_name = next(filter(None, map(words.use_named, words.words_of(".".join(pieces)))), None)
    if by_folder is not FileUse.BASELINE:
        return by_name or by_folder, ""
    # WMT's metrics task keeps a copy of each reference among the outputs.
    if FileUse.REFERENCE in map(words.use_named, pieces):
        return FileUse.UNUSED, "It lies among the outputs, but is named as a reference is."
    return FileUse.BASELINE, ""


def _system(folders: list[str], pieces: list[str], languages: tuple[str, str]) -> str:
    """Return what the name says besides the test set, or else the nearest folder that says more."""

    def says_more(part: str) -> bool:
        is_clue = part in languages or words.use_named(part) or words.phase_named([part.lower()])
        return not is_clue

    in_name = ".".join(filter(says_more, pieces))
    is_in_a_folder_of_outputs = FileUse.BASELINE in map(words.use_named, folders)
    own_folders = filter(says_more, reversed(folders) if is_in_a_folder_of_outputs else [])
    return in_name or next(own_folders, "Baseline")

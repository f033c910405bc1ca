"""The words in braces that a scorer's command may hold, and the files that they stand for."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from leaderboard.cli.scorer.engines import ClaimedEntry
from scoring.errors import InputError

_FILE_NAMES = {
    "source": "source.txt",
    "reference": "reference.txt",
    "output": "output.txt",
    "jsonl": "segments.jsonl",
    "scores": "scores.out",
}
_NAMES = (*_FILE_NAMES, "source_lang", "target_lang")
_PLACEHOLDER = re.compile(r"\{(" + "|".join(_NAMES) + r")\}")
# Other braces may belong to a script, so only such an argument is taken for a misspelling.
_LONE_WORD = re.compile(r"(?:-[\w-]+=)?\{([\w-]+)\}")
_OTHER_WORDS = {"src": "source", "ref": "reference", "hyp": "output", "hypothesis": "output"}
# These are all the characters at which some program ends a line.
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def used_in(arguments: Sequence[str]) -> set[str]:
    """Return the names of the command's placeholders, and refuse one that is misspelt."""
    for argument in arguments:
        if (lone := _LONE_WORD.fullmatch(argument)) and lone[1] not in _NAMES:
            word = lone[1].lower()
            for meant in get_close_matches(_OTHER_WORDS.get(word, word), _NAMES, 1, 0.75):
                raise InputError(f"There is no placeholder {{{lone[1]}}}. Write {{{meant}}}.")
    return {name for argument in arguments for name in _PLACEHOLDER.findall(argument)}


def path_of(name: str, folder: Path) -> Path:
    return folder / _FILE_NAMES[name]


def filled_in(arguments: Sequence[str], entry: ClaimedEntry, folder: Path) -> list[str]:
    """Write the files that the command reads into the folder, and return it with their paths."""
    for name in used_in(arguments) & {"source", "reference", "output", "jsonl"}:
        with path_of(name, folder).open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(f"{line}\n" for line in _lines(name, entry))
    values = {name: str(path_of(name, folder)) for name in _FILE_NAMES}
    values |= {"source_lang": entry.source_lang, "target_lang": entry.target_lang}
    return [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in arguments]


def _lines(name: str, entry: ClaimedEntry) -> Iterator[str]:
    blank = [""] * len(entry.output)
    texts = {
        "source": entry.sources or blank,
        "reference": entry.references[0] if entry.references else blank,
        "output": entry.output,
    }
    if name in texts:
        yield from (_LINE_BREAK.sub(" ", segment) for segment in texts[name])
        return
    languages = {"source_lang": entry.source_lang, "target_lang": entry.target_lang}
    for source, reference, output in zip(*texts.values(), strict=True):
        # These are MetricX's names. JSON's escapes keep each record on one line of ASCII.
        yield json.dumps(
            {"source": source, "hypothesis": output, "reference": reference, **languages}
        )

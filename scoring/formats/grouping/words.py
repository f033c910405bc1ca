"""The words by which campaigns name their files and folders."""

import re
from enum import StrEnum

import langcodes

from scoring.formats.common.languages import is_language
from scoring.formats.common.names import PACKING_SUFFIXES

DEV = "dev"
TEST = "test"


class FileUse(StrEnum):
    """What a file is to its test set. A source may hold the references too."""

    SOURCE = "source"
    REFERENCE = "reference"
    DOCUMENTS = "documents"
    BASELINE = "baseline"
    UNUSED = "unused"


# A file with one of these suffixes can hold both sides of a test set.
WHOLE_SET_SUFFIXES = ("xml", "tsv", "csv", "jsonl", "ndjson", "tmx", "json", "xlsx", "parquet")
FORMAT_SUFFIXES = (*WHOLE_SET_SUFFIXES, "txt", "text", "sgm", "sgml", *PACKING_SUFFIXES)

_USES = {
    FileUse.SOURCE: r"sources?|srcs?|inputs?",
    FileUse.REFERENCE: r"(ref|reference)(s|[a-e]|\d+)?|targets?|tgt|trg|gold",
    FileUse.DOCUMENTS: r"documents|docs|docids?",
    FileUse.BASELINE: r"systems|system[-_]outputs|baselines?|hyps?|outputs?|out|runs|submissions",
}
# Of several lists for one test set, the one whose word comes first here is its source.
_AUDIO_LISTS = ("audio", "wav", "wavs", "links", "urls", "ids")
_PHASES = {
    DEV: r"dev(set)?\d*|development|val|valid|validation",
    TEST: r"(dev)?test(set)?\d*",
}
# These name a data set, which a folder may put to another use: WMT's dev sets are old test sets.
_DATA_SET_PHASES = {DEV: r"[a-z]+dev\d+", TEST: r"[a-z]+test\d+"}

_OTHER_FILES = re.compile(
    r"(?i)(^|/)(readme|licen[cs]e|train)[^/]*$"
    r"|(^|/)(train|training|metadata|scores|huma?n?eval|\.[^/]+)/"
    r"|(^|/)(config|dataset_infos?|dataset_dict|state|meta(data)?|manifest)\.json$"
    r"|[._-]train[._-]|(^|/)\.[^/]*$"
    r"|\.(md|pdf|py|sh|ipynb|tex|bib|sty|log|toml|ya?ml|html|docx|png|jpe?g|wav|mp[34])$"
)
# Nearly any three letters are the code of some language. In a path, these mean something else.
_NOT_LANGUAGES = re.compile(
    r"all|and|big|bpe|doc|for|ids|llm|low|mix|new|nmt|old|raw|run|seg|set|spm|sys|the|tok|top|wmt"
)
_LANGUAGE = r"(?:[a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|[A-Z]{2}|\d{3})(?![^\W_]))*|[A-Z]{2})"
# The pair is only looked at and not passed over, so that "wmt-en" does not hide "en-de".
_PAIR = re.compile(rf"(?<![^\W_])(?=(({_LANGUAGE})(?:-to-|[-_2])({_LANGUAGE}))(?![^\W_]))")
# Until 2020, WMT wrote a pair as in newstest2019-ende-src.en.sgm.
_JOINED_PAIR = re.compile(r"-(([a-z]{2})([a-z]{2}))-(?:src|ref)\b")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def use_named(word: str) -> FileUse | None:
    """Return the use that a word or a folder's whole name stands for."""
    return next((use for use, names in _USES.items() if re.fullmatch(names, word.lower())), None)


def with_one_word_for_uses(path: str) -> str:
    """Return a path with "ref" for each word such as refB and references."""
    return re.sub(r"[^\W_]+", lambda word: "ref" if use_named(word[0]) else word[0], path)


def rank_as_audio_list(path: str) -> int | None:
    """Return how plainly a name such as audio.txt or test.ids lists audio, with 0 for the most."""
    in_name = words_of(path.rpartition("/")[2])
    return next((at for at, word in enumerate(_AUDIO_LISTS) if word in in_name), None)


def with_source_for_audio(path: str) -> str:
    """Return a path with "source" for each word such as audio and links in the file's name."""
    folder, slash, name = path.rpartition("/")
    audio_word = rf"(?i)(?<![^\W_])({'|'.join(_AUDIO_LISTS)})(?![^\W_])"
    return folder + slash + re.sub(audio_word, "source", name)


def phase_named(words: list[str]) -> str:
    """Return the phase that the last such word stands for, or nothing."""
    for phases in (_PHASES, _DATA_SET_PHASES):
        for word in reversed(words):
            for phase, names in phases.items():
                if re.fullmatch(names, word):
                    return phase
    return ""


def is_other_file(path: str) -> bool:
    """Return whether a path is that of training data, a script, a note or the like."""
    return bool(_OTHER_FILES.search(path))


def language_named(text: str) -> str:
    """Return the language whose code the text is, such as `gn` or `zho_Hans`, or nothing."""
    code = text.lower() if text.isupper() else text
    first = re.split("[-_]", code)[0]
    has_other_meaning = (
        first in FORMAT_SUFFIXES
        or _NOT_LANGUAGES.fullmatch(first)
        or use_named(first)
        or phase_named([first])
    )
    if has_other_meaning or not re.fullmatch(_LANGUAGE, text):
        return ""
    return code if langcodes.tag_is_valid(first) else ""


def pair_named(parts: list[str]) -> tuple[str, str, str] | None:
    """Return a language pair as it is written in one of the parts, and its two languages.

    Of several, it is the first with the most languages that are widely known.
    """
    found = [
        (written, language_named(source), language_named(target))
        for part in parts
        for written, source, target in (*_PAIR.findall(part), *_JOINED_PAIR.findall(part))
        if not _is_one_language(source, target)
    ]
    pairs = [pair for pair in found if all(pair)]
    return max(pairs, key=lambda pair: sum(map(is_language, pair[1:])), default=None)


def _is_one_language(first: str, second: str) -> bool:
    """Return whether two codes are a language and its region, as in pt-BR."""
    return second.isupper() and not first.isupper()

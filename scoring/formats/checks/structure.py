"""Structure that would be scored as text: a file's layout, a model's tokens, a prefix.

A *layout* shows that the lines are not plain text at all. A *leftover* is a mark that sound text
has only if its source does. A *habit* is common in sound text, and a fault only on most lines.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scoring.formats.checks.gravity import graded
from scoring.formats.checks.symptoms import Marks
from scoring.formats.common.messages import shown

_SAMPLE_LINES = 300
# A first look takes so many lines that a fault would show in this many of them, on average.
_MATCHES_DUE = 21
_FEWEST_MATCHES = 4  # The chance that it shows in fewer than this is under one in a million.
_LONGEST_START, _LONGEST_END = 8000, 2000  # Only so many characters of a line are looked at.
_FEWEST_WITH_LAYOUT, _FEWEST_WITH_HABIT = 2, 3
# With nothing to compare with, a habit is a fault only if this share of the lines has one form.
_NEARLY_ALL = 0.9
_SHORTEST_ECHO = 10  # A shorter source may be in its translation by chance.


@dataclass(frozen=True)
class _KnownLayout:
    """A layout is found if over `share` of the lines that are not blank match `pattern`."""

    pattern: str
    finding: str
    advice: str
    share: float = 0.5
    advice_for_test_set: str = ""


@dataclass(frozen=True)
class _Habit:
    """A line that matches `pattern` is excused if its source matches the looser `in_source`."""

    pattern: str
    in_source: str
    finding: str


class _DrawnLine(NamedTuple):
    """A line of a sample. Its `guide` is the line beside it, or "" if there is no guide."""

    at: int
    text: str
    guide: str


# The first that fits is taken, so the particular layouts come before the general ones.
_LAYOUTS = (
    _KnownLayout(
        r"^[STHDPA]-\d+\t|^[HD]-\d+ +-?\d+\.\d",
        "The lines look like fairseq's, with prefixes such as H-0 and D-0.",
        "Take the text out, in order: grep ^D- FILE | sort -V | cut -f3 (^H- if it has no D-).",
        share=0.1,
    ),
    _KnownLayout(
        r'^msg(?:id|id_plural|ctxt|str|str\[\d\]) "',
        "The lines look like a gettext PO file, which is read as plain text.",
        "Write the text of each msgid or msgstr on a line of its own, or convert the file to TMX.",
        share=0.1,
    ),
    _KnownLayout(
        r"^[\d:]{5,8}[,.]\d{3} --> \d",
        "The lines look like SRT or WebVTT subtitles, which are read as plain text.",
        "Write the text of each subtitle on a line of its own.",
        share=0.1,
    ),
    _KnownLayout(
        r"^[PC](?: +\d+(?:\.\d+)?){2,3} ",
        "The lines look like SLTev's, with P or C and times before the text.",
        "Keep only the text of the complete lines, which start with C.",
    ),
    _KnownLayout(
        r"^\s*+\d++\s*+\|\|\|",
        "The lines look like an n-best list, as in “0 ||| text ||| score”.",
        "Keep only the text of one candidate for each segment, as `deadheat mbr` does.",
    ),
    _KnownLayout(
        r"""(?s)^\[?\{\s*+(?:'[^']*+'|"[^"]*+")\s*+:.*\}\]?\Z""",
        "Most segments look like a Python dict or a JSON object.",
        "Its keys and brackets count as text. Save only the text, or save records as JSON Lines.",
    ),
    _KnownLayout(
        r"""(?s)^(?:array\()?[\[(]{1,2}\s*+b?['"].*(?:['"],?\s?[\])]{1,2}|dtype=\S{1,10}\))\Z""",
        "Most segments look like a Python or JSON list.",
        "Its brackets and quotation marks count as text. Save only the text, or save records as "
        "JSON Lines.",
    ),
    _KnownLayout(
        r"""(?s)^b(['"]).*\1\Z""",
        "Most segments look like Python's bytes, as in b'text'.",
        "Decode the text before you save it.",
    ),
    _KnownLayout(
        r"\t(?<=[^\t]\t)",
        "Most lines hold a tab, and all that is on such a line is read as one text.",
        "If the file is a table, give it the suffix .tsv.",
        advice_for_test_set=(
            "If the file is a table, give it the suffix .tsv, or use --read-as tsv. If each column "
            "is a reference, as with sacreBLEU's --num-refs, also add --reference-column 1 "
            "--reference-column 2, and so on."
        ),
    ),
    _KnownLayout(
        r"\|\|\|(?<!\|{4})(?!\|)",
        "Most lines hold the separator |||, and all that is on such a line is read as one text.",
        "Put each field in a file of its own.",
    ),
)

_LANGUAGE_CODE = r"(?:[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2})"
LEFTOVERS = {
    "subword marks or a tokenizer's escapes": Marks(
        pattern=r"\S@@(?: |$)|▁|￭| ##\w|(?:^| )Ġ\w+ Ġ|<unk>| @[-,.]@ |&apos;| &quot; ",
        hints=("@@", "@ ", "▁", "￭", "##", "Ġ", "<unk>", "&"),
    ),
    "HTML's escapes": Marks(pattern=r"&(?:[A-Za-z](?:uml|acute|grave|tilde)|szlig);", hints=("&",)),
    "a model's special tokens": Marks(
        pattern=(
            r"<[|｜][\w▁]{1,30}[|｜]>|</?s>|</?think>|\[(?:SEP|CLS|PAD|UNK|EOS|BOS|/?INST)\]"
            r"|<(?i:pad|eos|bos|sep|(?:start|end)_of_turn|extra_id_\d{1,3})>"
        ),
        hints=("<", "["),
    ),
    "markers of sentences": Marks(
        pattern=r"<[nq]>(?![^<]*+</[nq]>)|</?t>|\[X_SEP\]|NEWLINE_CHAR",
        hints=("<", "[X_SEP]", "NEWLINE_CHAR"),
    ),
    "a language tag": Marks(
        pattern=(
            r">>[a-z]{2,3}(?:_\w{2,8})?<<|<2[a-z]{2,3}(?:[_-]\w{2,8})?>"
            # These count only at either end of a line, or after another token.
            rf"|(?:^|(?<=>)|(?<=> ))(?:__[a-z]{{2,3}}__|__{_LANGUAGE_CODE}__|{_LANGUAGE_CODE}\b)"
            rf"|^\[{_LANGUAGE_CODE}\]|(?<![^\s>.])\[?{_LANGUAGE_CODE}\]?$"
        ),
        hints=(">>", "<2", "_"),
    ),
    "a terminal's escape codes for colour or control": Marks(
        pattern=r"\x1b(?:\[[\d;?]{0,20}[A-Za-z])?|\\(?:x1b|033|u001b)\[[\d;]{0,20}m|\[0m",
        hints=("\x1b", "["),
    ),
    "escape codes in the place of characters": Marks(
        pattern=r"\\u[0-9a-fA-F]{4}|\\x[c-e][0-9a-f]\\x|\\n",
        hints=("\\",),
    ),
}

_QUOTES = "\"'`“”„‘’‚«»‹›「」『』"
_HABITS = (
    _Habit(
        r"^[\[(#]?(?:[A-Za-z]{1,10}[-_]|(?i:id|seg|sent|doc)|-)?"
        r"\d[\d.:_-]{0,20}+(?:[\])]?:?\s|[,;|)、](?!\d))",
        r"^.{0,20}\d",
        "start with a number or an id",
    ),
    _Habit(
        r"^(?:[^\W\d][^:：.\n]{0,50}+(?::\s|：)"
        r"|(?:\*\*|#+ )[^:：\n]{1,30}[:：]|\[[^\]\n]{1,30}\] )",
        r"^(?:.{0,80}[:：]|[\[(【（])",
        "start with a label",
    ),
    _Habit(r"^[-*•] ", r"^[-*•–—\"“„«]", "start with a dash or a bullet"),
    _Habit(r"(?i)^(?:assistant|model)\b", r"(?i)^(?:assist|model)", "start with a chat's role"),
    _Habit(r"^[\w./-]{1,100}\|", r"\|", "start with a field and a bar"),
    _Habit(r" \([\w.-]{0,50}\d[\w.-]{0,50}\)\Z", r"[)）]\W?\Z", "end with an id in brackets"),
    _Habit(r"</?[A-Za-z][\w-]{0,30} ?/?>", r"<[^<>]{1,200}>", "hold a marker or a tag"),
    _Habit(
        rf"(?s)^[{_QUOTES}](?=.*[{_QUOTES}],?\Z)",
        rf"^[{_QUOTES}—–―-]|[{_QUOTES}]\W?\Z",
        "are wrapped in quotation marks",
    ),
    _Habit(r"(?s)^[\[({](?=.*[\])}]\Z)", r"^[\[({【（]", "are wrapped in brackets"),
    _Habit(r" \(?-?\d{1,3}\.\d{3,20}\)?\Z", r"\d.{0,20}\Z", "end with a score"),
)


def layout_warning(
    texts: Sequence[str], sources: Sequence[str] = (), *, is_output: bool = False
) -> str | None:
    """Return what the lines are and what to do, if they are not plain text. It quotes none.

    A layout that a line shares with its source is not counted, as it is the source's fault.
    """
    sample = _sample(texts, sources)
    for layout in _LAYOUTS:
        count = len(_marks_in(sample, layout.pattern, layout.pattern, layout.share))
        if count >= min(_FEWEST_WITH_LAYOUT, len(texts)) and count > layout.share * len(sample):
            advice = layout.advice if is_output else layout.advice_for_test_set or layout.advice
            return graded(f"{layout.finding} {advice}", is_grave=True)
    return None


def habit_warnings(texts: Sequence[str], guide: Sequence[str], guide_name: str) -> Iterator[str]:
    """Yield a warning for each prefix or wrapping that most lines have and the guide lacks.

    The guide is the source or a reference, and may be empty.
    """
    sample = _sample(texts, guide)
    for habit in _HABITS:
        found = _marks_in(sample, habit.pattern, habit.in_source)
        marks = [mark for mark in found if not _is_leftover(mark)]
        if guide:
            is_rule = len(marks) > len(sample) / 2
        else:
            forms = Counter(re.sub(r"\d+", "0", mark) for mark in marks)
            is_rule = max(forms.values(), default=0) >= _NEARLY_ALL * len(sample)
        if is_rule and len(marks) >= _FEWEST_WITH_HABIT:
            example = shown(Counter(marks).most_common(1)[0][0].strip(), 40)
            unlike = f", and the {guide_name}'s do not" if guide else ""
            yield (
                f"Most lines {habit.finding}, such as “{example}”{unlike}. "
                "That counts as text, so remove it unless it is meant."
            )


def echo_warnings(texts: Sequence[str], sources: Sequence[str]) -> Iterator[str]:
    """Yield a warning if most lines hold their whole source, and more."""
    if not sources:
        return
    sample = _sample(texts, sources)
    echoes = sum(
        _SHORTEST_ECHO <= len(source) < len(text) and source in text for _, text, source in sample
    )
    if echoes > len(sample) / 2:
        yield "Most lines hold their whole source beside other text. Remove the source."


def leftover_warnings(texts: Sequence[str], guide: Sequence[str], guide_name: str) -> Iterator[str]:
    """Yield a warning for each leftover that most lines have and the guide lacks."""
    sample = _sample(texts, guide)
    for what, leftover in LEFTOVERS.items():
        marks = _marks_in(sample, leftover.pattern, leftover.pattern)
        if len(marks) > len(sample) / 2:
            example = shown(marks[0].strip(), 20)
            yield f"Most lines have {what}, such as “{example}”, and the {guide_name}'s do not."


def _is_leftover(mark: str) -> bool:
    """Return whether a mark is one of those that have a warning of their own."""
    return any(re.fullmatch(leftover.pattern, mark.strip()) for leftover in LEFTOVERS.values())


def _sample(texts: Sequence[str], guide: Sequence[str]) -> list[_DrawnLine]:
    """Return some lines that are not blank.

    They are drawn at random, as even steps could always meet the same line of a file's records.
    Their order is random too.
    """
    return [
        _DrawnLine(at, _both_ends(texts[at]), _both_ends(guide[at]) if guide else "")
        for at in _drawn_lines(len(texts))
        if texts[at]
    ]


@lru_cache(maxsize=1)
def _drawn_lines(count: int) -> list[int]:
    return random.Random(0).sample(range(count), min(count, _SAMPLE_LINES))


def _both_ends(text: str) -> str:
    if len(text) <= _LONGEST_START + _LONGEST_END:
        return text
    return text[:_LONGEST_START] + text[-_LONGEST_END:]


def _marks_in(sample: list[_DrawnLine], pattern: str, excuse: str, share: float = 0.5) -> list[str]:
    """Return the match of `pattern` in each line whose guide does not match `excuse`.

    They are in the file's order. The search is given up, with no result, if the lines that were
    drawn first make it all but certain that no more than `share` of the sample match.
    """
    search = re.compile(pattern).search
    first_lines = sample[: int(_MATCHES_DUE / share)]
    if len(first_lines) < len(sample):
        first_matches = sum(bool(search(line.text)) for line in first_lines)
        if first_matches < _FEWEST_MATCHES:
            return []
    return [
        match[0]
        for _, text, guide in sorted(sample)
        if (match := search(text)) and not re.search(excuse, guide)
    ]

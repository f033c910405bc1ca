"""The checks of an output or of references, and the wording of their warnings.

The text is held against the source. References stand in only where the test set carries them,
so a test set without them gives nothing away. Nothing is held against the names of audio, except
that it must not be a copy of them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from scoring.errors import InputError
from scoring.formats.checks import structure, symptoms
from scoring.formats.checks.gravity import graded
from scoring.formats.checks.lengths import BesideGuide, follow, log_lengths
from scoring.formats.checks.order import is_out_of_order
from scoring.formats.checks.shifts import find_shifts
from scoring.formats.common.audio import are_audio_files
from scoring.formats.common.languages import scripts_of
from scoring.formats.common.messages import MOST_LISTED, counted, numbered, shown
from scoring.formats.common.model import TestSetText

# Sound outputs leave a few names, handles and addresses as they are.
_NOTABLE_SHARE = 0.05
# A sentence has three words in a row, or eight letters of a script that has no spaces.
_SENTENCE = r"(?:(?<!\S)[^\W\d]++\W++(?<= )){3}|[\u0e00-\u0eff\u3040-\u9fff]{8}"
_SAMPLE_LINES = 300
_BLANKS_NAMED = 30
_SCRIPT_NAMES = {"CJK": "Han"}
_ABOUT_SCRIPT = r"(?:The reference: |Reference \d+: )?Wrong script: "


def check_output(
    segments: Sequence[str], test_set: TestSetText, *, lang: str = "", noun: str = "line"
) -> list[str]:
    """Return the warnings about an output, which should be in the language `lang`.

    They count and name its segments by the `noun`.
    """
    if len(segments) != test_set.size:
        raise InputError(f"{counted(len(segments), 'segment')}, but {test_set.size} are due.")
    reference = test_set.references[0] if test_set.references else None
    check = _TextCheck(segments, test_set, reference, lang, noun)
    warnings = []
    if empty := check.blank_lines():
        warning = f"{check.lines_are(empty)} empty, and will earn nothing: {check.named(empty)}."
        warnings.append(graded(warning, is_grave=check.is_most(empty)))
    return [*check.structure(is_output=True), *warnings, *check.warnings()]


def check_references(test_set: TestSetText, *, lang: str = "") -> list[str]:
    """Return the warnings about a test set, whose references should be in the language `lang`."""
    warnings = [f"The source: {warning}" for warning in _source_structure(test_set)]
    has_several = len(test_set.references) > 1
    for number, reference in enumerate(test_set.references, 1):
        # Each later reference is also held against the first.
        first_reference = test_set.references[0] if number > 1 else None
        check = _TextCheck(reference, test_set, first_reference, lang)
        name = f"Reference {number}" if has_several else "The reference"
        warnings += [f"{name}: {warning}" for warning in check.structure(is_output=False)]
        if blank := check.blank_lines():
            warnings.append(f"{name} is blank in {check.named(blank, _BLANKS_NAMED)}.")
        warnings += [f"{name}: {warning}" for warning in check.warnings()]
    if has_several:
        joined = ["".join(row) for row in zip(*test_set.references, strict=True)]
        warnings += _blank_warnings("Every reference", joined, test_set)
    if test_set.source_lines:
        warnings += _blank_warnings("The source", test_set.source_lines, test_set)
    return warnings


def check_script(segments: Sequence[str], test_set: TestSetText, *, lang: str) -> list[str]:
    """Return those of `check_output`'s warnings that rest on the language."""
    reference = test_set.references[0] if test_set.references else None
    return list(_TextCheck(segments, test_set, reference, lang).wrong_script())


def is_about_script(warning: str) -> bool:
    """Return whether a warning about an output or a reference rests on the language."""
    return bool(re.match(_ABOUT_SCRIPT, warning))


def _source_structure(test_set: TestSetText) -> Iterator[str]:
    """Warn of a source's layout, and of other structure on most lines that its translation lacks.

    The source of a summary may well have speakers or markers that the summary does not.
    """
    sources = test_set.only_scored(test_set.sources or [])
    if layout := structure.layout_warning(sources):
        yield layout
    elif sources and test_set.references:
        reference = test_set.only_scored(test_set.references[0])
        if follow(*log_lengths(reference, sources)):
            yield from structure.habit_warnings(sources, reference, "reference")
            yield from structure.leftover_warnings(sources, reference, "reference")


def _blank_warnings(name: str, texts: list[str], test_set: TestSetText) -> list[str]:
    check = _TextCheck(texts, test_set)
    blank = check.blank_lines()
    return [f"{name} is blank in {check.named(blank, _BLANKS_NAMED)}."] if blank else []


class _TextCheck:
    """Holds some text against a test set's source, and against a reference if one is given.

    Only the scored segments are kept, and a line is given by its index among those.
    """

    def __init__(
        self,
        texts: Sequence[str],
        test_set: TestSetText,
        reference: list[str] | None = None,
        lang: str = "",
        noun: str = "line",
    ) -> None:
        self.texts = test_set.only_scored(texts)
        self.sources = test_set.only_scored(test_set.sources or [])
        self.audio = test_set.only_scored(test_set.audio or [])
        self.reference = test_set.only_scored(reference or [])
        self.numbers = test_set.only_scored(range(1, test_set.size + 1))
        self.ids = test_set.only_scored(test_set.ids or [])
        self.lang = lang
        self.noun = noun
        self.guide = self.sources or self.reference
        self.guide_name = "source" if self.sources else "reference"

    def structure(self, *, is_output: bool) -> Iterator[str]:
        """Warn of what is not text. A layout is named alone, as it would explain the rest."""
        if layout := structure.layout_warning(self.texts, self.sources, is_output=is_output):
            yield layout
            return
        for warning in structure.habit_warnings(self.texts, self.guide, self.guide_name):
            yield graded(warning, is_grave=bool(self.sources))
        for warning in structure.echo_warnings(self.texts, self.sources):
            yield graded(warning, is_grave=True)
        for what, marks in structure.LEFTOVERS.items():
            yield from self._marked(marks, what, may_be_grave=True)

    def warnings(self) -> Iterator[str]:
        yield from self._out_of_order()
        yield from self._shifted()
        yield from self._copied() if self.sources else self._names_audio()
        yield from self.wrong_script()
        yield from self._tokenized()
        yield from self._marked(symptoms.GARBLED, "signs of a garbled encoding")
        yield from self._other_unicode_form()

    def blank_lines(self) -> list[int]:
        return [at for at, text in enumerate(self.texts) if not text.strip()]

    def lines_are(self, found: Sequence[int]) -> str:
        """Return the start of a sentence, such as "2 of 998 lines are"."""
        return f"{self._share(found)} {'are' if len(found) > 1 else 'is'}"

    def lines_have(self, found: Sequence[int]) -> str:
        return f"{self._share(found)} {'have' if len(found) > 1 else 'has'}"

    def named(self, found: Sequence[int], most: int = MOST_LISTED) -> str:
        """Return a phrase such as "lines 2 and 5"."""
        return numbered(self.noun, [self._line_name(at) for at in found], most)

    def _share(self, found: Sequence[int]) -> str:
        return f"{len(found)} of {counted(len(self.texts), self.noun)}"

    def _line_name(self, at: int) -> str:
        """Return a line's number, with its id if that says more."""
        number = str(self.numbers[at])
        if self.ids and self.ids[at] != number:
            return f"{number} ({shown(self.ids[at])})"
        return number

    def is_most(self, found: Sequence[int]) -> bool:
        return len(found) > len(self.texts) / 2

    def _is_notable(self, found: Sequence[int]) -> bool:
        return len(found) > _NOTABLE_SHARE * len(self.texts)

    @cached_property
    def _beside(self) -> dict[str, BesideGuide]:
        """Return the text beside the source and beside the reference, for those that are given."""
        guides = {"source": self.sources, "reference": self.reference}
        return {name: BesideGuide(guide, self.texts) for name, guide in guides.items() if guide}

    def _out_of_order(self) -> Iterator[str]:
        for name, beside in self._beside.items():
            if is_out_of_order(beside, is_source=name == "source"):
                warning = (
                    f"The order of the {self.noun}s seems wrong as a whole: they fit other "
                    f"{self.noun}s of the {name} better than their own. Look for a step that sorts "
                    "or shuffles them, as batching by length does, or for a mix-up of test sets."
                )
                yield graded(warning, is_grave=name == "source")
                return

    def _shifted(self) -> Iterator[str]:
        if not self.guide:
            return
        for shift in find_shifts(self._beside[self.guide_name]):
            first, last = shift.first - 1, shift.last - 1
            distance = counted(abs(shift.offset), self.noun)
            where, cause = ("further on", "missing") if shift.offset > 0 else ("earlier", "extra")
            warning = (
                f"{self.noun.title()}s {self._line_name(first)} to {self._line_name(last)} look "
                f"shifted: their lengths fit the {self.guide_name} {distance} {where}. Look for "
                f"what is {cause} near {self.noun} {self.numbers[first]}."
            )
            is_long = self._is_notable(range(first, last + 1))
            yield graded(warning, is_grave=is_long and bool(self.sources))

    def _copied(self) -> Iterator[str]:
        copies = [at for at, text in enumerate(self.texts) if text and text == self.sources[at]]
        sentences = [at for at in copies if re.search(_SENTENCE, self.texts[at])]
        if self._is_notable(sentences) or self.is_most(copies):
            warning = f"{self.lines_are(copies)} copied from the source: {self.named(copies)}."
            yield graded(warning, is_grave=self.is_most(copies))

    def _names_audio(self) -> Iterator[str]:
        """Warn of lines that hold what participants downloaded, and not what was said."""
        if (self.audio and self.texts == self.audio) or (self.ids and self.texts == self.ids):
            what = "are the segments' ids or the names of their audio"
        elif are_audio_files(self.texts):
            what = "name audio files"
        else:
            return
        yield graded(f"The lines {what}, where text is due.", is_grave=True)

    def wrong_script(self) -> Iterator[str]:
        due, why_due = scripts_of(self.lang), f"{shown(self.lang)} is written in"
        is_by_language = bool(due)
        if not due and self.reference:
            due, why_due = _usual_scripts(self.reference), "the reference is in"
        if not due:
            return
        counts = _sampled_script_counts(self.texts)
        share = sum(counts[script] for script in due) / max(counts.total(), 1)
        expected = " or ".join(map(_script_name, due))
        if counts and share < 0.5:
            found = next(script for script, _ in counts.most_common() if script not in due)
            fault = f"most letters are {_script_name(found)}, but {why_due} {expected}"
            yield graded(f"Wrong script: {fault}.", is_grave=is_by_language)
        elif "HIRAGANA" in due and _is_han_without_kana(counts):
            fault = f"there is Han but no kana, as in Chinese, and {why_due} both"
            yield graded(f"Wrong script: {fault}.", is_grave=is_by_language)
        elif share < 1 - _NOTABLE_SHARE:
            odd = [at for at, text in enumerate(self.texts) if _is_sentence_outside(due, text)]
            if self._is_notable(odd):
                yield f"Wrong script: {self.lines_are(odd)} not in {expected}: {self.named(odd)}."

    def _tokenized(self) -> Iterator[str]:
        """Warn of tokenized text, unless the test set is tokenized too."""
        found = _tokenized_lines(self.texts, self._first_marks[symptoms.DETACHED])
        guide = self.reference or self.sources
        if found and not _tokenized_lines(guide, symptoms.DETACHED.find(guide)):
            yield (
                f"The text looks tokenized: {self.lines_have(found)} a space before "
                f"a full stop or comma: {self.named(found)}. Detokenize it."
            )

    @cached_property
    def _first_marks(self) -> dict[symptoms.Marks, dict[int, str]]:
        kinds = [*structure.LEFTOVERS.values(), symptoms.GARBLED, symptoms.DETACHED]
        return symptoms.find_marks(kinds, self.texts)

    def _marked(
        self, marks: symptoms.Marks, what: str, *, may_be_grave: bool = False
    ) -> Iterator[str]:
        """Warn of the lines with a mark that their source and their reference do not have.

        A reference cannot excuse a grave fault.
        """
        first_marks = self._first_marks[marks]

        def not_in(guide: list[str], lines: Iterable[int]) -> list[int]:
            return [at for at in lines if not guide or first_marks[at] not in guide[at]]

        found = not_in(self.sources, first_marks)
        is_grave = may_be_grave and self.is_most(found)
        if not is_grave:
            found = not_in(self.reference, found)
        if found:
            example = shown(first_marks[found[0]].strip(), 20)
            warning = f"{self.lines_have(found)} {what}, such as “{example}”: {self.named(found)}."
            yield graded(warning, is_grave=is_grave)

    def _other_unicode_form(self) -> Iterator[str]:
        guide, name = (self.reference, "reference") if self.reference else (self.sources, "source")
        outside_nfd = len(symptoms.outside_form(guide, "NFD"))
        not_nfc = symptoms.outside_form(self.texts, "NFC")
        if not not_nfc and len(self.texts) <= 2 * outside_nfd:
            return  # This passes whichever form the guide is in, and that is slow to find.
        not_nfd = symptoms.outside_form(self.texts, "NFD")
        outside_nfc = len(symptoms.outside_form(guide, "NFC"))
        # Text that both forms spell alike, such as English, counts as NFC.
        form: symptoms.UnicodeForm = "NFC" if outside_nfc <= outside_nfd else "NFD"
        found = not_nfc if form == "NFC" else not_nfd
        if form == "NFC" and not self.reference:
            # Sound Hindi has letters that NFC splits, and the source cannot tell if they are due.
            found = [at for at in found if symptoms.is_decomposed(self.texts[at])]
        if len(found) > 2 * min(outside_nfc, outside_nfd):
            whose = f", which the {name} is in" if guide else ""
            yield (
                f"{self.lines_are(found)} not in the Unicode form {form}{whose}: "
                f"{self.named(found)}. Letters that look the same may not match. Convert the text, "
                "or score with --normalize nfc."
            )


def _tokenized_lines(texts: Sequence[str], with_space: Iterable[int]) -> list[int]:
    """Return the lines with a space before punctuation, if that is the rule and not a slip.

    It is the rule unless at least twice as many lines have punctuation without a space.
    """
    detached = list(with_space)
    enough = 2 * len(detached)
    attached = (text for text in texts if re.search(symptoms.ATTACHED, text))
    is_a_slip = len(list(islice(attached, enough))) == enough
    return [] if is_a_slip else detached


def _sampled_script_counts(texts: list[str]) -> Counter[str]:
    step = len(texts) // _SAMPLE_LINES + 1
    return symptoms.script_counts(texts[::step])


def _usual_scripts(texts: list[str]) -> list[str]:
    counts = _sampled_script_counts(texts)
    least = _NOTABLE_SHARE * counts.total()
    return [script for script, count in counts.most_common() if count > least]


def _is_han_without_kana(counts: Counter[str]) -> bool:
    return counts["CJK"] > 150 and counts["HIRAGANA"] < counts["CJK"] / 50


def _is_sentence_outside(scripts: list[str], text: str) -> bool:
    """Return whether a line is a sentence with no letter in any of these scripts."""
    if not re.search(_SENTENCE, text):
        return False
    return symptoms.script_counts([text]).keys().isdisjoint(scripts)


def _script_name(script: str) -> str:
    return _SCRIPT_NAMES.get(script, script.title())

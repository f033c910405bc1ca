"""Warnings about text that can be scored, but is probably not what was meant.

The text is held against the source. References stand in only where the test set carries them,
so a test set without them gives nothing away.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from scoring.errors import InputError
from scoring.formats.checks import symptoms
from scoring.formats.checks.shifts import find_shifts
from scoring.formats.common.languages import scripts_of
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import TestSetText

# Sound outputs leave a few names, handles and addresses as they are.
_NOTABLE_SHARE = 0.05
_SENTENCE = r"(?:(?<!\S)[^\W\d]++\W++(?<= )){3}|[\u0e00-\u0eff\u3040-\u9fff]{8}"
_SAMPLE_LINES = 300
_BLANKS_NAMED = 30
_SCRIPT_NAMES = {"CJK": "Han"}


def check_output(segments: Sequence[str], test_set: TestSetText, *, lang: str = "") -> list[str]:
    """`lang` is the language that the output should be in."""
    if len(segments) != test_set.size:
        raise InputError(f"{counted(len(segments), 'segment')}, but {test_set.size} are due.")
    check = _TextCheck.of(segments, test_set, test_set.references[:1], lang)
    empty = check.blank()
    warnings = [f"{check.count(empty)} empty, and will earn nothing: {check.named(empty)}."]
    return [*warnings[: len(empty)], *check.warnings()]


def check_references(test_set: TestSetText, *, lang: str = "") -> list[str]:
    warnings = []
    has_several = len(test_set.references) > 1
    for number, reference in enumerate(test_set.references, 1):
        check = _TextCheck.of(reference, test_set, test_set.references[: min(number - 1, 1)], lang)
        name = f"Reference {number}" if has_several else "The reference"
        if blank := check.blank():
            warnings.append(f"{name} is blank in {check.named(blank, _BLANKS_NAMED)}.")
        warnings += [f"{name}: {warning}" for warning in check.warnings()]
    if has_several:
        rows = zip(*map(test_set.only_scored, test_set.references), strict=True)
        if bare := [at for at, row in enumerate(rows) if not "".join(row).strip()]:
            warnings.append(f"Every reference is blank in {check.named(bare, _BLANKS_NAMED)}.")
    if test_set.sources:
        check = _TextCheck.of(test_set.sources, test_set, [], "")
        if blank := check.blank():
            warnings.append(f"The source is blank in {check.named(blank, _BLANKS_NAMED)}.")
    return warnings


@dataclass(frozen=True)
class _TextCheck:
    """Of the scored segments only."""

    texts: list[str]
    sources: list[str] | None
    reference: list[str] | None
    numbers: list[int]
    ids: list[str] | None
    lang: str

    @classmethod
    def of(
        cls, texts: Sequence[str], test_set: TestSetText, references: list[list[str]], lang: str
    ) -> "_TextCheck":
        scored = test_set.only_scored
        return cls(
            scored(texts),
            test_set.sources and scored(test_set.sources),
            scored(references[0]) if references else None,
            scored(range(1, test_set.size + 1)),
            test_set.ids and scored(test_set.ids),
            lang,
        )

    def warnings(self) -> Iterator[str]:
        yield from self._shifted()
        yield from self._copied()
        yield from self._wrong_script()
        yield from self._tokenized()
        yield from self._marked(symptoms.SUBWORD, "subword marks or a tokenizer's escapes")
        yield from self._marked(symptoms.GARBLED, "signs of a garbled encoding")
        yield from self._other_form()

    def blank(self) -> list[int]:
        return [at for at, text in enumerate(self.texts) if not text.strip()]

    def count(self, found: Sequence[int], verbs: tuple[str, str] = ("is", "are")) -> str:
        return f"{len(found)} of {counted(len(self.texts), 'line')} {verbs[len(found) > 1]}"

    def named(self, found: Sequence[int], most: int = 5) -> str:
        return f"line{'s' * (len(found) > 1)} {listed(list(map(self._line, found)), most)}"

    def _line(self, at: int) -> str:
        number = str(self.numbers[at])
        return (
            f"{number} ({shown(self.ids[at])})" if self.ids and self.ids[at] != number else number
        )

    def _shifted(self) -> Iterator[str]:
        guide, name = (self.sources, "source") if self.sources else (self.reference, "reference")
        for shift in find_shifts(guide, self.texts) if guide else ():
            lines = counted(abs(shift.offset), "line")
            where, cause = ("further on", "missing") if shift.offset > 0 else ("earlier", "extra")
            yield (
                f"Lines {self._line(shift.first - 1)} to {self._line(shift.last - 1)} look "
                f"shifted: their lengths fit the {name} {lines} {where}. Look for what is "
                f"{cause} near line {self.numbers[shift.first - 1]}."
            )

    def _copied(self) -> Iterator[str]:
        if not self.sources:
            return
        same = [at for at, text in enumerate(self.texts) if text and text == self.sources[at]]
        sentences = [at for at in same if re.search(_SENTENCE, self.texts[at])]
        size = len(self.texts)
        if len(sentences) > _NOTABLE_SHARE * size or 2 * len(same) > size:
            yield f"{self.count(same)} copied from the source: {self.named(same)}."

    def _wrong_script(self) -> Iterator[str]:
        step = len(self.texts) // _SAMPLE_LINES + 1
        due, whose = scripts_of(self.lang), f"{shown(self.lang)} is written in"
        if not due and self.reference:
            usual = symptoms.script_counts(self.reference[::step])
            due = [name for name, count in usual.most_common() if count > 0.05 * usual.total()]
            whose = "the reference is in"
        if not due:
            return
        counts = symptoms.script_counts(self.texts[::step])
        share = sum(counts[name] for name in due) / max(counts.total(), 1)
        expected = " or ".join(map(_script_name, due))
        if counts and share < 0.5:
            found = next(name for name, _ in counts.most_common() if name not in due)
            yield f"Wrong script: most letters are {_script_name(found)}, but {whose} {expected}."
        elif "HIRAGANA" in due and counts["CJK"] > 150 and counts["HIRAGANA"] < counts["CJK"] / 50:
            yield f"Wrong script: there is Han but no kana, as in Chinese, and {whose} both."
        elif share < 1 - _NOTABLE_SHARE:
            sentences = (at for at, text in enumerate(self.texts) if re.search(_SENTENCE, text))
            odd = [
                at for at in sentences if not symptoms.script_counts([self.texts[at]]).keys() & due
            ]
            if len(odd) > _NOTABLE_SHARE * len(self.texts):
                yield f"Wrong script: {self.count(odd)} not in {expected}: {self.named(odd)}."

    def _tokenized(self) -> Iterator[str]:
        """Unless the test set is tokenized too."""
        found, guide = _detached(self.texts), self.reference or self.sources
        if found and not (guide and _detached(guide)):
            yield (
                f"The text looks tokenized: {self.count(found, ('has', 'have'))} a space before "
                f"a full stop or comma: {self.named(found)}. Detokenize it."
            )

    def _marked(self, marks: symptoms.Marks, what: str) -> Iterator[str]:
        guides = [guide for guide in (self.sources, self.reference) if guide]
        found = {
            at: mark.strip()
            for at, mark in marks.find(self.texts).items()
            if not any(mark in guide[at] for guide in guides)
        }
        if found:
            yield (
                f"{self.count(list(found), ('has', 'have'))} {what}, such as "
                f"“{shown(next(iter(found.values())), 20)}”: {self.named(list(found))}."
            )

    def _other_form(self) -> Iterator[str]:
        """Text that both forms spell alike, such as English, counts as NFC."""
        guide, name = (self.reference, "reference") if self.reference else (self.sources, "source")
        outside = {form: len(symptoms.outside_form(guide or (), form)) for form in ("NFC", "NFD")}
        form = min(outside, key=outside.__getitem__)
        found = symptoms.outside_form(self.texts, form)
        if form == "NFC" and not self.reference:
            # Sound Hindi has letters that NFC splits, and the source cannot tell if they are due.
            found = [at for at in found if symptoms.is_decomposed(self.texts[at])]
        if len(found) > 2 * outside[form]:
            whose = f", which the {name} is in" if guide else ""
            yield (
                f"{self.count(found)} not in the Unicode form {form}{whose}: {self.named(found)}. "
                "Letters that look the same may not match. Convert the text, or score with "
                "--normalize nfc."
            )


def _detached(texts: Sequence[str]) -> list[int]:
    """The lines with a space before punctuation, if that is the rule and not a slip."""
    found = list(symptoms.DETACHED.find(texts))
    attached = (text for text in texts if re.search(symptoms.ATTACHED, text))
    return found if len(list(islice(attached, 2 * len(found)))) < 2 * len(found) else []


def _script_name(script: str) -> str:
    return _SCRIPT_NAMES.get(script, script.title())

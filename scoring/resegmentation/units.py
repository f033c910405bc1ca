"""Errors are counted in words, or in characters for a script without spaces."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.languages import parse_language, target_language
from scoring.metrics.base import References, Unit
from scoring.metrics.languages import default_tokenizer

# A document may have this many units. The time to cut it grows with the square of its length.
LONGEST_DOCUMENT = 100_000

_PATTERNS = {"word": re.compile(r"\S+"), "char": re.compile(r"\S")}
# These scripts have no spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
_SAMPLED_SEGMENTS = 1000
_SAMPLED_CHARACTERS = 200


def choose_unit(lang: str, references: References) -> Unit:
    """Return the unit for the language, or for the references' script if that is not known."""
    language = parse_language(target_language(lang)) if lang else None
    if language and (language.script or language.usual_script):
        return "word" if default_tokenizer(lang) == "13a" else "char"
    sample = "".join(
        text[:_SAMPLED_CHARACTERS]
        for side in references
        for text in side[:: len(side) // _SAMPLED_SEGMENTS + 1]
    )
    return "char" if 3 * len(_UNSPACED.findall(sample)) > len(sample) else "word"


def units_of(text: str, unit: Unit) -> list[str]:
    """Return the words or the characters of a text, in small letters and without white space."""
    if unit == "word":
        return text.lower().split()
    return [character.lower() for character in "".join(text.split())]


def starts_of(text: str, unit: Unit) -> list[int]:
    """Return the offset in the text of each of its units."""
    return [match.start() for match in _PATTERNS[unit].finditer(text)]


def check_lengths(documents: Iterable[str], texts: Sequence[str], unit: Unit, whose: str) -> None:
    """Refuse a text that is too long to cut. `whose` starts the message, as in "The reference"."""
    for document, text in zip(documents, texts, strict=True):
        if len(text) <= LONGEST_DOCUMENT:
            continue
        if any(islice(_PATTERNS[unit].finditer(text), LONGEST_DOCUMENT, None)):
            units = "words" if unit == "word" else "characters"
            place = f" in the document “{shown(document)}”" if document else ""
            advice = (
                "" if document else " Give the test set's documents, so that each is cut apart."
            )
            raise InputError(
                f"{whose} has more than {LONGEST_DOCUMENT:,} {units}{place}, which is the most "
                f"that can be resegmented as one document.{advice}"
            )

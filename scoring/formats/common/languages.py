"""Which names in a file are those of languages, and the scripts that these are written in."""

import re

from scoring.languages import parse_language, target_language

__all__ = ["is_language", "same_language", "scripts_of", "target_language"]

# Nearly any three letters are the code of some language. So a name alone counts only for the
# languages that have a code of two letters, and for these.
_ALSO_WIDELY_KNOWN = ("arz", "bho", "ceb", "ckb", "fil", "liv", "mai", "sah", "yue")
# At the head of a column, these codes of widely known languages nearly always mean something else.
_OTHER_WORDS = re.compile(
    r"an|ab|av|co|cv|in|io|kw|la|li|ln|na|nr|or|os|pi|rn|se|ss|st|to|ts"
    r"|arg|arm|ave|bis|cor|cos|div|fat|geo|her|ice|iii|lat|lim|lin|mac|may|mon|nav|ori|per|run|src|sun"
    r"|ton|vol"
)
# These are languages alone, but ordinary words in a name such as my_ref or is_ok.
_FIRST_WORDS = ("as", "be", "cat", "fin", "hi", "id", "ind", "is", "it", "mt", "my", "no", "so")
_NAME = re.compile(r"([^\W\d_]+)((?:[-_][a-z0-9]{2,4}){0,2})( \(.*\))?")

# This gives the first word of the Unicode names of each script's letters.
_LETTERS = {
    "Arab": "ARABIC",
    "Armn": "ARMENIAN",
    "Beng": "BENGALI",
    "Cyrl": "CYRILLIC",
    "Deva": "DEVANAGARI",
    "Ethi": "ETHIOPIC",
    "Geor": "GEORGIAN",
    "Grek": "GREEK",
    "Gujr": "GUJARATI",
    "Guru": "GURMUKHI",
    "Hang": "HANGUL",
    "Hans": "CJK",
    "Hant": "CJK",
    "Hebr": "HEBREW",
    "Jpan": "HIRAGANA KATAKANA CJK",
    "Khmr": "KHMER",
    "Knda": "KANNADA",
    "Kore": "HANGUL",
    "Laoo": "LAO",
    "Latn": "LATIN",
    "Mlym": "MALAYALAM",
    "Mymr": "MYANMAR",
    "Orya": "ORIYA",
    "Sinh": "SINHALA",
    "Taml": "TAMIL",
    "Telu": "TELUGU",
    "Thai": "THAI",
    "Tibt": "TIBETAN",
}
# The library gives one script for a language, which would be too strict for these.
_IN_CYRILLIC_OR_LATIN = ("az", "bs", "kk", "sr", "uz")
_IN_VARIOUS_SCRIPTS = ("cr", "ff", "iu", "ks", "ku", "mn", "oj", "sa", "sd")


def scripts_of(lang: str) -> list[str]:
    """Return the scripts of a language such as `uk`, `srp_Latn` or `en-zh`, if they are certain."""
    language = parse_language(target_language(lang))
    if language.script:
        return _LETTERS.get(language.script, "").split()
    if language.code in _IN_CYRILLIC_OR_LATIN and language.usual_script != "Arab":
        return ["CYRILLIC", "LATIN"]
    if language.code in _IN_VARIOUS_SCRIPTS or not _is_widely_known(language.code):
        return []
    return _LETTERS.get(language.usual_script, "").split()


def is_language(name: str) -> bool:
    """Return whether a name, such as `de`, `pt-BR` or `German (Swiss)`, is surely a language's."""
    match = _NAME.fullmatch(name.lower())
    if not match:
        return False
    first, language = match[1], parse_language(match[1] + match[2])
    if language.code and language.script and not language.has_remarks:
        return True
    if _OTHER_WORDS.fullmatch(first) or (first in _FIRST_WORDS and language.has_remarks):
        return False
    return _is_widely_known(language.code)


def same_language(one: str, other: str) -> bool:
    """Return whether two codes or names mean one language, whatever their scripts and regions."""
    code = parse_language(one).code
    return bool(code) and code == parse_language(other).code


def _is_widely_known(code: str) -> bool:
    return len(code) == 2 or code in _ALSO_WIDELY_KNOWN

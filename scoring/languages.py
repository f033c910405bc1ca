"""What a language's code or name means, however people write it.

The langcodes library knows the codes, the names and the scripts. It is imported only once a
language is given, so that a command without one starts sooner.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

# People write these for a language, but the registry has no such code or name, or means another.
_USUAL_MISTAKES = {
    **dict.fromkeys(("cn", "chs", "cht", "zhs", "zht", "zhcn", "zhtw", "汉语", "漢語"), "zh"),
    "jp": "ja",
}
# The library does not know how these languages are written.
_MISSING_SCRIPTS = {"ksw": "Mymr", "liv": "Latn"}
# After a language these say what a text is, though each is also a language's code or name.
_REMARKS = re.compile(r"bpe|dev|doc|in|lat|latin|mix|new|old|raw|seg|sim|spm|src|tgt|tok|tra|trg")
# These regions of a language, apart from its likeliest, have the code of another language.
_REGIONS_LIKE_LANGUAGES = {
    "ar": "ae bh dz kw lb om ps sa sd ss tn",
    "de": "be ch li lu",
    "el": "cy",
    "en": "ca ie ng sg za",
    "es": "ar bo co cr cu pa sv ve",
    "fa": "af",
    "fr": "be ca ch lu sn tn",
    "hr": "ba",
    "it": "ch sm",
    "ms": "bn sg",
    "nl": "be",
    "pt": "cv mo pt",
    "sr": "ba",
    "sv": "fi",
    "ta": "sg",
    "zh": "mo sg tw",
}
_BETWEEN_LANGUAGES = re.compile(r"(?i)[-_ ]to[-_ ]|->|[-_2>→–/:]")
_LONGEST_CODE = 3
_MOST_WORDS_IN_A_PAIR = 7  # as in zh-Hant-TW-to-sr-Latn-RS


@dataclass(frozen=True)
class NamedLanguage:
    """A language as someone named it. A field is empty if it is not stated or not known."""

    code: str = ""  # It is the same for all codes and names of the language: zh for zho and cmn.
    script: str = ""  # This is the script that was stated, such as Latn.
    region: str = ""
    usual_script: str = ""  # This is the script that the language has unless another is stated.
    has_remarks: bool = False  # Whether more was said than a language, a script and a region.


@lru_cache(1024)
def parse_language(name: str) -> NamedLanguage:
    """Return what is meant by `de`, `zh_CN.UTF-8`, `zho_Hans`, `Chinese (Simplified)` and such."""
    words = _words(name)
    if not words:
        return NamedLanguage()
    code, qualifiers = _code_of(words[0]), words[1:]
    if not code and qualifiers:
        code = _code_of(" ".join(words))  # as for "Simplified Chinese"
    scripts = [word.title() for word in qualifiers if _is_script(word)]
    regions = [word.upper() for word in qualifiers if _is_region(word)]
    script, region = next(iter(scripts), ""), next(iter(regions), "")
    has_remarks = len(qualifiers) > bool(script) + bool(region)
    return NamedLanguage(code, script, region, _likely(code, region)[0], has_remarks)


def target_language(lang: str) -> str:
    """Return the second half of a pair such as `en-zh`, and a single language as it is."""
    pair = split_pair(lang)
    return pair[1] if pair else lang


@lru_cache(1024)
def split_pair(lang: str) -> tuple[str, str] | None:
    """Return the halves of a pair such as `en-zh_CN`, or None for a language such as `pt-br`."""
    if len(_words(lang)) > _MOST_WORDS_IN_A_PAIR:
        return None
    for joint in _BETWEEN_LANGUAGES.finditer(lang):
        first, second = lang[: joint.start()].strip(), lang[joint.end() :].strip()
        may_be_one = joint[0] in ("-", "_") and _qualifies(first, second)
        if not may_be_one and _is_one_language(first) and _is_one_language(second):
            return first, second
    return None


def other_reading(lang: str) -> str:
    """Return the language that a text such as `es-ar` or `en-my` might mean, but is not taken for.

    That is `ar` for the first and `en-MY` for the second. It is "" if there is no real doubt.
    """
    match = re.fullmatch(r"([a-z]{2,3})[-_]([a-z]{2})", lang)
    if not match or not parse_language(lang).code or not _is_region(match[2]):
        return ""
    import langcodes
    from langcodes.language_lists import CLDR_LANGUAGES

    if not split_pair(lang):
        return match[2] if match[2] in CLDR_LANGUAGES else ""
    in_region = f"{match[1]}-{match[2].upper()}"
    is_spoken_there = (
        langcodes.tag_is_valid(in_region) and langcodes.get(in_region).speaking_population()
    )
    return in_region if is_spoken_there else ""


def _is_one_language(name: str) -> bool:
    language = parse_language(name)
    return bool(language.code) and not language.has_remarks and not split_pair(name)


def _qualifies(first: str, second: str) -> bool:
    """Return whether `second` is best taken for the script or the region of `first`, or a remark.

    Many regions have the code of a language. Such a code is a region if it alone is in capitals,
    as in `en-DE`, or if the language is at home there, as in `de-ch`.
    """
    language, word = parse_language(first), second.lower()
    is_name_after_code = word.isalpha() and len(first) <= _LONGEST_CODE < len(word)
    if is_name_after_code or _REMARKS.fullmatch(word):
        return True
    if language.region or not _is_region(word):
        return False
    if second.isupper() and not first.isupper():
        return True
    homes = _REGIONS_LIKE_LANGUAGES.get(_chinese_as_one(language.code), "").split()
    return word in homes or word.upper() == _likely(language.code)[1]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def _code_of(word: str) -> str:
    """Return the usual code of the language that has this code or name, or "" if none has."""
    import langcodes

    word = _USUAL_MISTAKES.get(word, word)
    code = word if re.fullmatch("[a-z]{2,3}", word) else _code_of_name(word)
    if not code or not langcodes.tag_is_valid(code):
        return ""
    usual = langcodes.get(code).prefer_macrolanguage().language or ""
    return "no" if usual == "nb" else usual  # Text that is marked as Norwegian is Bokmål.


def _code_of_name(name: str) -> str:
    import langcodes

    def find(text: str) -> str:
        # Among the names in all languages, too many are ordinary English words.
        try:
            return langcodes.find(text, "en" if name.isascii() else None).language or ""
        except LookupError:
            return ""

    # The library also finds a name that merely starts the text, such as German in "Germany".
    code = find(name)
    return code if code and find(name[:-1]) != code else ""


def _is_script(word: str) -> bool:
    from langcodes import tag_is_valid

    return bool(re.fullmatch("[a-z]{4}", word)) and tag_is_valid(f"und-{word}")


def _is_region(word: str) -> bool:
    from langcodes import tag_is_valid

    return bool(re.fullmatch("[a-z]{2}|[0-9]{3}", word)) and tag_is_valid(f"und-{word}")


def _likely(code: str, region: str = "") -> tuple[str, str]:
    """Return a language's likeliest script and region, or empty strings if they are not known."""
    # `Language.maximize` would answer "Latin, in the US" for every language that it does not know.
    from langcodes.data_dicts import LIKELY_SUBTAGS

    keys = (f"{code}-{region}", code, _chinese_as_one(code))
    tag = next(filter(None, map(LIKELY_SUBTAGS.get, keys)), None)
    if not tag:
        return _MISSING_SCRIPTS.get(code, ""), ""
    _language, script, likely_region = tag.split("-")
    return script, likely_region


def _chinese_as_one(code: str) -> str:
    """Return zh for each of the Chinese languages, and any other code as it is."""
    from langcodes.data_dicts import MACROLANGUAGES

    return "zh" if MACROLANGUAGES.get(code) == "zh" else code

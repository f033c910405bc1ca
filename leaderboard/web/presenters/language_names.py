"""A test set's languages by their English names."""

import re
from functools import lru_cache

from leaderboard.models import TestSet

# People write these for "source" and "target", though each is also the code of a language.
_PLACEHOLDERS = ("src", "tgt")
# The registry of codes adds these to names such as Swahili (swh) and Nahuatl (nah).
_REGISTRY_REMARKS = re.compile(r" \((individual language|macrolanguage)\)|(?<!Multiple) languages")


def languages(test_set: TestSet) -> str:
    """Return a phrase such as "English to German", or nothing if the title already says it.

    A test set that stays within one language, as summaries do, gets the name of that language.
    """
    phrase = name_of(test_set.target_lang)
    if test_set.source_lang and name_of(test_set.source_lang) != phrase:
        phrase = f"{name_of(test_set.source_lang)} to {phrase}"
    return "" if _bare_words(phrase) in _bare_words(test_set.title) else phrase


@lru_cache(1024)
def name_of(code: str) -> str:
    """Return the name for a code such as `gn`, `deu` or `sr_Cyrl_RS`, or else the code itself."""
    # The import is late, so that commands and workers do not pay for it at their start.
    import langcodes

    if code.lower() in _PLACEHOLDERS or not langcodes.tag_is_valid(code):
        return code
    name = langcodes.get(code).display_name()
    # A code for private use, such as qaa, is valid but has no name.
    return code if "Unknown" in name else _REGISTRY_REMARKS.sub("", name)


def _bare_words(text: str) -> str:
    """Return the words between spaces, so that "English–German" equals "English to German"."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return f" {' '.join(word for word in words if word not in ('to', 'into'))} "

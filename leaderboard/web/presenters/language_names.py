"""A test set's languages by their English names."""

import re

from leaderboard.config.language_codes import pair_in_words
from leaderboard.models import TestSet


def languages(test_set: TestSet) -> str:
    """Return a phrase such as "English to German", or nothing if the title already says it.

    A test set that stays within one language, as summaries do, gets the name of that language.
    """
    phrase = pair_in_words(test_set.source_lang, test_set.target_lang)
    return "" if _bare_words(phrase) in _bare_words(test_set.title) else phrase


def _bare_words(text: str) -> str:
    """Return the words between spaces, so that "English–German" equals "English to German"."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return f" {' '.join(word for word in words if word not in ('to', 'into'))} "

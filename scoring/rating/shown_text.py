"""An output as a rater sees it. A difference that cannot be seen could only betray its system."""

import unicodedata

import regex

# These are control characters, soft hyphens, and spaces of no width. Joiners and the marks of
# direction stay, as they change how letters look.
_UNSEEN = regex.compile(r"[[\p{Cc}--\s]\xad\u200b\u2060\ufeff]", regex.VERSION1)
# The narrow space stays as it shapes Mongolian, and the ideographic one as it is visibly wider.
_SPACES = regex.compile(r"[\s--[\u202f\u3000]]+", regex.VERSION1)


def as_shown(output: str) -> str:
    """Return it in NFC, with nothing invisible, and a space or line break for each run of them."""
    visible = _UNSEEN.sub("", output).strip()
    spaced = _SPACES.sub(lambda run: "\n" if "\n" in run[0] else " ", visible)
    return unicodedata.normalize("NFC", spaced)

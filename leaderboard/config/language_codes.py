"""The English names of language codes."""

import re
from functools import lru_cache

# People write these for "source" and "target", though each is also the code of a language.
_PLACEHOLDERS = ("src", "tgt")
# The registry of codes adds these to names such as Swahili (swh) and Nahuatl (nah).
_REGISTRY_REMARKS = re.compile(r" \((individual language|macrolanguage)\)|(?<!Multiple) languages")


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


def pair_in_words(source: str, target: str) -> str:
    """Return a phrase such as "English to German", or one name if there is only one language."""
    if source and name_of(source) != name_of(target):
        return f"{name_of(source)} to {name_of(target)}"
    return name_of(target)

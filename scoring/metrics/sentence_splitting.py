"""Text is split into sentences for ROUGE-Lsum, by the rules of the sentencex library."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

from scoring.languages import parse_language, target_language

# These become spaces in what sentencex is shown. It would not split within a quotation, and takes
# quadratic time on open ones. It fails on lone surrogates and on some white space outside ASCII.
# An apostrophe within a word stays.
_HIDDEN = r"[\p{Quotation_Mark}`](?<!\w['’](?=\w))|[^\S ]|\p{Surrogate}"
# It is shown this many characters at a time, which keeps the time linear whatever its rules do.
_WINDOW = 4000


def sentence_language(lang: str) -> str:
    """Return the code of the language whose rules apply. It is English unless one is known."""
    return parse_language(target_language(lang)).code or "en"


@cache
def splitter_name() -> str:
    """Return the library with its release, as its rules change from one to the next."""
    from importlib.metadata import version

    return f"sentencex-{version('sentencex')}"


def with_sentences_as_lines(text: str, language: str) -> str:
    """Return the text with a line break added between any two sentences of a line."""
    return "\n".join(one for line in text.split("\n") for one in sentences(line, language))


def sentences(line: str, language: str) -> list[str]:
    """Cut a line into its sentences, which together hold all of its characters."""
    bounds = [0, *_later_starts(line, language), len(line)]
    return [line[start:end] for start, end in pairwise(bounds)]


def _later_starts(line: str, language: str) -> Iterator[int]:
    """Yield where each sentence but the first starts."""
    import regex
    from sentencex import segment

    shown = regex.sub(_HIDDEN, " ", line)
    position = 0
    while position < len(shown):
        # The window's last sentence may go on beyond it, so the next window starts there.
        found = filter(None, segment(language, shown[position : position + _WINDOW]))
        starts = list(accumulate(map(len, found), initial=position))[1:-1]
        yield from starts
        if position + _WINDOW >= len(shown):
            return
        position = starts[-1] if starts else position + _WINDOW

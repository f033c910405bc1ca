"""Numbers and lists as they stand in a sentence."""

from collections.abc import Iterable, Sequence


def decimals(scores: Iterable[float]) -> int:
    """Return how many decimals to print: two on a scale of 100, and four on one from 0 to 1."""
    largest = max(map(abs, scores), default=0)
    return 4 if 0 < largest <= 1 else 2


def p_value(p: float, places: int = 3) -> str:
    """Return a p-value with so many decimals, or with more, as it must never be rounded to zero."""
    if p >= 10**-places:
        return f"{p:.{places}f}"
    written = f"{p:.5f}"
    return written if float(written) else "< 0.00001"


def plural(noun: str, count: int) -> str:
    """Return the noun in the form that goes with the count."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Return a phrase such as "1 segment" or "3,000 segments"."""
    return f"{count:,} {plural(noun, count)}"


def listed(items: Sequence[str], word: str = "and", *, most: int = 6) -> str:
    """Return a phrase such as "a, b and c" in at most `most` parts, the last of them "7 more"."""
    if len(items) > most:
        named = items[: most - 1]
        items = [*named, f"{len(items) - len(named):,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {word} {items[-1]}"

"""Numbers and lists as they stand in a sentence."""

from collections.abc import Sequence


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

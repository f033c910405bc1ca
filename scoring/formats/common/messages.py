"""Wording that refusals and warnings share."""

from collections.abc import Sequence

_LISTED = 5


def shown(text: str, longest: int = 100) -> str:
    """A name from a user's file, cut short and with nothing in it that a terminal would obey."""
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object], most: int = _LISTED) -> str:
    names = [shown(str(item)) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """As in "line 2", or "lines 2, 5 and 9"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(numbers)}"

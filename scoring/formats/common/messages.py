"""Wording that refusals and warnings share."""

from collections.abc import Sequence

MOST_LISTED = 5


def shown(text: str, longest: int = 100) -> str:
    """Return text from a user's file, cut short and with nothing that a terminal would obey."""
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1]
        for character in shortened(text, longest)
    )


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def counted(count: int, noun: str) -> str:
    """Return a phrase such as "1 line" or "3 lines"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def listed(items: Sequence[object], most: int = MOST_LISTED, joined_by: str = "and") -> str:
    """Return a phrase such as "a, b and c", or "a, b and 7 more" beyond `most` items."""
    names = [shown(str(item)) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most} more")
    if not names:
        return ""
    all_but_last = ", ".join(names[:-1])
    return f" {joined_by} ".join(phrase for phrase in (all_but_last, names[-1]) if phrase)


def numbered(noun: str, numbers: Sequence[object], most: int = MOST_LISTED) -> str:
    """Return a phrase such as "line 2" or "lines 2, 5 and 9"."""
    nouns = noun if len(numbers) == 1 else f"{noun}s"
    return f"{nouns} {listed(numbers, most)}"


def what_was_read(label: str, choices: Sequence[str]) -> str:
    """Return the sentence that lists the choices made in reading a file, or "" if none was."""
    return f"Read from {label}: {'; '.join(choices)}." if choices else ""

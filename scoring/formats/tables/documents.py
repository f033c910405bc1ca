"""The file that says which document each segment is from: an id a line, or domain, tab, id."""

from itertools import repeat

from scoring.errors import InputError
from scoring.formats.streams.content import Content


def split_documents(
    lines: list[str], content: Content, before: int = 0
) -> tuple[list[str], list[str] | None]:
    """Document ids and domains of some lines, which follow `before` others."""
    first = content.start.replace("\r", "\n").partition("\n")[0]
    tabs = min(first.rstrip().count("\t"), 1)
    if not all(lines) or set(map(str.count, lines, repeat("\t"))) - {tabs}:
        bad = next(i for i, line in enumerate(lines) if not line or line.count("\t") != tabs)
        raise InputError(
            f"{content.at(before + bad + 1)}: every line must hold a document id, "
            "or every line a domain, a tab and a document id."
        )
    if not tabs or not lines:
        return list(map(str.lstrip, lines)), [] if tabs else None
    cells = list(map(str.strip, "\t".join(lines).split("\t")))
    return cells[1::2], cells[::2]

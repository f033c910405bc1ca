"""The file that says which document each segment is from.

Each line holds a document id, or each line holds a domain, a tab and a document id.
"""

from itertools import repeat

from scoring.errors import InputError
from scoring.formats.streams.content import Content, filled


def read_document_ids(content: Content) -> list[str]:
    """Return the document id of each segment, from a whole documents file."""
    lines = content.all_lines()
    count = filled(lines)
    if not count:
        raise InputError(f"{content.at(1)}: there is no document id.")
    documents, _domains = split_documents(lines[:count], content)
    return documents


def split_documents(
    lines: list[str], content: Content, before: int = 0
) -> tuple[list[str], list[str] | None]:
    """Return the document ids of some lines of a file, and their domains if it has any.

    `before` is the number of lines that come before these in the file.
    """
    first_line = content.start.replace("\r", "\n").partition("\n")[0]
    has_domains = "\t" in first_line.rstrip()
    _refuse_uneven_lines(lines, 1 if has_domains else 0, content, before)
    if not has_domains:
        return list(map(str.lstrip, lines)), None
    if not lines:
        return [], []
    # One split of the joined lines is much faster than a split of each line.
    cells = list(map(str.strip, "\t".join(lines).split("\t")))
    return cells[1::2], cells[::2]


def _refuse_uneven_lines(lines: list[str], tabs: int, content: Content, before: int) -> None:
    tab_counts = set(map(str.count, lines, repeat("\t")))
    if all(lines) and tab_counts <= {tabs}:
        return
    bad = next(at for at, line in enumerate(lines) if not line or line.count("\t") != tabs)
    raise InputError(
        f"{content.at(before + bad + 1)}: every line must hold a document id, "
        "or every line a domain, a tab and a document id."
    )

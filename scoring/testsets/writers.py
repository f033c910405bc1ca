"""Rows as the bytes of a file."""

from collections.abc import Sequence


def plain_text(texts: Sequence[str]) -> bytes:
    """Return one line for each text. A line break inside a text becomes a space."""
    joined = "\n".join([*texts, ""])
    if joined.count("\n") > len(texts):
        return plain_text([text.replace("\n", " ") for text in texts])
    return joined.encode()


def document_lines(documents: Sequence[str], domains: Sequence[str] | None) -> list[str]:
    """Return the lines of a documents file: each has an id, or a domain, a tab and an id."""
    columns = [documents] if domains is None else [domains, documents]
    rows = zip(*columns, strict=True)
    return ["\t".join([cell.replace("\t", " ") for cell in row]) for row in rows]

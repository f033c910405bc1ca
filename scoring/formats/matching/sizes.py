"""How many rows a file has, where blank lines, a header or a quotation leave that open."""

from scoring.formats.parsed import ParsedFile
from scoring.formats.streams.content import filled


def least_size(parsed: ParsedFile) -> int:
    """Return the number of a file's rows, not counting last blank lines that may not be meant."""
    if parsed.ids or parsed.format not in ("text", "tsv", "csv", "excel"):
        return parsed.size
    columns = [parsed.source or [], *(side.texts for side in parsed.sides)]
    return max(map(filled, columns))


def fitted(parsed: ParsedFile, size: int, first_text: str) -> ParsedFile:
    """Return the file, or another reading of it if only that has `size` segments.

    A first row may be a header or a segment, and a quotation may join rows or not. `first_text`
    is the first segment of the file that has this size.
    """
    if not parsed.alternatives or least_size(parsed) <= size <= parsed.size:
        return parsed
    others = parsed.alternatives(first_text)
    return next((other for other in others if least_size(other) <= size <= other.size), parsed)


def fitted_to(parsed: ParsedFile, other: ParsedFile) -> ParsedFile:
    """Return what `fitted` does, for the size of another file."""
    if least_size(other) <= parsed.size <= other.size:
        return parsed
    texts = other.source or other.sides[0].texts
    return fitted(parsed, least_size(other), texts[0] or "")


def fitted_first(first: ParsedFile, other: ParsedFile) -> ParsedFile:
    """Return the file that sets the order, fitted to another unless that has rows to give up."""
    if first.size < other.size and fitted_to(other, first) is not other:
        return first
    return fitted_to(first, other)

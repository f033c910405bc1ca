"""What the lines of plain text hold besides an output's words."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.formats import TestSetText
from scoring.formats.checks.structure import habit_warnings, layout_warning
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.resegmentation.names import KnownDocuments


def with_leading_names(parsed: ParsedFile, documents: KnownDocuments) -> ParsedFile | None:
    """Return the file as names and texts, if every line starts with the name of a document.

    A tab follows the name, or a space as in Kaldi's files. Lines with more fields are a table's.
    """
    numbers, names, texts = [], [], []
    for number, line in enumerate(parsed.sides[0].texts, 1):
        if line:
            name, _separator, text = line.lstrip().partition("\t" if "\t" in line else " ")
            if not documents.find(name.strip()):
                return None
            numbers.append(number)
            names.append(name.strip())
            texts.append(text)
    has_more_fields = sum("\t" in text for text in texts) > len(texts) / 2
    # A single line may well start with a word that happens to be a document's id.
    if has_more_fields or len(names) < 2:
        return None
    return replace(
        parsed,
        size=len(texts),
        sides=[TargetSide(None, texts)],
        documents=names,
        lines=numbers,
        choices=["documents: the id that starts each line"],
    )


def has_ids_before_tabs(
    parsed: ParsedFile, test_set: TestSetText, documents: KnownDocuments
) -> bool:
    """Return whether most lines have a tab, and any has the id of a document or segment there."""
    lines = list(filter(None, parsed.sides[0].texts))
    starts = [line.partition("\t")[0].strip() for line in lines if "\t" in line]
    segment_ids = set(test_set.ids or ())
    has_known_id = any(start in segment_ids or documents.find(start) for start in starts)
    return has_known_id and len(starts) > len(lines) / 2


def warnings_about_lines(lines: Sequence[str], joined: Sequence[str]) -> list[str]:
    """Return the warnings about structure, such as that of subtitles, that joining has hidden."""
    if layout := layout_warning(lines, is_output=True):
        return [] if layout_warning(joined) else [layout]
    return [] if any(habit_warnings(joined, [], "")) else list(habit_warnings(lines, [], ""))

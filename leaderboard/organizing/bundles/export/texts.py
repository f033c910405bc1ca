"""A test set's text in an export, laid out as in WMT's repositories."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import Any
from zipfile import ZipFile

from django.conf import settings

from leaderboard.evaluation import versions
from leaderboard.models import Phase, TestSet
from leaderboard.organizing.bundles.texts import HIDDEN, PUBLIC
from leaderboard.rules import splits
from scoring import formats
from scoring.errors import InputError
from scoring.formats.common.audio import may_name_audio, talks
from scoring.formats.streams.content import filled


def write_text(archive: ZipFile, test_set: TestSet, stem: str) -> dict[str, Any]:
    """Write the latest version's files, and return the keys that name them in `task.toml`."""
    text = versions.whole(test_set.version)
    keys = _source_keys(archive, test_set, text, f"sources/{stem}")
    write_reference = write_aligned if "source" in keys else _write_alone
    keys["references"] = [
        write_reference(archive, f"references/{stem}.ref{_letter(at)}", reference)
        for at, reference in enumerate(text.references)
    ]
    if text.documents:
        columns = [text.domains, text.documents] if text.domains else [text.documents]
        lines = map("\t".join, zip(*columns, strict=True))
        keys["documents"] = _write_lines(archive, f"documents/{stem}.docs", lines)
    elif text.domains:
        keys["domains"] = _write_lines(archive, f"documents/{stem}.domains", text.domains)
    if text.ids:
        keys["ids"] = _write_lines(archive, f"documents/{stem}.ids", text.ids)
    if text.scored:
        keys["dropped"] = _unscored_ranges(text.scored)
    if sides := _sides(test_set):
        keys["public_part"] = _write_lines(archive, f"documents/{stem}.parts", sides)
    if test_set.example:
        keys["sample"] = f"samples/{stem}.txt"
        archive.writestr(keys["sample"], test_set.example)
    return keys


def write_aligned(archive: ZipFile, stem: str, segments: Sequence[str]) -> str:
    """Write a reference or an output, and return its path.

    Beside a source, blank last lines are safe in plain text. Line breaks need JSON Lines.
    """
    count = filled(segments)
    data, suffix = formats.write_segments(segments[:count]) if count else (b"", ".txt")
    if suffix == ".txt":
        data += b"\n" * (len(segments) - count)
    else:
        data, suffix = formats.write_segments(segments, numbered=False)
    archive.writestr(stem + suffix, data)
    return stem + suffix


def _write_alone(archive: ZipFile, stem: str, segments: Sequence[str]) -> str:
    """Write segments so that they read back with no other file to give their number."""
    data, suffix = formats.write_segments(segments, numbered=False)
    archive.writestr(stem + suffix, data)
    return stem + suffix


def _source_keys(
    archive: ZipFile, test_set: TestSet, text: formats.TestSetText, stem: str
) -> dict[str, Any]:
    """Write the source if there is one, and say what it is unless it is plainly text."""
    if text.source_lines is None:
        if text.references:
            return {}
        ids = [text.id_at(at) for at in range(text.size)]
        return {"source": _write_alone(archive, stem, ids), "source_is": "audio"}
    keys: dict[str, Any] = {"source": _write_source(archive, test_set, text, stem)}
    if source_is := _source_is(text):
        keys["source_is"] = source_is
    if text.audio and not text.documents and test_set.version.resegment and talks(text.audio):
        keys["columns"] = {"document": ""}  # Otherwise each recording would become a document.
    return keys


def _source_is(text: formats.TestSetText) -> str | None:
    if text.audio:
        return "audio"
    return "text" if may_name_audio(text.sources or []) else None


def _write_source(archive: ZipFile, test_set: TestSet, text: formats.TestSetText, stem: str) -> str:
    """Write the source by itself and as participants get it, and return the path to import."""
    data, suffix = formats.write_segments(text.source_lines or [], numbered=False)
    files = {stem + suffix: data}
    path = stem + suffix
    if test_set.source_formats[0] != "text":
        data, suffix = formats.write_source(text, test_set.source_formats[0])
        if _reads_back(formats.File.from_bytes(stem + suffix, data), text, test_set.target_lang):
            path = stem + suffix
            files[path] = data
    for name, content in files.items():
        archive.writestr(name, content)
    return path


def _reads_back(source: formats.File, text: formats.TestSetText, lang: str) -> bool:
    """Return whether the file gives the same source, and nothing that goes against the test set."""
    try:
        selection = formats.Selection(lang=lang, source_is=_source_is(text))
        read = formats.read_test_set(source, selection=selection, limits=settings.LIMITS)
    except InputError:
        return False
    positions = range(text.size)
    return (
        (read.sources, read.audio) == (text.sources, text.audio)
        and not read.references
        and read.ids in (None, [text.id_at(at) for at in positions])
        # The documents file takes the place of the source's own ids, which may have been corrected.
        and (read.documents is None or text.documents is not None)
        and (read.domains in (None, text.domains) or bool(text.documents and text.domains))
        and set(read.only_scored(positions)) >= set(text.only_scored(positions))
    )


def _write_lines(archive: ZipFile, path: str, lines: Iterable[str]) -> str:
    archive.writestr(path, "".join(f"{line}\n" for line in lines))
    return path


def _letter(index: int) -> str:
    """Return the letter of a reference, as in WMT's refA, or its number past Z."""
    return ascii_uppercase[index] if index < len(ascii_uppercase) else str(index + 1)


def _unscored_ranges(scored: Sequence[bool]) -> str:
    """Return the numbers of the segments that are not scored, such as "3, 10-12"."""
    ranges = []
    for is_scored, run in groupby(range(1, len(scored) + 1), lambda number: scored[number - 1]):
        first, *others = run
        if not is_scored:
            ranges.append(f"{first}-{others[-1]}" if others else str(first))
    return ", ".join(ranges)


def _sides(test_set: TestSet) -> list[str]:
    """Return the part of each segment, if there are two parts. The split's secret stays here."""
    phase = test_set.phase
    if phase.board != Phase.Board.PART:
        return []
    is_public = splits.public_segments(test_set.split, phase.public_percent)
    sides = [PUBLIC if flag else HIDDEN for flag in is_public]
    return sides if len(set(sides)) == 2 else []

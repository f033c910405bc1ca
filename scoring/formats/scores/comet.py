"""What `comet-score` prints, and what it saves with `--to_json`. A system is named by its file."""

import re
from collections.abc import Iterable, Iterator

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.common.names import system_names
from scoring.formats.scores.collecting import FileScores, RawScore, within_limits
from scoring.formats.scores.json_values import as_cell, whole_value
from scoring.formats.scores.model import Labelling
from scoring.formats.scores.rows import numbered_lines
from scoring.formats.streams.content import Content

_LINE_START = r"(?<![^\r\n])"
_SEGMENT_SCORE = re.compile(
    _LINE_START + r"(?:(?P<path>[^\t\r\n]*)[\t ])?Segment (?P<number>[0-9]{1,9})"
    r"[\t ]++score: ?(?P<score>\S*)"
)
_SYSTEM_SCORE = re.compile(_LINE_START + r"[^\t\r\n]*+\tscore: \S++ *+(?![^\r\n])")
_SAVED_START = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*+"\s*:\s*\[\s*\{\s*"(src|mt|ref|COMET)"')


def is_printed(content: Content) -> bool:
    """Return whether the file has comet-score's lines, which may stand among those of a log."""
    return bool(_SEGMENT_SCORE.search(content.start) or _SYSTEM_SCORE.match(content.start))


def read_printed(content: Content, file: FileScores) -> None:
    _describe(file, "what comet-score prints")
    rows = list(within_limits(_printed_scores(content, file), content))
    if not rows:
        raise InputError(
            f"{content.label} has only each system's mean. Run comet-score without --only_system."
        )
    names = _names_of(row.system for row in rows)
    for row in rows:
        row.system = names.get(row.system, "")
        file.add(row)


def _printed_scores(content: Content, file: FileScores) -> Iterator[RawScore]:
    """Yield the scores of segments, with a path for a system, and drop the other lines."""
    for line, text in numbered_lines(content):
        if match := _SEGMENT_SCORE.search(text):
            position = str(int(match["number"]) + 1)  # It counts from 0.
            yield RawScore(line, match["score"], (match["path"] or "").strip(), position)
        elif _SYSTEM_SCORE.search(text):
            file.drop(RawScore(line, ""), "with a system's mean")
        elif text.strip():
            file.drop(RawScore(line, ""), "of other output")


def is_saved(content: Content) -> bool:
    return bool(_SAVED_START.match(content.start)) and '"COMET"' in content.start


def read_saved(content: Content, file: FileScores) -> None:
    _describe(file, "what comet-score saves")
    by_path = {as_cell(path): records for path, records in whole_value(content).items()}
    content.unit = "record"
    names = _names_of(by_path)
    for path, records in by_path.items():
        for number, record in enumerate(records if isinstance(records, list) else [None], 1):
            if not isinstance(record, dict) or "COMET" not in record:
                raise InputError(f"{content.at(number)} of “{shown(path)}” has no field “COMET”.")
            file.add(RawScore(number, as_cell(record["COMET"]), names.get(path, "")))


def _describe(file: FileScores, format: str) -> None:
    file.format, file.usual_metric, file.higher_is_better = format, "COMET", True
    file.numbering = Labelling(by_position=True, restarts=False)


def _names_of(paths: Iterable[str]) -> dict[str, str]:
    """Return the name that `deadheat rank` would give the output at each path."""
    distinct = list(dict.fromkeys(filter(None, paths)))
    names = system_names([(path.replace("\\", "/"), None) for path in distinct])
    return dict(zip(distinct, names, strict=True))

"""The .seg.score files of mt-metrics-eval: a system and a score on each line, in the text's order.

Its paths are human-scores/en-de.mqm.seg.score and metric-scores/en-de/COMET-refA.seg.score.
"""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.common.names import without_packing
from scoring.formats.scores.collecting import FileScores, ScoreRow
from scoring.formats.scores.model import Numbering
from scoring.formats.scores.rows import numbered_lines
from scoring.formats.streams.content import Content

_SUFFIX = ".seg.score"
_OTHER_LEVEL = re.compile(r".*\.(sys|doc|domain)\.score")
_TEXT_FOLDER = re.compile(r"(^|/)(sources|references|documents|system-outputs)/")
_TWO_CELLS = re.compile(r"\s*([^\t\r\n]+\t|\S+ +)\S+[ \t]*([\r\n]|$)")


def recognizes(content: Content) -> bool:
    return content.name.endswith(_SUFFIX) and bool(_TWO_CELLS.match(content.start))


def read(content: Content, file: FileScores) -> None:
    file.format = "mt-metrics-eval's scores"
    file.numbering = Numbering(by_position=True, restarts=False)
    name = content.name.removesuffix(_SUFFIX)
    metric = name.removeprefix(f"{file.clues.pair}.")
    # Only the human scores have the language pair in their own name.
    file.by_people = "human-scores" in content.file.name or metric != name
    for line, text in numbered_lines(content):
        cells = text.strip().rsplit(maxsplit=1)
        if len(cells) == 2:
            file.add(ScoreRow(line, cells[1], system=cells[0], metric=metric))
        elif cells:
            raise InputError(f"{content.at(line)}: a line needs a system and a score, or None.")


def files_beside_scores(paths: Sequence[str]) -> list[str]:
    """Return those of the toolkit's files that hold texts, or scores of more than a segment."""
    has_scores = any(without_packing(path).endswith(_SUFFIX) for path in paths)
    return [
        path
        for path in paths
        if _OTHER_LEVEL.fullmatch(without_packing(path))
        or (has_scores and _TEXT_FOLDER.search(path) and not path.endswith(_SUFFIX))
    ]

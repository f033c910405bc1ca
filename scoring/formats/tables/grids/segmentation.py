"""The reader of the YAML files in which IWSLT and MuST-C list each segment's recording.

Only the key `wav` is read, so this is no parser of YAML. A file in which it misses a segment is
refused, as it then has too few rows.
"""

import re
from collections.abc import Iterator

from scoring.formats.common.model import Selection
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.grids.reader import GridReader, GridRows

_LIST_OF_MAPPINGS = re.compile(r"(?m)^- +\{? *\w+: ")
_RECORDING = re.compile(r"""(?m)(?<![^\s{,])wav: +(?:"([^"]+)"|'([^']+)'|([^,}\r\n]+))""")


def is_segmentation(content: Content) -> bool:
    return bool(_LIST_OF_MAPPINGS.search(content.start) and _RECORDING.search(content.start))


class SegmentationReader(GridReader):
    """Gives one column, with the name of each segment's recording."""

    format = "yaml"

    def __init__(self, content: Content) -> None:
        super().__init__(content, Selection(header=True))

    def grid(self, progress: Progress | None = None) -> Iterator[GridRows]:
        yield [0], [["wav"]]
        lines_before = 0
        for batch in self.content.raw_lines(progress):
            found = {
                number: ["".join(filter(None, match.groups()))]
                for number, line in enumerate(batch, lines_before + 1)
                if not line.lstrip().startswith("#") and (match := _RECORDING.search(line))
            }
            yield list(found), list(found.values())
            lines_before += len(batch)

"""Reading files into segments, and saying what is wrong with them.

A file passes through these steps. `streams` unpacks and decodes it, and `detection` tells its
format. `reading` hands it to a reader in `tables` or `wmt`, which gives a `ParsedFile`. `matching`
puts its rows in the order of the test set. `assembly` joins such files into a test set, and
`outputs` makes systems' outputs of them. `checks` then warns of text that looks wrong.

One rule holds throughout: a reading is taken only where it is the only one. Where two fit, the file
is refused with both and the option that chooses. Each choice goes into a sentence for the user.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from scoring.formats.assembly import read_test_set
from scoring.formats.blanks import blank_segments, drop_blank_segments
from scoring.formats.checks.text import check_output, check_references
from scoring.formats.common.limits import Limits
from scoring.formats.common.model import (
    Batch,
    Preview,
    Selection,
    SystemOutput,
    TestSetText,
    UnclearColumnsError,
)
from scoring.formats.evaluation import read_evaluation
from scoring.formats.outputs import read_outputs
from scoring.formats.previews import preview, preview_output
from scoring.formats.streams.files import File

__all__ = [
    "Batch",
    "CorpusReader",
    "File",
    "Limits",
    "Preview",
    "Selection",
    "SystemOutput",
    "TestSetText",
    "UnclearColumnsError",
    "blank_segments",
    "check_output",
    "check_references",
    "drop_blank_segments",
    "preview",
    "preview_output",
    "read_evaluation",
    "read_outputs",
    "read_segments",
    "read_test_set",
    "source_formats",
    "unpack_all",
    "write_segments",
    "write_source",
]

if TYPE_CHECKING:
    from scoring.formats.corpus import CorpusReader, read_segments
    from scoring.formats.streams.members import unpack_all
    from scoring.formats.writing import source_formats, write_segments, write_source
else:
    # Scoring a file needs none of these modules, and they would slow its start.
    _MODULE_OF = {
        **dict.fromkeys(("CorpusReader", "read_segments"), "corpus"),
        **dict.fromkeys(("source_formats", "write_segments", "write_source"), "writing"),
        "unpack_all": "streams.members",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

"""Grouping many files into test sets by their paths.

`words` knows the words that paths use, and `clues` what one path says. `directions` settles the
files that are named by their language alone, and `proposal` puts each file into a test set.
"""

from scoring.formats.grouping.clues import read_clues
from scoring.formats.grouping.directions import Direction
from scoring.formats.grouping.proposal import Grouping, PlacedFile, ProposedTestSet, group_files
from scoring.formats.grouping.words import DEV, TEST, FileUse, phase_named

__all__ = [
    "DEV",
    "TEST",
    "Direction",
    "FileUse",
    "Grouping",
    "PlacedFile",
    "ProposedTestSet",
    "group_files",
    "phase_named",
    "read_clues",
]

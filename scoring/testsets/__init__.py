"""Drawing a test set from a corpus, and reporting how well it stands for that corpus."""

from scoring.plots import Figure
from scoring.testsets.figures import report_counts, report_figures, report_page
from scoring.testsets.overlap import Match, Overlap, find_overlap, search_file
from scoring.testsets.plan import METHODS, UNITS, Filters, Plan
from scoring.testsets.profile import Survey, survey
from scoring.testsets.report import Report
from scoring.testsets.rows import Rows, pick
from scoring.testsets.sampling import Sample, draw
from scoring.testsets.sentences import SentenceSet
from scoring.testsets.training import TrainingCounts, training_names, write_training

__all__ = [
    "METHODS",
    "UNITS",
    "Figure",
    "Filters",
    "Match",
    "Overlap",
    "Plan",
    "Report",
    "Rows",
    "Sample",
    "SentenceSet",
    "Survey",
    "TrainingCounts",
    "draw",
    "find_overlap",
    "pick",
    "report_counts",
    "report_figures",
    "report_page",
    "search_file",
    "survey",
    "training_names",
    "write_training",
]

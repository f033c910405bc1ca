"""One wave of WMT24's ESA ratings as statistics, kept and averaged by WMT24's own rules."""

import csv
from collections import defaultdict
from functools import cache

import numpy as np

from scoring.metrics.mean import Mean
from tests.benchmarks.wmt24_boards import Board, labels
from tests.shared import DATA

LANGUAGES = ("hin", "ces")


@cache
def load_ratings(language):
    """Return the ratings of the translations into this language."""
    documents, domains = labels(DATA / "wmt24" / "en-hi")
    by_segment = defaultdict(list)
    for (_, system, line), score in latest_scores(language).items():
        by_segment[system, line].append(score)
    names = sorted({system for system, _ in by_segment})
    statistics = np.zeros((len(names), len(documents), 2))
    for (system, line), scores in by_segment.items():
        statistics[names.index(system), line] = np.mean(scores), 1
    return Board(Mean("esa", "ESA", True), names, statistics, documents, domains)


def latest_scores(language):
    """Return each rater's last score for each system and line, less tutorials and fillers."""
    with (DATA / "ratings" / "wmt24-esa.csv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.reader(file), key=lambda row: float(row[-1]))
    latest = {}
    for rater, system, line, kind, _, target, score, document, *_ in rows:
        is_extra = "tutorial" in system or "#" in document or document == "canary"
        if kind == "TGT" and target == language and not is_extra:
            latest[rater, system, int(line)] = float(score)
    return latest

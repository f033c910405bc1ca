"""The WMT24 en-de systems as statistics, for simulations on real output."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from scoring.metrics import Metric, compute_statistics, get_metric
from tests.shared import DATA, lines

FOLDER = DATA / "wmt24" / "en-de"


@dataclass(frozen=True)
class Board:
    metric: Metric
    names: list[str]
    statistics: np.ndarray  # systems x segments x k
    documents: np.ndarray  # each segment's document, numbered from 0
    domains: np.ndarray  # each segment's domain, by its name


def labels(folder):
    """Return the number of each segment's document, and the name of its domain."""
    rows = lines(folder / "documents.tsv")
    return np.unique(rows, return_inverse=True)[1], np.array([row.split("\t")[0] for row in rows])


@cache
def load(metric_name="bleu"):
    metric = get_metric(metric_name)
    paths = sorted((FOLDER / "systems").glob("*.txt"))
    references, outputs = [lines(FOLDER / "refA.txt")], [lines(path) for path in paths]
    [statistics] = compute_statistics([metric], references, outputs, jobs=1)
    return Board(metric, [path.stem for path in paths], np.array(statistics), *labels(FOLDER))

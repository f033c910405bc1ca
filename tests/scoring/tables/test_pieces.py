"""The pairs are written a few at a time, and the text is what writing them at once would give."""

import csv
import io
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from scoring.inference import Entry, Method
from scoring.inference.ratings import rank_ratings
from scoring.metrics.mean import Mean
from scoring.presentation.context import NO_CONTEXT
from scoring.tables.layout import write_tables
from scoring.tables.pairs import pairs_table
from scoring.tables.rankings import format_rankings, ranking_pieces
from scoring.tables.text import for_csv
from tests.scoring.tables.test_tables import HOSTILE


def ranking_of(names, *, with_gaps=False):
    generator = np.random.default_rng(1)
    entries = []
    for number, name in enumerate(names):
        table = np.column_stack([generator.normal(number, 9, 40), np.ones(40)])
        table[: 3 * number * with_gaps] = 0
        entries.append(Entry(str(number), name, table))
    return rank_ratings(
        Mean("m", "M", True), entries, signature="m|1", method=Method(resamples=100)
    )


@pytest.fixture(scope="module", params=[False, True])
def ranking(request):
    return ranking_of([*HOSTILE, "100%s"], with_gaps=request.param)


def test_json_is_that_of_the_encoder(ranking):
    rankings = [ranking, ranking_of("A"), ranking_of(map(str, range(50)))]
    expected = json.dumps({"rankings": [one.as_dict() for one in rankings]}) + "\n"
    assert format_rankings(rankings, "json") == expected


def test_csv_has_each_pairs_cells(ranking):
    rows = csv.DictReader(io.StringIO(format_rankings([ranking], "csv", pairs=True)))
    for row, pair in zip(rows, ranking.pairs, strict=True):
        cells = {key: for_csv(v) if isinstance(v, str) else str(v) for key, v in vars(pair).items()}
        del cells["a_id"], cells["b_id"]
        assert cells.items() <= row.items() and None not in row and row["seed"]


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_a_few_rows_give_the_widths_of_all(ranking, format):
    table = pairs_table(ranking, NO_CONTEXT)
    whole = replace(table, rows=list(table.rows), widest_rows=None)
    assert len(table.widest_rows) < len(whole.rows)
    assert write_tables([table], format, 100) == write_tables([whole], format, 100)


@pytest.mark.parametrize("format", ["json", "csv", "markdown", "latex"])
def test_the_first_pairs_come_before_the_rest_are_made(format):
    large = ranking_of(map(str, range(250)))
    tracemalloc.start()
    written = 0
    for piece in ranking_pieces([large], format, pairs=True):
        if (written := written + len(piece)) > 100_000:
            break
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert written < 500_000 and peak < 100 * len(large.pairs)

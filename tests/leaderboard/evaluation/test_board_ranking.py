"""A ranking comes back from its row as it went in."""

import json
from dataclasses import replace

import numpy as np
import pytest

from leaderboard.evaluation import arrays
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import OverallRanking
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from scoring.inference import Entry, RatedPair
from scoring.inference.ratings import rank_ratings
from scoring.metrics.mean import Mean
from scoring.tables.rankings_json import json_pieces


def ranking_of(systems, with_gaps):
    generator = np.random.default_rng(1)
    entries = []
    for number in range(systems):
        table = np.column_stack([generator.normal(number, 5, 40), np.ones(40)])
        if with_gaps:
            table[: 5 * number] = 0
        entries.append(Entry(str(number), f"Secret {number}", table))
    ranking = rank_ratings(Mean("m", "M", True), entries, signature="m|1")
    return replace(
        BoardRanking.of(ranking, 40), is_primary={one.id: one.id == "1" for one in entries}
    )


@pytest.mark.parametrize(("systems", "with_gaps"), [(0, False), (1, False), (4, False), (4, True)])
def test_a_row_holds_all_of_a_ranking_but_its_names(systems, with_gaps):
    ranking, row = ranking_of(systems, with_gaps), OverallRanking()
    assert any(isinstance(pair, RatedPair) for pair in ranking.pairs) == with_gaps
    ranking.write_to(row)
    stored = json.dumps(row.summary)
    assert "Secret" not in stored and b"Secret" not in row.pairs
    row.summary = json.loads(stored)
    labels = {system.id: Label(system.name) for system in ranking.systems}
    result = Result.of_row(row, labels, arrays.view(row.pairs))
    exported = result.exported(pairs=True)
    assert replace(exported, entrants={}) == ranking
    written = "".join(json_pieces([result.for_json(pairs=True)]))
    assert written == json.dumps({"rankings": [exported.as_dict()]})

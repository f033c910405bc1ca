"""The overall tables, which rank a phase's systems by their mean score over its test sets.

A contender is a row of a table, and has at most one entry in each test set. A leg is one test
set's share of a table, and a lineup is all that one table is computed from.

- `read` returns the tables that the job `rebuild` has stored.
- `Contender.of_id` tells what the id of a row stands for.
- `line_ups` and then `rank` compute tables from given versions and entries, as findings do.
"""

from leaderboard.evaluation.overall.contenders import (
    Contender,
    baseline_name,
    contender_of,
)
from leaderboard.evaluation.overall.job import rebuild
from leaderboard.evaluation.overall.lineups import EnteredTestSet, Lineup, common_measures, line_ups
from leaderboard.evaluation.overall.means import cells_of, draws_of, is_fair, method_of, rank
from leaderboard.evaluation.overall.stored import StoredTable, read

__all__ = [
    "Contender",
    "EnteredTestSet",
    "Lineup",
    "StoredTable",
    "baseline_name",
    "cells_of",
    "common_measures",
    "contender_of",
    "draws_of",
    "is_fair",
    "line_ups",
    "method_of",
    "rank",
    "read",
    "rebuild",
]

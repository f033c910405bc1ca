"""An upgrade keeps every split that was in use, and gives a secret to the others."""

import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.models import Split
from leaderboard.rules import splits
from tests.processes import MANAGE
from tests.stored.test_saved_sites import unpack

migration = import_module("leaderboard.migrations.0005_splits")


def public_in_the_first_release(segments, percent):
    scored = [segment for segment in segments if segment.scored]
    documents = list(dict.fromkeys(segment.document for segment in scored))
    if len(documents) > 1:
        units = [[one.number for one in scored if one.document == name] for name in documents]
    else:
        units = [[one.number] for one in scored]
    if len(units) < 2:
        return []
    size = min(max(round(len(units) * percent / 100), 1), len(units) - 1)
    return sorted(number for step in range(size) for number in units[step * len(units) // size])


@given(
    st.lists(st.tuples(st.sampled_from(["", *"abcdef"]), st.booleans()), max_size=30),
    st.integers(1, 99),
)
def test_a_plain_stride_keeps_its_segments(rows, percent):
    segments = [
        SimpleNamespace(number=number, document=document, scored=scored)
        for number, (document, scored) in enumerate([*rows, ("a", True)], 1)
    ]
    split = Split(**migration._split_fields(segments, is_plain_stride=True))
    numbers = np.flatnonzero(splits.public_segments(split, percent)) + 1
    assert numbers.tolist() == public_in_the_first_release(segments, percent)


@pytest.mark.unmigrated
def test_only_a_task_that_never_had_a_public_part_gets_secrets(embedded):
    def sql(*statements):
        with closing(sqlite3.connect(embedded.data / "deadheat.sqlite3")) as database, database:
            return [database.execute(statement).fetchall() for statement in statements][-1]

    def lengths_of_secrets():
        embedded.run("migrate", "leaderboard", "0005", program=MANAGE)
        return sql("SELECT length(secret) FROM leaderboard_split")

    unpack(Path(__file__).parent / "third", embedded)
    sql("UPDATE leaderboard_task SET board = 'whole'")
    assert lengths_of_secrets() == [(0,), (0,)]
    embedded.run("migrate", "leaderboard", "0004", program=MANAGE)
    sql("DELETE FROM leaderboard_ranking WHERE segments != 'all'")
    assert lengths_of_secrets() == [(64,), (64,)]

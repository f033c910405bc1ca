"""An upgrade gives a task one phase with all of its rules, and its teams their systems."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.processes import MANAGE
from tests.stored.test_saved_sites import unpack

RULES = (
    "opens_at, deadline, results_at, results_announced, quota_total, quota_daily, board, "
    "public_percent, final_on_whole, releases_data, data_was_released"
)


@pytest.mark.unmigrated
def test_rules_extensions_and_systems_are_carried_over(embedded):
    def sql(statement):
        with closing(sqlite3.connect(embedded.data / "deadheat.sqlite3")) as database, database:
            return database.execute(statement).fetchall()

    unpack(Path(__file__).parent / "fourth", embedded)
    sql(
        "UPDATE leaderboard_task SET opens_at = '2020-01-01 00:00:00', quota_total = 7, "
        'quota_daily = 3, public_percent = 40, final_on_whole = 1, tracks = \'["a", "b"]\''
    )
    sql("UPDATE leaderboard_team SET extension = '2021-02-03 04:05:00' WHERE name = 'bob'")
    sql("UPDATE leaderboard_submission SET name = 'ADA', description = 'New' WHERE id = 4")
    sql("UPDATE leaderboard_event SET public = 1 WHERE text = 'Created the task.'")
    rules = sql(f"SELECT {RULES} FROM leaderboard_task")
    extensions = sql("SELECT id, extension FROM leaderboard_team WHERE extension IS NOT NULL")
    entries = "SELECT id, name, description, track, chosen FROM leaderboard_submission"
    entries_before = sql(entries)

    embedded.run("migrate", program=MANAGE)
    assert sql(f"SELECT {RULES} FROM leaderboard_phase") == rules
    assert sql("SELECT primary_in_each_track FROM leaderboard_phase") == [(0,)]
    assert sql("SELECT team_id, until FROM leaderboard_extension") == extensions != []
    assert sql("SELECT phase_id FROM leaderboard_event WHERE text = 'Created the task.'") == [(1,)]
    assert sql(entries) == entries_before
    assert sql(
        "SELECT DISTINCT system.name, system.description FROM leaderboard_system AS system "
        "JOIN leaderboard_submission AS entry ON system_id = system.id WHERE entry.id IN (2, 4)"
    ) == [("ADA", "New")]

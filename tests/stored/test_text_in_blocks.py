"""Versions, draws and outputs read the same after the migration that puts text into blocks."""

from pathlib import Path

import psycopg
import pytest

from tests.stored.test_saved_sites import unpack

pytestmark = pytest.mark.unmigrated

GROW_WITH_A_FILE = [
    ("leaderboard_corpus", "survey"),
    ("leaderboard_draw", "report"),
    ("leaderboard_output", "segments"),
    ("leaderboard_overlapcheck", "result"),
    ("leaderboard_testset", "meta"),
    ("leaderboard_testset", "origin"),
]


def assert_reads_the_same(site):
    code = "from tests.stored import segment_rows as site; site.fill(); site.check_migration()"
    blocks_added_by_each_version = site.shell(code).split()
    assert blocks_added_by_each_version == ["12", "6", "1", "1", "1"]


def test_versions_read_the_same_and_share_blocks_in_a_saved_data_folder(embedded):
    unpack(Path(__file__).parent / "third", embedded)
    assert_reads_the_same(embedded)


def test_versions_read_the_same_and_share_blocks_on_postgresql(embedded, postgresql):
    embedded.environment["DATABASE_URL"] = postgresql.new_database()
    assert_reads_the_same(embedded)
    with psycopg.connect(embedded.environment["DATABASE_URL"]) as database:
        query = (
            "SELECT table_name, column_name FROM information_schema.columns WHERE data_type = %s"
        )
        capped_at_256_mb = set(database.execute(query, ["jsonb"]))
    assert ("leaderboard_draw", "plan") in capped_at_256_mb
    assert capped_at_256_mb.isdisjoint(GROW_WITH_A_FILE)

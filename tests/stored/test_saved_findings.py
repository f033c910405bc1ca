"""The downloads of findings that earlier releases published still give their numbers."""

import gzip
import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.leaderboard.organizing.reproducing import frozen, reproduced


def numbers(rankings):
    """Early scripts had an order of their own, and early findings the live board's signatures."""
    return {
        ranking["metric"]: (
            [
                (one["score"], one["ci"], one["rank"], one.get("scores"))
                for one in ranking["systems"]
            ],
            [pair["p"] for pair in ranking["pairs"]],
        )
        for ranking in rankings
    }


@pytest.mark.parametrize("saved", ["first", "seventh"])
def test_the_scripts_of_a_saved_download_give_what_was_published(saved, tmp_path):
    dump = gzip.decompress((Path(__file__).parent / saved / "sqlite.sql.gz").read_bytes())
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(dump.decode())
        [content] = database.execute("SELECT content FROM leaderboard_archive").fetchone()
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    folders = [script.parent for script in tmp_path.rglob("reproduce.sh")]
    assert folders
    for folder in folders:
        assert numbers(reproduced(folder)) == numbers(frozen(folder)), folder.name

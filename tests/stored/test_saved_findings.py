"""The downloads of findings that earlier releases published still give their numbers."""

import gzip
import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.leaderboard.organizing.reproducing import frozen, reproduced

# NumPy rounds the last bit of `exp` and of powers differently on processors with AVX-512, and the
# findings were not saved on this machine.
ROUNDING = 1e-12


def by_metric(rankings):
    """Early scripts had an order of their own."""
    return {ranking["metric"]: ranking for ranking in rankings}


def assert_same_numbers(again, published):
    """Signatures are left out, as early findings had those of the live board."""
    for row, saved_row in zip(again["systems"], published["systems"], strict=True):
        assert row["rank"] == saved_row["rank"]
        for key in ("score", "ci", "scores"):
            assert row.get(key) == pytest.approx(saved_row.get(key), abs=ROUNDING), key
    assert [pair["p"] for pair in again["pairs"]] == [pair["p"] for pair in published["pairs"]]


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
        again, published = by_metric(reproduced(folder)), by_metric(frozen(folder))
        assert again.keys() == published.keys(), folder.name
        for metric in published:
            assert_same_numbers(again[metric], published[metric])

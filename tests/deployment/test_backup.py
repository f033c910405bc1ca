import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from leaderboard.operations.backups import saving
from tests import texts
from tests.forms import Visitor
from tests.leaderboard.cli.offline.running import run
from tests.processes import Site, until
from tests.remote import Remote

# A draw takes none of the first 120 rows, which the test set has.
SOURCES = texts.sources(140)
CORPUS = {"source": texts.encoded(SOURCES), "references": texts.encoded(texts.reference(140))}
DRAW = {"action": "draw", "size": 7, "method": "stride", "offset": 0, "seed": 1}


def populate(site):
    remote = Remote(site, "ada", "bob")
    for by in ("ada", "bob", "olga"):
        remote.submit(by, f"Système de {by}")
    visitor = Visitor(site.url).sign_up("otto")
    site.run("organizer", "otto", "--task", "mt")
    visitor.post("/manage/mt/corpora/new/", CORPUS)
    remote.assert_each_is_ranked_once()
    return remote


def contents(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name != "tables/leaderboard_job.jsonl"]
        return {
            name: list(map(json.loads, archive.open(name)))
            if "json" in name
            else archive.read(name)
            for name in names
        }


def test_a_running_site_moves_from_sqlite_to_postgresql(embedded, deployed, tmp_path):
    embedded.serve()
    remote = populate(embedded)
    embedded.run("backup", first := tmp_path / "first.zip")
    deployed.serve()
    deployed.worker(DEADHEAT_DATA_DIR=str(deployed.data))
    deployed.run("restore", first)
    deployed.run("backup", second := tmp_path / "second.zip")
    assert contents(second) == contents(first) and len(contents(first)) > 30
    assert first.stat().st_mode & 0o077 == 0
    assert deployed.ranking("mt", "en-de") == embedded.ranking("mt", "en-de")

    visitor = Visitor(deployed.url).sign_in("otto")
    file = visitor.http.get("/tasks/mt/en-de/submissions/1/file").content
    assert file == texts.encoded(texts.output(0.3, 0))
    draw = visitor.post("/manage/mt/corpora/1/", **DRAW).url
    until(lambda: SOURCES[120] in visitor.http.get(draw).text)
    remote.site, remote.http = deployed, deployed.http
    remote.submit("ada", "The old token works, and ids go on")
    remote.assert_each_is_ranked_once()


def test_a_backup_taken_during_uploads_restores_over_the_running_site(either, tmp_path):
    remote = Remote(either, "ada")
    remote.submit("ada", "Before")
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(either.run, "backup", path := tmp_path / "backup.zip")
        while not backup.done():
            remote.submit("olga", f"During {len(remote.accepted)}")
        backup.result()
    remote.submit("ada", "After")
    assert "--replace" in either.run("restore", path, check=False).stderr
    either.run("restore", path, "--replace")
    saved = [row[0] for row in contents(path)["tables/leaderboard_submission.jsonl"][1:]]
    assert saved == remote.accepted[: len(saved)] and 0 < len(saved) < len(remote.accepted)
    remote.accepted = saved
    remote.assert_each_is_ranked_once()


def test_a_backup_is_closed_before_it_is_renamed(db, tmp_path, monkeypatch):
    """Windows refuses to rename an open file."""
    streams, closed = [], []

    def replace(path, target, real=Path.replace):
        closed.append(streams[0].closed)
        return real(path, target)

    monkeypatch.setattr("leaderboard.cli.site.load", lambda data_dir: None)
    monkeypatch.setattr(saving, "write", lambda stream: streams.append(stream) or [])
    monkeypatch.setattr(Path, "replace", replace)
    assert run("backup", tmp_path / "site.zip").exit_code == 0
    assert closed == [True]


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target


def test_a_damaged_or_later_backup_changes_nothing(embedded, tmp_path):
    with Site(tmp_path / "empty") as empty:
        assert "There is no site" in empty.run("backup", "none.zip", check=False).stderr
    embedded.serve()
    remote = Remote(embedded, "ada")
    embedded.run("backup", path := tmp_path / "backup.zip")
    assert "exists" in embedded.run("backup", path, check=False).stderr
    remote.submit("ada", "Since the backup")
    (tmp_path / "half.zip").write_bytes(path.read_bytes()[:2000])
    rewritten(path, tmp_path / "gap.zip", lambda name, data: None if "block" in name else data)
    rewritten(path, tmp_path / "later.zip", lambda _, data: data.replace(b"0001_initial", b"9999"))
    for name, cause in (
        ("half", "not a whole"),
        ("gap", "not a whole"),
        ("later", "later release"),
    ):
        result = embedded.run("restore", tmp_path / f"{name}.zip", "--replace", check=False)
        assert cause in result.stderr and "Traceback" not in result.stderr
    remote.assert_each_is_ranked_once()


def test_a_backup_of_an_older_schema_is_migrated_on_its_way_in(embedded, tmp_path):
    embedded.accounts("ada")
    embedded.shell(
        "from django.core.management import call_command as c; c('migrate', 'account', '0002')"
    )
    embedded.run("backup", path := tmp_path / "old.zip")
    assert ["account", "0003_alter_emailaddress_create_unique_verified_email"] not in contents(
        path
    )["manifest.json"][0]["migrations"]
    with Site(tmp_path / "new") as new:
        assert "accounts: 1" in new.run("restore", path).stdout


def test_corpora_go_to_a_bucket_that_workers_share_without_a_disk(deployed, tmp_path):
    moto = pytest.importorskip("moto.server", reason="needs the test-extras extra")
    boto3 = pytest.importorskip("boto3")
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        client = boto3.client("s3", "us-east-1", endpoint_url=endpoint, **keys)
        client.create_bucket(Bucket="board")
        deployed.environment |= {name.upper(): value for name, value in keys.items()}
        deployed.environment |= {"AWS_ENDPOINT_URL": endpoint, "AWS_DEFAULT_REGION": "us-east-1"}
        deployed.environment["DEADHEAT_STORAGE_URL"] = "s3://board/site"
        deployed.start_all()
        populate(deployed)
        visitor = Visitor(deployed.url).sign_in("otto")
        draw = visitor.post("/manage/mt/corpora/1/", **DRAW).url
        until(lambda: SOURCES[120] in visitor.http.get(draw).text)
        visitor.post("/manage/mt/corpora/1/", action="training")
        deployed.idle()
        assert visitor.http.get("/manage/mt/corpora/1/training.zip").content.startswith(b"PK")
        deployed.run("backup", path := tmp_path / "backup.zip")
        assert CORPUS["source"] in contents(path).values()
        assert not list(deployed.folder.glob("*/files/*"))
        visitor.post("/manage/mt/corpora/1/", action="delete")
        assert client.list_objects_v2(Bucket="board")["KeyCount"] == 0
        deployed.run("restore", path, "--replace")
        assert client.list_objects_v2(Bucket="board", Prefix="site/corpora/")["KeyCount"] == 3
    finally:
        server.stop()

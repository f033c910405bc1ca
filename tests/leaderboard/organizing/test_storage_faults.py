"""A storage that fails is tried again. It is never taken for bad input, and costs no upload."""

import errno
import gzip
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files import File
from django.core.files.storage import FileSystemStorage

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import Corpus, Job, OverlapCheck, TrainingData
from leaderboard.organizing.corpora import drawing, files, overlap
from leaderboard.worker import runner
from scoring import testsets as sampling
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.scoring.formats.samples import zipped

PACKINGS = {"plain": bytes, "gzip": gzip.compress, "zip": lambda data: zipped({"c.txt": data})}
NEW_CORPUS = "/manage/mt/corpora/new/"


class BucketHandler(BaseHTTPRequestHandler):
    """Answers as S3 does, but hangs up in the middle of a file while `server.is_dropping`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_PUT(self):
        self.server.objects[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(200)

    def do_DELETE(self):
        del self.server.objects[self.path]
        self.answer(204)

    def do_GET(self):
        data = self.server.objects[self.path]
        first, last = self.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")
        start = int(first) if first else max(0, len(data) - int(last))
        body = data[start : int(last) + 1] if first and last else data[start:]
        self.answer(206, len(body), f"bytes {start}-{start + len(body) - 1}/{len(data)}")
        if self.server.is_dropping:
            self.wfile.write(body[: len(body) // 2])
            self.connection.shutdown(socket.SHUT_RDWR)
        else:
            self.wfile.write(body)

    def answer(self, status, length=0, content_range=None):
        self.send_response(status)
        self.send_header("Content-Length", length)
        if content_range:
            self.send_header("Content-Range", content_range)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def bucket(settings, monkeypatch):
    pytest.importorskip("storages", reason="needs the s3 extra")
    client = pytest.importorskip("smart_open.s3", reason="needs the s3 extra")
    # The client itself connects again several times, with pauses of half a minute in all.
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setattr(runner, "MAX_ATTEMPTS", 2)  # Each attempt makes many requests.
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), BucketHandler) as server:
        server.objects, server.is_dropping = {}, False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        options = {
            "bucket_name": "board",
            "location": "site",
            "endpoint_url": f"http://127.0.0.1:{server.server_port}",
            "region_name": "us-east-1",
            "access_key": "test",
            "secret_key": "test",
        }
        backend = {"BACKEND": "leaderboard.config.s3.Bucket", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": backend}
        yield server
        server.shutdown()


def sides(packing="plain"):
    """Return the test set's 120 rows, and 20 more for a draw to take."""
    pack = PACKINGS[packing]
    return {
        "source": upload(pack(texts.encoded(texts.sources(140))), "c.en"),
        "reference": upload(pack(texts.encoded(texts.reference(140))), "c.de"),
    }


def new_corpus(campaign, packing="plain"):
    return files.save(campaign.users["olga"], campaign.task, sides(packing).items(), choose=False)


def request_each_job(campaign, packing="plain"):
    """Return each job that reads stored files, with its page and the button that repeats it."""
    corpus = new_corpus(campaign, packing)
    draw = drawing.start_draw(corpus, sampling.Plan(size=10))
    queue.request(Job.Kind.TRAINING, corpus.pk)
    check = overlap.start(campaign.test_set, sides(packing)["source"])
    return [
        (queue.find("survey", corpus.pk), corpus.get_absolute_url(), "survey"),
        (queue.find("draw", draw.pk), draw.get_absolute_url(), "redo"),
        (queue.find("training", corpus.pk), corpus.get_absolute_url(), "training"),
        (queue.find("overlap", check.pk), check.get_absolute_url(), "retry"),
    ]


def assert_each_gave_up_and_can_be_repeated(campaign, jobs, cause):
    for job, page, action in jobs:
        job.refresh_from_db()
        assert (job.state, job.attempts) == ("failed", runner.MAX_ATTEMPTS)
        assert cause in job.error and "damaged" not in job.error
        shown = campaign.page(page, "olga")
        assert cause in shown and f'value="{action}"' in shown
        campaign.post("olga", page, action=action)
        work()
        job.refresh_from_db()
        assert job.state == "done"
    assert "120 of 120 segments" in campaign.page(jobs[-1][1], "olga")


def stored_files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def fail_with(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def fail_midway(monkeypatch, number):
    """Let every save to the disk write a little, and then fail."""

    def save(storage, name, content):
        path = Path(storage.path(name))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"half")
        fail_with(number)()

    monkeypatch.setattr(FileSystemStorage, "_save", save)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_dropped_connection_is_tried_again_and_keeps_the_upload(
    campaign, bucket, packing, django_capture_on_commit_callbacks
):
    jobs = request_each_job(campaign, packing)
    bucket.is_dropping = True
    with django_capture_on_commit_callbacks(execute=True):
        work()
    assert len(bucket.objects) == 3
    bucket.is_dropping = False
    assert_each_gave_up_and_can_be_repeated(campaign, jobs, "could not be read")


def test_a_new_corpus_is_kept_though_the_bucket_cannot_be_read_just_then(campaign, bucket):
    bucket.is_dropping = True
    corpus = new_corpus(campaign, "gzip")
    job = queue.find("survey", corpus.pk)
    runner.perform(Lease.claim(job.pk))
    columns = campaign.page(f"{corpus.get_absolute_url()}columns/", "olga")
    assert "c.de could not be read" in columns
    bucket.is_dropping = False
    work()
    assert "140 segments" in campaign.page(corpus.get_absolute_url(), "olga")


def test_a_disk_that_is_not_mounted_yet_costs_no_upload(campaign, settings, tmp_path):
    jobs = request_each_job(campaign)
    settings.MEDIA_ROOT = tmp_path / "elsewhere"
    work()
    settings.MEDIA_ROOT = tmp_path
    assert_each_gave_up_and_can_be_repeated(campaign, jobs, "the stored file is not there")


def test_a_file_that_cannot_be_opened_is_tried_again(campaign, monkeypatch):
    jobs = request_each_job(campaign)
    with monkeypatch.context() as broken:
        broken.setattr(FileSystemStorage, "_open", fail_with(errno.EIO))
        work()
    assert_each_gave_up_and_can_be_repeated(campaign, jobs, "Input/output error")


def test_training_data_that_cannot_be_saved_leaves_no_half_file(campaign, monkeypatch, tmp_path):
    corpus = new_corpus(campaign)
    queue.request(Job.Kind.TRAINING, corpus.pk)
    fail_midway(monkeypatch, errno.ENOSPC)
    work()
    error = queue.find("training", corpus.pk).error
    assert "5 attempts: training.zip could not be saved: No space left" in error
    assert len(stored_files(tmp_path)) == 2 and not TrainingData.objects.exists()


@pytest.mark.parametrize(("number", "status"), [(errno.EIO, 503), (errno.ENOSPC, 507)])
def test_an_upload_that_cannot_be_saved_is_not_called_bad(
    campaign, monkeypatch, tmp_path, number, status
):
    fail_midway(monkeypatch, number)
    client = campaign.client("olga")
    client.raise_request_exception = False
    source, reference = sides().values()
    assert (
        client.post(NEW_CORPUS, {"source": source, "references": reference}).status_code == status
    )
    training = {"action": "overlap", "file": sides()["source"]}
    assert client.post("/manage/mt/test-sets/en-de/design/", training).status_code == status
    assert not (stored_files(tmp_path) or Corpus.objects.exists() or OverlapCheck.objects.exists())


def test_a_file_that_cannot_be_deleted_hides_no_refusal(
    campaign, monkeypatch, django_capture_on_commit_callbacks
):
    check = overlap.start(campaign.test_set, upload(gzip.compress(b"a line\n")[:-9]))
    monkeypatch.setattr(FileSystemStorage, "delete", fail_with(errno.EIO))
    with django_capture_on_commit_callbacks(execute=True):
        work()
    page = campaign.page(check.get_absolute_url(), "olga")
    assert "damaged or cut short" in page and "Try again" not in page


def test_a_refused_training_file_is_closed_before_it_is_deleted(campaign, monkeypatch):
    """Windows refuses to delete a file that is open."""
    check = overlap.start(campaign.test_set, upload(b"a line\n" * 50_000 + b"\xff\n"))
    streams, open_at_deletion = [], []

    def open_and_note(storage, name, mode):
        streams.append(Path(storage.path(name)).open(mode))  # noqa: SIM115
        return File(streams[-1])

    def note_deletion(field):
        open_at_deletion.append([stream for stream in streams if not stream.closed])

    monkeypatch.setattr(FileSystemStorage, "_open", open_and_note)
    monkeypatch.setattr(overlap.uploads, "delete_on_commit", note_deletion)
    work()
    assert "is not UTF-8" in queue.find("overlap", check.pk).error
    assert streams and open_at_deletion == [[]]

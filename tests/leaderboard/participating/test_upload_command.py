"""`deadheat submit` without --test-set. Its requests go straight to the site in this process."""

import json
import shutil
from pathlib import Path

import httpx
import pytest
from django.test import Client

from leaderboard.models import Submission
from tests import texts
from tests.leaderboard.campaign import work
from tests.leaderboard.cli.offline.running import run
from tests.leaderboard.participating.uploading import output, stored


@pytest.fixture
def submit(pairs, tmp_path, monkeypatch):
    def answer(request):
        work()
        reply = Client().generic(
            request.method,
            request.url.path,
            request.read(),
            request.headers.get("Content-Type", ""),
            headers=pairs.token("ada"),
        )
        return httpx.Response(reply.status_code, content=reply.content)

    transport = httpx.MockTransport(answer)
    monkeypatch.setattr("leaderboard.cli.site_client.transport_to", lambda url: transport)
    monkeypatch.chdir(tmp_path)
    for seed, slug in enumerate(("en-de", "en-fr")):
        Path("big", slug).mkdir(parents=True)
        Path("big", slug, "hyp.txt").write_bytes(texts.encoded(output(seed)))
    target = ("--url", "http://testserver", "--token", "t", "--task", "mt")
    return lambda *arguments: run("submit", *target, *arguments)


def test_a_folder_is_sent_and_each_result_is_printed(submit):
    result = submit("big")
    assert result.exit_code == 0 and "no file for cs-pl" in result.stderr
    lines = result.stdout.splitlines()
    assert lines[::2] == [f"big/{slug}/hyp.txt -> {slug}: ranked" for slug in ("en-de", "en-fr")]
    assert all("bleu" in line for line in lines[1::2])
    assert stored() == {"en-de": output(0), "en-fr": output(1)}


@pytest.mark.parametrize("target", [(), ("--test-set", "en-de")])
def test_columns_are_chosen_by_options_and_the_reading_is_printed(submit, target):
    rows = [json.dumps({"id": "x", "greedy": text[3:], "beam": text}) for text in output(2)]
    Path("en-de.jsonl").write_bytes(texts.encoded(rows))
    assert "--output-column" in submit(*target, "en-de.jsonl").stderr
    choice = (*target, "--output-column", "beam", "--id-column", "none", "en-de.jsonl")
    for result in (submit("--check", *choice), submit(*choice)):
        assert "“beam”" in result.stderr and "“beam”" not in result.stdout
    assert stored() == {"en-de": output(2)}


def test_files_keep_their_folders_and_an_archive_of_them_is_a_repeat(submit):
    submit("--wait", "0", "big/en-de/hyp.txt", str(Path("big/en-fr/hyp.txt").absolute()))
    shutil.make_archive("big", "gztar", "big")
    reply = json.loads(submit("--format", "json", "big.tar.gz").stdout)
    assert [(one["name"], one["repeat"]) for one in reply["submissions"]] == [("big", True)] * 2


def test_a_check_stores_nothing_and_a_refusal_has_a_line_for_each_file(submit):
    checked = submit("--check", "big/en-fr/hyp.txt")
    assert checked.stdout == "big/en-fr/hyp.txt -> en-fr: fits, 12 segments\n"
    Path("big/en-de/hyp.txt").write_text("short")
    Path("big/stray.txt").write_text("stray")
    refused = submit("big")
    assert refused.exit_code == 1 and "has 1 line" in refused.stderr
    assert "\nbig/stray.txt matches no open test set.\n" in refused.stderr
    assert not Submission.objects.exists()


def test_one_test_set_takes_one_file(submit):
    assert submit("--test-set", "en-de", "big").exit_code == 2
    assert "hyp: ranked" in submit("--test-set", "cs-pl", "big/en-de/hyp.txt").stdout

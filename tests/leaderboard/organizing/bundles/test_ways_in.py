"""Importing by the pages, the API and the command."""

import shutil

import pytest
from click.testing import CliRunner
from django.test import Client

from leaderboard.cli import main
from leaderboard.models import Task, TestSet
from tests.leaderboard.campaign import errors, said, upload
from tests.leaderboard.organizing.bundles.samples import in_folder, listed_test_set, zipped

BUNDLE = listed_test_set("more", 'baselines = { Good = "runs/good.de" }')


def bundle(toml=BUNDLE):
    return upload(zipped(toml), "bundle.zip")


def test_the_page_makes_a_task_that_its_sender_organizes(campaign):
    assert "/new-task/bundle/" in campaign.page("/new-task/", "olga")
    response = campaign.post("olga", "/new-task/bundle/", slug="new", file=bundle())
    assert response.redirect_chain == [("/manage/new/", 302)]
    assert "with 1 test set and 1 baseline" in said(response)


def test_the_page_for_a_new_task_never_touches_one_that_exists(campaign):
    response = campaign.post("olga", "/new-task/bundle/", slug="mt", file=bundle())
    assert errors(response) == "Another task has this address."
    assert TestSet.objects.count() == 1


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (zipped(BUNDLE), "The bundle would add 1 test set and 1 baseline."),
        (zipped('"<b>" = 1'), "<li>task.toml, &lt;b&gt;: There is no such key."),
        (b"PK\x03\x04 broken", "bundle.zip"),
        (b"title = 'x'", "is no bundle"),
    ],
    ids=range(4),
)
def test_a_check_shows_the_outcome_and_saves_nothing(campaign, headers, content, shown):
    data = {"file": upload(content, "bundle.zip"), "action": "check"}
    response = campaign.client("olga").post("/manage/mt/bundle/", data, headers=headers)
    assert shown in response.text
    assert ("<form" in response.text) == (not headers)
    assert TestSet.objects.count() == 1


def test_the_api_imports_into_a_task_or_as_a_new_one(campaign):
    tried = campaign.api("olga", "post", "/mt/import", file=bundle(), dry_run=True).json()
    assert (tried["dry_run"], TestSet.objects.count()) == (True, 1)
    done = campaign.api("olga", "post", "/mt/import", file=bundle()).json()
    assert done["test_sets"] == tried["test_sets"]
    assert done["test_sets"][0]["new_baselines"] == ["Good"]
    for slug, status in (("new", 200), ("new", 422), ("not a slug", 422)):
        data = {"slug": slug, "file": bundle()}
        assert (
            Client().post("/api/v1/import", data, headers=campaign.token("olga")).status_code
            == status
        )
    assert TestSet.objects.count() == 3


@pytest.fixture
def run(db, monkeypatch, tmp_path):
    monkeypatch.setattr("leaderboard.cli.site.open_site", lambda data_dir: None)
    monkeypatch.chdir(tmp_path)
    in_folder(tmp_path / "bundle", BUNDLE)
    return lambda words: CliRunner().invoke(main, ["import", *words.split()])


@pytest.mark.parametrize("path", ["bundle", "bundle/task.toml", "packed.zip", "packed.tar.gz"])
def test_the_command_takes_a_folder_or_an_archive(run, path):
    for format in ("zip", "gztar"):
        shutil.make_archive("packed", format, ".", "bundle")
    assert "Nothing was saved" in run(f"--task new --bundle {path} --dry-run").stdout
    assert run(f"--task new --bundle {path}").stdout.splitlines() == [
        "more: 12 segments, 1 reference, 1 new baseline. Participants can get the source.",
        "Added the task “new”, with 1 test set and 1 baseline. See /tasks/new/",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--task new --bundle bundle -m ter", "'--metrics' does not go with --bundle"),
        ("--task new --bundle bundle/data", "it has no task.toml"),
        ("--task a/b --bundle bundle", "The task's slug"),
        ("--task new --lang de", "Missing option '--test-set'"),
    ],
)
def test_the_command_says_what_is_wrong(run, words, message):
    result = run(words)
    assert result.exit_code != 0
    assert message in result.stderr
    assert not Task.objects.exists()


def test_the_command_puts_files_into_the_named_phase(run, campaign):
    campaign.add_phase("dev")
    files = "--test-set more --lang de --source bundle/data/source.en"
    assert "Name the phase: main or dev" in run(f"--task mt {files}").stderr
    for task in ("mt", "new"):
        assert run(f"--task {task} --phase dev {files}").exit_code == 0
        assert TestSet.objects.get(task__slug=task, slug="more").phase.slug == "dev"
    assert "exists in the phase “dev”" in run(f"--task mt --phase main {files}").stderr

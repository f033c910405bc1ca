"""A bad bundle changes nothing, and each of its faults is named with its place."""

import gzip
from dataclasses import replace

import pytest

from leaderboard.models import Event, Phase, Task, TestSet
from leaderboard.organizing.bundles import importing, preparing
from leaderboard.organizing.bundles.faults import BundleError
from leaderboard.organizing.bundles.files import at_path
from scoring.errors import InputError
from tests.leaderboard.organizing.bundles.samples import (
    FILES,
    in_folder,
    listed_test_set,
    load,
    load_zip,
    zipped,
)

pytestmark = pytest.mark.django_db

BAD = """
titel = "Typo"
tracks = ["open"]
metrics = ["blue"]
quota_daily = "5"

[[phases]]
slug = "dev"
opens_at = 2027-02-01T00:00:00
deadline = 2027-01-01T00:00:00

[[phases]]
slug = "test"
board = "parts"
deadline = 2027-01-01

[[questions]]
key = "size"

[[test_sets]]
slug = "a"
phase = "dev"
target_lang = "de"
source = "data/source.en"
references = ["short.de", "data/reff.de"]
documents = "short.de"
method = { alpha = 5 }
[test_sets.baselines]
Short = "short.de"
Other = { file = "runs/good.de", track = "opn" }
GPT-3.5 = "runs/good.de"

[[test_sets]]
slug = "b"
phase = "tset"
source = "../source.en"
baselines = { Gone = "/runs/good.de" }
"""
FAULTS = [
    ("titel", "Did you mean “title”?"),
    ("metrics", "blue"),
    ("quota_daily", "must be a whole number, not the text “5”"),
    ("phase “dev”, deadline", "must come after the opening"),
    ("phase “test”, board", "Did you mean “part”?"),
    ("phase “test”, deadline", "a date with a time of day"),
    ("question “size”, text", "missing"),
    ("test set “a”, references", "Did you mean “data/ref.de”?"),
    ("test set “a”, references", "short.de has 2 lines"),
    ("test set “a”, documents", "short.de has 2 lines"),
    ("test set “a”, method, alpha", "between 0 and 1"),
    ("test set “a”, baseline “Short”", "short.de has 2 lines"),
    ("test set “a”, baseline “Other”, track", "Did you mean “open”?"),
    ("test set “a”, baseline “GPT-3”", "in quotation marks"),
    ("test set “b”, target_lang", "missing"),
    ("test set “b”, phase", "no phase “tset”"),
    ("test set “b”, source", "leads outside the bundle"),
    ("test set “b”, baseline “Gone”", "leads outside the bundle"),
]


def test_every_fault_is_named_once_with_its_place():
    with pytest.raises(BundleError) as refusal:
        load(BAD, {"short.de": "one\ntwo\n"})
    found = refusal.value.faults
    for place, problem in FAULTS:
        assert any(one.startswith(f"task.toml, {place}: ") and problem in one for one in found), (
            place
        )
    assert len(found) == len(FAULTS)
    assert not Task.objects.exists()


def test_a_task_that_exists_is_left_as_it_was(campaign):
    before = Event.objects.count()
    toml = (
        'tracks = ["x"]\n[[phases]]\nslug = "new"' + listed_test_set("fine") + listed_test_set("?")
    )
    with pytest.raises(BundleError, match="1 fault"):
        load(toml, slug="mt")
    assert (Task.objects.get().tracks, Phase.objects.count()) == ([], 1)
    assert Event.objects.count() == before


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ("title = ", "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ('[test_sets]\nslug = "a"', r"Start each with \[\[test_sets]]"),
        ('title = "a\\u0000"', "NUL"),
        ("a." * 5000 + "a = 1", "nested too deeply"),
        ('metric_options = { lang = "a\\u0000" }', "lang: This holds a NUL"),
        ("time_zone = 'Mars'", "not a known time zone"),
        ("deadline = 0001-01-01T00:00:00+05:00", "out of range"),
        (listed_test_set() * 2, "2 of them are called “en-de”"),
        (listed_test_set(more="metrics = []"), "at least one metric"),
        (listed_test_set(more='dropped = "1-12"'), "No segment would be left"),
        (listed_test_set(more='dropped = "13"'), "out of range"),
        (listed_test_set(more='public_part = "data/ref.de"'), "“public” or “hidden”"),
        (listed_test_set(more='baselines = { " " = "runs/good.de" }'), "cannot be blank"),
        ('[[phases]]\nslug = "a"\n[[phases]]\nslug = "b"' + listed_test_set(), "Name the phase"),
        ('[[questions]]\ntext = "A?"\nkind = "one"', "question 1, options: List the options"),
        ("".join(f"key{n} = 1\n" for n in range(600)), "has at least 500 faults"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(toml, fault):
    with pytest.raises(BundleError, match=fault):
        load(toml)


def test_a_test_set_that_is_deleted_while_the_bundle_is_read_is_named(monkeypatch):
    load(listed_test_set())
    prepare = preparing.prepare

    def prepare_and_delete(*arguments):
        prepared = prepare(*arguments)
        TestSet.objects.all().delete()
        return prepared

    monkeypatch.setattr(preparing, "prepare", prepare_and_delete)
    with pytest.raises(BundleError, match="“en-de”: It was deleted meanwhile"):
        load(listed_test_set(more='baselines = { Good = "runs/good.de" }'))


def test_a_bundle_as_people_save_it_is_read():
    toml = "\ufeff" + listed_test_set().replace("\n", "\r\n").replace(
        '"data/ref.de"', r"'.\data\ref.de'"
    )
    clutter = {".DS_Store": "x", "__MACOSX/._task.toml": "x"}
    assert load_zip(zipped(toml, clutter, folder="my task/")).test_sets[0].references == 1


@pytest.mark.parametrize("link", ["data/ref.de", "task.toml"])
def test_a_link_cannot_lead_out_of_a_folder(tmp_path, link):
    folder = in_folder(tmp_path / "bundle", listed_test_set())
    (folder / link).symlink_to((folder / link).rename(tmp_path / "outside"))
    with pytest.raises(BundleError, match="leads outside the bundle, by a symbolic link"):
        importing.load(None, at_path(folder), "new")


def test_a_link_within_a_folder_is_followed(tmp_path):
    folder = in_folder(tmp_path, listed_test_set())
    (folder / "data/ref.de").symlink_to((folder / "data/ref.de").rename(folder / "moved"))
    assert importing.load(None, at_path(folder), "new").test_sets[0].references == 1


def test_a_path_in_an_archive_cannot_lead_out_of_it():
    with pytest.raises(InputError, match=r"has “\.\.” in its path"):
        load(listed_test_set(), {"../other": "x"})


def test_the_limit_on_size_holds_for_all_files_together(settings, tmp_path):
    settings.LIMITS = replace(settings.LIMITS, unpacked_bytes=sum(map(len, FILES.values())) + 2000)
    assert load(listed_test_set(), dry_run=True).is_new
    named_often = "".join(listed_test_set(f"s{n}") for n in range(6))
    for bundle in (
        lambda: load(
            listed_test_set(), {f"unused{n}.gz": gzip.compress(b"x" * 900) for n in range(3)}
        ),
        lambda: load(named_often),
        lambda: importing.load(None, at_path(in_folder(tmp_path, named_often)), "new"),
    ):
        with pytest.raises(InputError, match="DEADHEAT_MAX_UNPACKED_BYTES"):
            bundle()

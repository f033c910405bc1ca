"""What a bundle makes, and what it may do to a task that exists."""

from datetime import UTC, datetime

import pytest

from leaderboard.evaluation import versions
from leaderboard.models import Event, Job, Submission, Task, TestSet
from leaderboard.organizing import tasks
from leaderboard.organizing.bundles.faults import BundleError
from tests import texts
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.organizing.bundles.samples import SIZE, listed_test_set, load
from tests.shared import ROOT

pytestmark = pytest.mark.django_db

GOOD = 'baselines = { Good = "runs/good.de" }'
WHOLE = f"""
title = "Example 2027"
time_zone = "Europe/Prague"
tracks = ["open", "constrained"]
quota_daily = 3
metrics = ["chrF++", "bleu"]
method = {{ resamples = 50 }}

[[phases]]
slug = "dev"
official = false

[[phases]]
slug = "test"
title = "The real thing"
opens_at = 2999-05-01T12:00:00
board = "part"
quota_daily = 1

[[questions]]
key = "size"
text = "How large is the model?"
kind = "one"
options = ["small", "large"]
public = false

[[questions]]
text = "Base model"

{listed_test_set("dev", 'phase = "dev"')}
documents = "data/docs.tsv"
[test_sets.baselines]
"GPT-3.5" = "runs/good.de"
Weak = {{ file = "runs/weak.de", track = "open", description = "Mostly wrong" }}

{listed_test_set("test", 'phase = "test"')}
counts_overall = false
metrics = ["bleu"]
metric_options = {{ lowercase = true }}
method = {{ seed = 7 }}
"""


def test_a_bundle_makes_a_whole_task(client):
    assert load(WHOLE).summary == "Added the task “new”, with 2 test sets and 2 baselines."
    task = Task.objects.get()
    assert (task.title, task.visibility) == ("Example 2027", "public")
    assert list(
        task.phases.values_list("title", "official", "board", "quota_daily", "opens_at")
    ) == [
        ("Dev", False, "whole", 3, None),
        ("The real thing", True, "part", 1, datetime(2999, 5, 1, 10, tzinfo=UTC)),
    ]
    assert list(task.questions.values_list("key", "options", "public")) == [
        ("size", ["small", "large"], False),
        ("base-model", [], True),
    ]
    dev, test = task.test_sets.all()
    assert [measure.name for measure in dev.version.measures] == ["chrf++", "bleu"]
    assert versions.whole(dev.version).domains[0] == "news"
    assert (test.phase.slug, test.counts_overall) == ("test", False)
    assert (test.method.resamples, test.method.seed) == (50, 7)
    assert (test.version.options.lowercase, test.version.options.lang) == (True, "de")
    assert not Event.objects.filter(public=True).exists(), "no rule changed while it was under way"
    work()
    ranking = client.get("/api/v1/tasks/new/test-sets/dev/ranking").json()["rankings"][0]
    assert [(one["name"], one["track"]) for one in ranking["systems"]] == [
        ("GPT-3.5", ""),
        ("Weak", "open"),
    ]
    assert client.get("/tasks/new/test/source").status_code == 403
    assert client.get("/tasks/new/dev/references/1").status_code == 403


def test_the_example_on_the_page_can_be_imported():
    text = texts.encoded(texts.sources(SIZE))
    files = dict.fromkeys(["data/dev.es", "data/dev.gn", "runs/copy.gn"], text)
    report = load((ROOT / "templates/bundles/example.toml").read_text(), files)
    assert report.test_sets[0].new_baselines == ["Copy"]


def test_a_bundle_with_one_phase_for_practice_is_open_at_once(client):
    toml = """
    title = "Example 2027"
    metrics = ["chrf++", "bleu"]
    phases = [{ slug = "dev", official = false }]
    """
    load(toml + listed_test_set(more=f'phase = "dev"\n{GOOD}'))
    work()
    rankings = client.get("/api/v1/tasks/new/test-sets/en-de/ranking").json()["rankings"]
    assert [(one["metric"], one["systems"][0]["name"]) for one in rankings] == [
        ("chrf++", "Good"),
        ("bleu", "Good"),
    ]
    assert list(Task.objects.values_list("phases__slug", "phases__official")) == [("dev", False)]


def test_a_dry_run_tells_what_would_come_out_and_saves_nothing():
    report = load(WHOLE, dry_run=True)
    assert (
        report.summary == "The bundle would add the task “new”, with 2 test sets and 2 baselines."
    )
    assert [test_set.participants_get for test_set in report.test_sets] == [
        "the source",
        "nothing until 1 May 2999, 12:00 (Europe/Prague)",
    ]
    assert not Task.objects.exists()
    assert not Job.objects.exists()


@pytest.mark.parametrize(("asked", "scored"), [("", 10), ("drop_blank_references = true", 9)])
def test_segments_are_dropped_as_asked(asked, scored):
    reference = texts.reference(SIZE)
    reference[4] = ""
    load(asked + listed_test_set(more='dropped = "1-2"'), {"data/ref.de": texts.encoded(reference)})
    assert TestSet.objects.get().version.scored_count == scored


def test_a_repeat_adds_only_what_is_new():
    load(WHOLE)
    repeat = load(WHOLE)
    assert (repeat.summary, repeat.warnings) == ("The bundle has nothing that the task lacks.", [])
    assert load(WHOLE + GOOD).summary == "Added 0 test sets and 1 baseline."
    assert (TestSet.objects.count(), Submission.objects.count()) == (2, 3)


def test_a_repeat_keeps_the_tasks_settings_and_says_so():
    load(WHOLE)
    changes = {"2027": "2028", "quota_daily = 1": "quota_daily = 9", "seed = 7": "seed = 8"}
    changes |= {"How large": "How big", '"constrained"': '"tiny"'}
    changed = WHOLE
    for old, new in changes.items():
        changed = changed.replace(old, new)
    assert [warning.partition(",")[0] for warning in load(changed, slug="new").warnings] == [
        "The task keeps its own title",
        "The phase “The real thing” keeps its own quota_daily",
        "The question “size” keeps its own text",
        "The test set “test” keeps its own method",
    ]
    task = Task.objects.get()
    assert (task.title, task.tracks) == ("Example 2027", ["open", "constrained", "tiny"])
    assert task.phases.get(slug="test").quota_daily == 1


@pytest.mark.parametrize(
    ("path", "fault"),
    [("data/ref.de", "with other references"), ("runs/good.de", "“Good” with other text")],
)
def test_a_repeat_never_replaces_text(path, fault):
    load(listed_test_set(more=GOOD))
    with pytest.raises(BundleError, match=fault):
        load(listed_test_set(more=GOOD), {path: texts.encoded(texts.output(0.4, count=SIZE))})


def test_an_empty_task_takes_the_settings_but_keeps_its_title_and_audience():
    values = {"slug": "new", "title": "Mine", "visibility": "draft", "quota_total": 7}
    first_phase = tasks.create_from(None, values).phases.get()
    report = load('visibility = "public"' + WHOLE)
    task = Task.objects.get()
    assert (task.title, task.visibility, task.time_zone) == ("Mine", "draft", "Europe/Prague")
    assert "keeps its own title and visibility" in report.warnings[0]
    assert "Added the phase “The real thing”." in report.changes
    first_phase.refresh_from_db()
    assert (first_phase.slug, first_phase.official, first_phase.quota_total) == ("dev", False, 7)
    assert task.phases.count() == 2


def test_an_empty_task_becomes_a_draft_if_the_bundle_is_one():
    tasks.create_from(None, {"slug": "new", "title": "Mine"})
    load('visibility = "draft"' + listed_test_set())
    assert Task.objects.get().visibility == "draft"


@pytest.mark.parametrize(
    ("settings", "top", "fault"),
    [
        ({}, "opens_at = 2999-01-01T00:00:00", "has opened already"),
        ({}, 'visibility = "draft"', "more people would see"),
        ({"releases_data": True}, "", "references would come out at once"),
        (
            {"releases_data": True, "results_at": hours(-1)},
            "releases_data = true\nresults_at = 2999-01-01T00:00:00",
            "references would come out at once",
        ),
    ],
)
def test_a_running_task_gives_out_nothing_that_the_bundle_keeps_back(
    campaign, settings, top, fault
):
    campaign.set(**settings)
    with pytest.raises(BundleError, match=fault):
        load(top + listed_test_set("more"), slug="mt")
    assert TestSet.objects.count() == 1


def test_a_bundle_may_say_that_its_references_are_to_come_out(campaign):
    campaign.set(releases_data=True)
    report = load("releases_data = true" + listed_test_set("more"), slug="mt")
    assert report.test_sets[0].participants_get == "source, references and outputs"


def test_a_new_phase_is_added_to_a_running_task(campaign):
    load(
        '[[phases]]\nslug = "next"\nopens_at = 2999-01-01T00:00:00' + listed_test_set("more"),
        slug="mt",
    )
    assert dict(TestSet.objects.values_list("slug", "phase__slug")) == {
        "en-de": "main",
        "more": "next",
    }

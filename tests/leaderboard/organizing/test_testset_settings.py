"""A test set's phase, its blank references, and settings for many test sets at once."""

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet
from leaderboard.organizing import outside_scores, testset_settings
from tests import texts
from tests.leaderboard.campaign import errors, file, hours, said, upload, work
from tests.leaderboard.organizing.test_testsets import DETAILS, here
from tests.leaderboard.web.open_forms import OpenForm

SETTINGS = "/manage/mt/test-sets/en-de/settings/"
WITH_BLANKS = ["", *texts.reference()[1:-1], ""]


def metrics():
    return {
        one.slug: [measure.name for measure in one.version.measures]
        for one in TestSet.objects.all()
    }


def review(campaign, references=None):
    files = {
        "source": upload(texts.sources()),
        "references": upload(references or texts.reference()),
    }
    return campaign.post("olga", "/manage/mt/uploads/new/", **files)


def add_by_api(campaign, **fields):
    files = {"source": upload(texts.sources()), "references": upload(WITH_BLANKS)}
    return campaign.api(
        "olga", "post", "/mt/test-sets", slug="new", target_lang="de", **files, **fields
    )


@pytest.fixture
def phased(campaign):
    """The open phase has en-de and en-zh, and one that has not opened has `later`."""
    campaign.add_phase("test", opens_at=hours(24))
    campaign.add_test_set("later", phase="test")
    fields = {"slug": "en-zh", "target_lang": "zh", "phase": "main"}
    files = {"source": upload(texts.sources()), "references": upload(texts.reference())}
    assert campaign.api("olga", "post", "/mt/test-sets", **fields, **files).status_code == 201
    return campaign


def test_a_task_with_one_phase_and_test_set_is_asked_nothing_more(campaign):
    assert not {"phase", "drop_blank"} & set(review(campaign).context["form"].fields)
    form = campaign.client("olga").get(SETTINGS).context["form"]
    assert not {"phase", "apply_to"} & set(form.fields)


def test_of_several_phases_none_is_chosen_for_the_organizer(phased):
    page = review(phased)
    assert "Main phase: the source comes out at once" in page.text
    assert page.context["form"]["phase"].value() is None
    assert "Choose the phase" in errors(phased.post("olga", here(page), **DETAILS))
    assert "Name the phase" in add_by_api(phased).json()["detail"]
    phased.post("olga", here(page), **DETAILS, phase="test")
    assert phased.client().get("/tasks/mt/new/source").status_code == 403
    listed = phased.api(None, "get", "/mt/test-sets", phase="test").json()["items"]
    assert [(one["slug"], one["phase"]) for one in listed] == [("later", "test"), ("new", "test")]


def test_a_test_set_moves_until_a_team_has_entered_it(phased):
    phased.post("olga", SETTINGS, **DETAILS, phase="test")
    assert phased.test_set.phase.slug == "test"
    moved = phased.api("olga", "patch", "/mt/test-sets/en-de", {"phase": "main"})
    assert moved.json()["phase"] == "main"
    phased.submit("ada", "Aurora")
    body = {"phase": "test", "title": "Other", "metrics": ["chrf"]}
    refused = phased.api("olga", "patch", "/mt/test-sets/en-de", body)
    assert "must stay in its phase" in refused.json()["detail"]
    assert (phased.test_set.title, metrics()["en-de"]) == ("New", ["rougeL", "bleu"])


@pytest.mark.parametrize("way", ["page", "API", "later reference"])
def test_dropping_blank_references_keeps_the_length_of_outputs(campaign, way):
    if way == "page":
        page = review(campaign, WITH_BLANKS)
        assert "Drop the 2 segments with only blank references" in page.text
        campaign.post("olga", here(page), **DETAILS, drop_blank="on")
    elif way == "API":
        add_by_api(campaign, drop_blank_references=True)
    else:
        campaign.add_test_set("new", references=[])
        fields = {"file": upload(WITH_BLANKS), "drop_blank_references": True}
        campaign.api("olga", "post", "/mt/test-sets/new/references", **fields)
    assert TestSet.objects.get(slug="new").version.scored_numbers() == list(range(2, 120))
    assert len(campaign.page("/tasks/mt/new/source").splitlines()) == 120
    campaign.send("ada", ["No match", *WITH_BLANKS[1:-1], "No match"], test_set="new")
    assert campaign.rankings(test_set="new")[0]["systems"][0]["score"] == pytest.approx(100)


def test_blank_references_are_scored_unless_the_organizer_drops_them(campaign):
    add_by_api(campaign)
    assert TestSet.objects.get(slug="new").version.scored_count == 120


def test_settings_go_to_the_phase_or_the_task_and_each_keeps_its_language(phased):
    chosen = DETAILS | {"official": "chrf", "lowercase": "on", "alpha": 0.01}
    assert "for 2 test sets" in said(phased.post("olga", SETTINGS, **chosen, apply_to="phase"))
    assert metrics() == {
        "en-de": ["chrf", "bleu"],
        "later": ["bleu", "chrf"],
        "en-zh": ["chrf", "bleu"],
    }
    chinese = TestSet.objects.get(slug="en-zh")
    assert {"tok:zh", "case:lc"} <= set(chinese.version.measures[1].signature.split("|"))
    assert (chinese.title, chinese.method.alpha) == ("en-zh", 0.01)
    phased.post("olga", SETTINGS, **chosen, apply_to="task")
    assert metrics()["later"] == ["chrf", "bleu"]


def test_outside_scores_stay_with_their_test_set(entered):
    entered.add_test_set("other")
    ratings = file([f"Aurora\t{n}\t{n % 5}" for n in range(1, 121)])
    olga = entered.users["olga"]
    outside_scores.upload(
        olga, entered.test_set, ratings, label="Human", higher_is_better=True, official=True
    )
    work()
    human = metrics()["en-de"][0]
    entered.post("olga", SETTINGS, **DETAILS | {"official": human}, apply_to="task")
    assert metrics() == {"en-de": [human, "bleu"], "other": ["bleu"]}
    entered.api("olga", "patch", "/mt/test-sets", {"metrics": ["chrf"]})
    assert metrics() == {"en-de": [human, "chrf"], "other": ["chrf"]}
    refused = entered.api("olga", "patch", "/mt/test-sets", {"metrics": ["bleu", human]})
    assert "because of “other”" in refused.json()["detail"]
    assert metrics() == {"en-de": [human, "chrf"], "other": ["chrf"]}


def test_the_api_changes_only_the_given_settings_of_a_phase(phased):
    body = {"metric_options": {"lowercase": True}, "resamples": 200}
    reply = phased.api("olga", "patch", "/mt/test-sets?phase=main", body).json()
    assert [one["slug"] for one in reply] == ["en-de", "en-zh"]
    assert all(one["metric_options"]["lowercase"] for one in reply)
    body = {"metric_options": {"smooth": "none"}}
    reply = phased.api("olga", "patch", "/mt/test-sets", body).json()
    found = [
        (one["metric_options"]["lowercase"], one["method"]["resamples"] == 200) for one in reply
    ]
    assert found == [(True, True), (False, False), (True, True)]
    for bad in ({"alpha": 7, "metrics": ["chrf"]}, {"title": "All"}, {"metrics": []}):
        assert phased.api("olga", "patch", "/mt/test-sets", bad).status_code == 422
    assert metrics()["en-de"] == ["bleu", "chrf"]


def test_a_new_test_set_starts_from_the_last_ones_settings(campaign):
    body = {"metrics": ["chrf++", "bleu"], "metric_options": {"lowercase": True}, "seed": 7}
    campaign.api("olga", "patch", "/mt/test-sets/en-de", body | {"title": "<b>Last</b>"})
    page = review(campaign)
    shown = [page.context["form"][name].value() for name in ("official", "lowercase", "seed")]
    assert shown == ["chrf++", True, 7]
    assert "start as in “&lt;b&gt;Last" in page.text


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, ["autorank", "bleu", "chrf"]),
        ({"autorank": None, "official": "bleu"}, ["bleu", "chrf"]),
    ],
)
def test_a_new_test_set_inherits_autorank_unless_it_is_unticked(campaign, edits, expected):
    body = {"metrics": ["autorank", "bleu", "chrf"], "autorank": ["chrf", "bleu"]}
    campaign.api("olga", "patch", "/mt/test-sets/en-de", body)
    page = review(campaign)
    form = OpenForm(
        campaign.client("olga"), page.redirect_chain[-1][0], "Create the test set", page.text
    )
    form.send(slug="new", title="New", target_lang="cs", **edits)
    assert metrics()["new"] == expected
    parts = TestSet.objects.get(slug="new").version.measures[0].parts
    assert parts == (() if edits else ("chrf", "bleu"))


def test_autorank_over_uploaded_scores_is_not_inherited(entered):
    scores = file(["Aurora\t1\t3", "Weak\t1\t2"])
    olga = entered.users["olga"]
    outside_scores.upload(olga, entered.test_set, scores, label="People", higher_is_better=True)
    body = {"metrics": ["autorank", "chrf", "people"], "autorank": ["chrf", "people"]}
    entered.api("olga", "patch", "/mt/test-sets/en-de", body)
    form = review(entered).context["form"]
    assert form["official"].value() == "chrf" and "autorank" not in form.fields


def test_the_overall_job_is_requested_last_as_a_worker_locks_the_rows_in_that_order(
    phased, monkeypatch
):
    """On PostgreSQL, the other order is a deadlock with a worker that ends a ranking."""
    kinds = []
    monkeypatch.setattr(queue, "request", lambda kind, target: kinds.append(kind))
    first, *others = TestSet.objects.all()
    testset_settings.change(
        phased.users["olga"],
        first,
        {"title": "New"},
        MetricChoice.of,
        {"seed": 7},
        phase=phased.task.phases.get(slug="test"),
        others=others,
    )
    assert set(kinds[kinds.index(Job.Kind.OVERALL) :]) == {Job.Kind.OVERALL}
    assert kinds.count(Job.Kind.RANK) >= 3

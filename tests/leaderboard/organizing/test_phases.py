"""Each phase has its own dates, quotas, live board, release, overall ranking and findings."""

import pytest
from django.core import mail
from django.utils.html import strip_tags

from leaderboard.models import Phase, TestSet
from leaderboard.organizing import phases
from leaderboard.participating import result_emails
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, work

TYPED = {"title": "Test", "slug": "test", "official": "on", "board": "none", "public_percent": 30}


@pytest.fixture
def two_phases(entered):
    """The main phase is open and has entries. The test phase opens in an hour."""
    entered.add_phase("test", opens_at=hours(1), deadline=hours(2))
    entered.add_test_set("final", phase="test")
    work()
    return entered


def status(campaign, path, by=None):
    return campaign.client(by).get(path).status_code


def enter_the_test_phase(campaign):
    campaign.set_phase("test", opens_at=hours(-3))
    campaign.submit("ada", "Aurora", 0.1, test_set="final")
    work()


@pytest.mark.parametrize(
    ("path", "by"),
    [
        ("/", None),
        ("/tasks/mt/", None),
        ("/tasks/mt/en-de/", None),
        ("/tasks/mt/en-de/submit/", "ada"),
        ("/team/mt/", "ada"),
        ("/manage/mt/settings/", "olga"),
        ("/manage/mt/teams/", "olga"),
        ("/manage/mt/publish", "olga"),
        ("/manage/mt/log/", "olga"),
    ],
)
def test_a_task_with_one_phase_does_not_speak_of_it(entered, path, by):
    entered.set(deadline=hours(1))
    assert "phase" not in strip_tags(entered.page(path, by)).lower()


def test_a_phase_is_added_changed_and_deleted_in_the_browser(campaign):
    assert "The phase is added" in said(campaign.post("olga", "/manage/mt/new-phase/", **TYPED))
    again = campaign.post("olga", "/manage/mt/new-phase/", **TYPED)
    assert "Another phase of this task has this short name" in errors(again)

    changed = TYPED | {"slug": "final", "deadline": "2031-03-01T23:59", "quota_total": 3}
    campaign.post("olga", "/manage/mt/phases/test/", **changed)
    phase = campaign.task.phases.get(slug="final")
    assert (phase.deadline.year, phase.quota_total, campaign.phase.quota_total) == (2031, 3, None)
    assert "in the phase “Test” from none to 3" in campaign.page("/manage/mt/log/", "olga")

    campaign.post("olga", "/manage/mt/phases/final/", action="delete")
    assert list(campaign.task.phases.all()) == [campaign.phase]


def test_a_phase_is_added_changed_and_deleted_by_the_api(campaign):
    added = campaign.api("olga", "post", "/mt/phases", {"slug": "test", "title": "Test"})
    assert (added.status_code, added.json()["stage"]) == (201, "open")
    changed = campaign.api("olga", "patch", "/mt/phases/test", {"opens_at": hours(1)})
    assert changed.json()["stage"] == "upcoming"
    backwards = campaign.api("olga", "patch", "/mt/phases/test", {"deadline": hours(-1)})
    assert "must come after the opening" in backwards.text
    listed = campaign.api(None, "get", "/mt/phases").json()["items"]
    assert [(one["slug"], one["test_sets"]) for one in listed] == [
        ("main", ["en-de"]),
        ("test", []),
    ]
    assert campaign.api("olga", "delete", "/mt/phases/test").status_code == 204


def test_the_only_phase_and_one_with_test_sets_cannot_be_deleted(campaign):
    assert "at least one phase" in campaign.api("olga", "delete", "/mt/phases/main").text
    campaign.add_phase("test")
    assert "has test sets" in campaign.api("olga", "delete", "/mt/phases/main").text


def test_a_later_phase_keeps_its_source_and_takes_no_entries(two_phases):
    assert status(two_phases, "/tasks/mt/final/source", "ada") == 403
    assert status(two_phases, "/tasks/mt/en-de/source", "ada") == 200
    refused = two_phases.send("ada", texts.output(0.1), test_set="final")
    assert "Submissions open on" in errors(refused)


def test_a_test_set_of_a_later_phase_leaves_the_overall_ranking_alone(entered):
    def overall(**query):
        work()
        rankings = entered.api(None, "get", "/mt/ranking", **query).json()["rankings"]
        return [system["id"] for ranking in rankings for system in ranking["systems"]]

    entered.add_test_set("en-cs")
    entered.submit("ada", "Aurora", test_set="en-cs")
    before = overall()
    entered.add_phase("test", opens_at=hours(1))
    entered.add_test_set("final", phase="test")
    assert before and overall() == overall(phase="main") == before
    assert overall(phase="test") == []


def test_pages_show_the_last_phase_to_have_opened(two_phases):
    def shown(**query):
        page = two_phases.page("/tasks/mt/", **query)
        return [slug for slug in ("en-de", "final") if f"/tasks/mt/{slug}/" in page]

    assert (shown(), shown(phase="test")) == (["en-de"], ["final"])
    enter_the_test_phase(two_phases)
    assert (shown(), shown(phase="main")) == (["final"], ["en-de"])
    assert status(two_phases, "/tasks/mt/?phase=unknown") == 404


def test_quotas_and_the_live_board_are_the_phases_own(two_phases):
    two_phases.set_phase("test", quota_total=1, board="none")
    enter_the_test_phase(two_phases)
    assert "used its quota" in errors(two_phases.send("ada", texts.output(0.3), test_set="final"))
    assert two_phases.rankings(test_set="final") == []
    two_phases.submit("ada", "Again", 0.3)
    assert "Again" in two_phases.names()


def test_releasing_one_phase_releases_no_other(two_phases):
    enter_the_test_phase(two_phases)
    two_phases.set_phase("test", releases_data=True)
    two_phases.set_phase("main", releases_data=True, results_at=hours(-1))
    assert status(two_phases, "/tasks/mt/en-de/references/1") == 200
    assert status(two_phases, "/tasks/mt/final/references/1") == 403


def test_names_come_out_phase_by_phase(two_phases):
    enter_the_test_phase(two_phases)
    two_phases.set(anonymity="all")
    two_phases.api("olga", "post", "/mt/reveal?phase=main")
    assert "Aurora" in two_phases.names()
    assert two_phases.names(test_set="final")[0].startswith("Anonymous")


def test_an_extension_is_for_one_phase(two_phases):
    two_phases.set_phase("main", deadline=hours(-1))
    two_phases.set_phase("test", opens_at=hours(-3), deadline=hours(-1))
    path, extension = f"/mt/teams/{two_phases.alpha.pk}", {"extension": hours(1)}
    assert "Name the phase: main or test" in two_phases.api("olga", "patch", path, extension).text
    team = two_phases.api("olga", "patch", path, extension | {"phase": "test"}).json()
    assert list(team["extensions"]) == ["test"] and team["extension"]
    two_phases.submit("ada", "Late", test_set="final")
    assert "The deadline was" in errors(two_phases.send("ada", texts.output(0.3)))


def test_the_tasks_own_fields_show_the_current_phase_and_change_none_of_several(two_phases):
    task = two_phases.api(None, "get", "/mt").json()
    assert (task["current_phase"], task["phase"], task["deadline"]) == ("main", "open", None)
    refused = two_phases.api("olga", "patch", "/mt", {"deadline": hours(5), "title": "Other"})
    assert "several phases" in refused.text
    assert two_phases.api(None, "get", "/mt").json() == task
    assert two_phases.api("olga", "patch", "/mt", {"title": "Other"}).json()["title"] == "Other"


@pytest.mark.parametrize("action", ["reveal", "findings"])
def test_what_cannot_be_taken_back_needs_the_phase_named(two_phases, action):
    assert "Name the phase" in two_phases.api("olga", "post", f"/mt/{action}").text
    assert not two_phases.phase.results_at and not two_phases.task.publications.exists()


def test_findings_hold_one_phase_and_a_phase_for_practice_has_none(two_phases):
    enter_the_test_phase(two_phases)
    two_phases.set_phase("main", official=False)
    assert "for practice" in two_phases.api("olga", "post", "/mt/findings?phase=main").text
    assert two_phases.api("olga", "post", "/mt/findings?phase=test").json()["phase"] == "test"
    [publication] = two_phases.task.publications.all()
    assert [test_set.slug for test_set in publication.plan.test_sets] == ["final"]
    refused = two_phases.api("olga", "patch", "/mt/phases/test", {"official": False})
    assert "must stay official" in refused.text


def test_each_phase_announces_its_own_results_once(two_phases, mail_server):
    enter_the_test_phase(two_phases)
    two_phases.api("olga", "post", "/mt/reveal?phase=test")
    for _ in range(2):
        result_emails.send_due()
        work()
    [body] = [message.body for message in mail.outbox if message.to == ["ada@example.org"]]
    assert "in the phase “Test” are out" in body and "final" in body and "en-de" not in body


def test_a_change_of_rules_is_told_only_in_its_phase(two_phases):
    enter_the_test_phase(two_phases)
    two_phases.set_phase("test", board="part")
    assert "Changed “live board”" in two_phases.page("/tasks/mt/final/")
    assert "Changed “live board”" not in two_phases.page("/tasks/mt/en-de/")


def test_phases_do_not_share_a_public_part(two_phases):
    two_phases.add_test_set("final-cs", phase="test")
    split_of = dict(TestSet.objects.values_list("slug", "split"))
    assert split_of["final"] == split_of["final-cs"] != split_of["en-de"]


def test_a_test_set_moves_to_another_phase_until_a_team_enters_it(two_phases):
    olga, test = two_phases.users["olga"], Phase.objects.get(slug="test")
    spare = two_phases.add_test_set("spare")
    phases.move_test_set(olga, spare, test)
    assert status(two_phases, "/tasks/mt/spare/source") == 403
    assert spare.split == TestSet.objects.get(slug="final").split
    with pytest.raises(InputError, match="Teams have entered"):
        phases.move_test_set(olga, two_phases.test_set, test)

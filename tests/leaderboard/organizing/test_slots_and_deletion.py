"""Organizers give a slot back, and delete a baseline."""

from django.core import mail

from leaderboard.models import Event, Job, Output, Submission, System, Upload
from leaderboard.organizing import baselines
from leaderboard.organizing.findings import publishing
from tests import texts
from tests.leaderboard.campaign import errors, said, work

ENTRIES = "/mt/test-sets/en-de/submissions"


def test_a_slot_that_is_given_back_counts_for_no_quota_but_still_as_a_try(campaign, mail_server):
    campaign.set(quota_total=1, quota_daily=1)
    wrong = campaign.submit("ada", "Wrong")
    path = wrong.get_absolute_url()
    assert "Give the slot back" in campaign.page(path, "olga")
    assert campaign.post("ada", path + "slot").status_code == 403
    assert "1 in total, 1 today" in said(campaign.post("olga", path + "slot"))
    assert Event.objects.first().text.startswith("Gave back the slot of “Wrong”")
    assert "Left: 1 in total, 1 today" in campaign.page("/team/mt/", "ada")
    campaign.submit("ada", "Right", seed=2)
    assert [one["team_entries"] for one in campaign.rankings()[0]["systems"]] == [2, 2]
    assert sorted(one.to[0] for one in mail.outbox) == ["abe@example.org", "ada@example.org"]

    campaign.set(quota_total=2, quota_daily=None)
    reply = campaign.api("olga", "delete", f"{ENTRIES}/{wrong.pk}/slot").json()
    assert reply["slot_given_back"] is False
    assert "used its quota" in errors(campaign.send("ada", texts.output(0.5)))
    assert campaign.api("olga", "post", f"{ENTRIES}/{wrong.pk}/slot").json()["slot_given_back"]


def test_without_a_quota_there_is_no_slot(campaign):
    path = campaign.submit("ada", "Aurora").get_absolute_url()
    assert "slot" not in campaign.page(path, "olga")
    assert "no quota" in said(campaign.post("olga", path + "slot"))


def test_a_baseline_is_deleted_with_all_that_holds_its_text(entered):
    entered.add_test_set("other")
    entered.submit("olga", "Elsewhere", test_set="other")
    baselines.request_consensus(entered.users["olga"], entered.test_set)
    work()
    path = entered.baseline.get_absolute_url()
    assert "The consensus may hold its lines" in entered.page(path, "olga")
    assert "is deleted" in said(entered.post("olga", path + "delete"))
    assert "deleted already" in said(entered.post("olga", path + "delete"))
    assert [model.objects.count() for model in (Submission, Output, Upload, System)] == [3] * 4
    assert not Job.objects.filter(kind=Job.Kind.SCORE, target=entered.baseline.pk).exists()
    analysis = f"/tasks/mt/en-de/systems/{entered.first.pk}/"
    for not_ranked_again in ("/tasks/mt/", "/tasks/mt/en-de/", "/overall/mt/", analysis):
        entered.page(not_ranked_again, "olga")
    assert set(entered.names()) == {"Aurora", "Borealis"}


def test_findings_keep_a_baseline_and_a_teams_entry_is_never_deleted(entered):
    def delete(entry):
        return entered.api("olga", "delete", f"{ENTRIES}/{entry.pk}")

    assert "Only a baseline" in delete(entered.first).json()["detail"]
    publishing.publish(entered.users["olga"], entered.phase)
    assert "findings no. 1 hold" in delete(entered.baseline).json()["detail"]
    assert "for good" not in entered.page(entered.baseline.get_absolute_url(), "olga")
    later = entered.submit("olga", "Later")
    assert [delete(later).status_code for _ in range(2)] == [204, 404]

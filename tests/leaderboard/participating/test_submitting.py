import gzip
from dataclasses import replace
from datetime import timedelta

import pytest
import sacrebleu
from django.utils import timezone

from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Submission, Upload
from leaderboard.participating import submitting
from leaderboard.web.middleware import RECEIVED_AT
from leaderboard.worker import runner
from scoring.errors import InputError
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, file, hours, said, upload, work


def test_a_submission_goes_from_queued_to_ranked_with_sacrebleus_score(campaign):
    entry = campaign.submit("ada", "Aurora")
    waiting = campaign.page(entry.get_absolute_url(), "ada")
    assert "Queued" in waiting and "hx-get" in waiting and "No worker is running" in waiting
    assert (
        campaign.api(None, "get", "/mt/test-sets/en-de/ranking").json()["rankings"][0]["systems"]
        == []
    )
    work()
    expected = sacrebleu.corpus_bleu(texts.output(0.2), [texts.reference()]).score
    done = campaign.page(entry.get_absolute_url(), "abe")
    assert "Ranked" in done and f"{expected:.2f}" in done and "hx-get" not in done
    assert campaign.rankings()[0]["systems"][0]["score"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (texts.encoded(texts.output(0.2)[:-1]), ["119", "120"]),
        (b"", ["empty"]),
        (bytes(range(256)) * 9, ["output.txt"]),
        ("Größe für Übersetzungen\n".encode("latin-1") * 120, ["UTF-8"]),
        (b"%PDF-1.7\n...", ["PDF"]),
    ],
    ids=["count", "empty", "binary", "latin-1", "pdf"],
)
def test_a_bad_file_is_refused_at_once_and_the_form_keeps_what_was_typed(campaign, content, causes):
    campaign.set(quota_total=1)
    response = campaign.send("ada", content, "My <system>", description="Took a week")
    assert all(cause in errors(response) for cause in causes)
    assert "My &lt;system&gt;" in response.text and "Took a week" in response.text
    assert not Submission.objects.exists() and not Upload.objects.exists()
    campaign.submit("ada", "The refusal used no quota")


def test_a_file_past_the_limit_gets_a_page(campaign, settings):
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=1000)
    assert "DEADHEAT_MAX_UPLOAD_BYTES" in errors(campaign.send("ada", texts.output(0)))


def test_a_packed_windows_file_scores_as_the_clean_one(campaign):
    campaign.submit("ada", "clean")
    campaign.send("bob", gzip.compress("\r\n".join(texts.output(0.2)).encode("utf-16")), "packed")
    [pair] = campaign.rankings()[0]["pairs"]
    assert (pair["delta"], pair["p"]) == (0, 1)


def test_a_check_warns_stores_nothing_and_needs_no_name(campaign):
    data = {"file": upload(texts.sources()), "action": "check"}
    page = campaign.client("ada").post("/tasks/mt/en-de/submit/", data).text
    assert "The file fits" in page and "note warning" in page
    assert not Submission.objects.exists()


def test_warnings_stay_with_a_real_submission(campaign):
    response = campaign.send("ada", ["", *texts.output(0.2)[1:]])
    assert "empty" in campaign.page(response.url, "ada")


def test_a_person_alone_becomes_a_team_of_one(campaign):
    assert campaign.submit("eve", "Solo").team.name == "eve"


def test_a_double_click_submits_once(campaign):
    campaign.set(quota_total=1)
    assert campaign.submit("ada", "Aurora") == campaign.submit("ada", "Aurora")
    assert Submission.objects.count() == 1


def test_a_quota_is_the_teams_and_withdrawing_gives_none_back(campaign):
    campaign.set(quota_total=2)
    entry = campaign.submit("ada", "one")
    campaign.submit("abe", "two")
    campaign.post("ada", entry.get_absolute_url() + "withdraw")
    assert "quota of 2" in errors(campaign.send("abe", texts.output(0), "three"))
    campaign.submit("bob", "another team")
    assert sorted(campaign.names()) == ["another team", "two"]


def test_leaving_a_team_is_no_way_to_a_new_quota(entered):
    assert "Only an organizer" in said(entered.post("ada", "/team/mt/", action="leave"))
    assert "Leave the team" not in entered.page("/team/mt/", "ada")


def test_a_team_without_entries_can_be_left(campaign):
    assert "Leave the team" in campaign.page("/team/mt/", "abe")
    assert "You have left" in said(campaign.post("abe", "/team/mt/", action="leave"))


def test_a_job_that_we_failed_uses_no_quota_and_is_not_ranked(campaign):
    campaign.set(quota_total=1)
    entry = campaign.submit("ada", "Aurora")
    runner.fail(Lease.claim(Job.objects.get(kind="score", target=entry.pk).pk), "On geheim1")
    assert campaign.names() == []
    page = campaign.page(entry.get_absolute_url(), "ada")
    assert "Failed" in page and "no quota" in page and "geheim" not in page
    assert campaign.submit("ada", "Aurora") != entry


def test_a_daily_quota_follows_the_tasks_time_zone(campaign):
    campaign.set(quota_daily=1, time_zone="Etc/GMT+12")
    noon = timezone.now().replace(hour=12, minute=0, second=0, microsecond=0)  # midnight there

    def submit(name, at):
        entry = Submission(test_set=campaign.test_set, name=name)
        sent = Upload(name="o.txt", content=texts.encoded(texts.output(0.1)))
        return submitting.submit(campaign.role("ada"), entry, sent, at)

    submit("before midnight", noon - timedelta(seconds=1))
    submit("after midnight", noon)
    with pytest.raises(InputError, match=r"00:00 \(Anywhere on Earth\)"):
        submit("the same day", noon + timedelta(hours=23))


def test_the_time_of_receipt_decides_the_deadline(campaign):
    campaign.set(deadline=hours(-1))
    assert "The deadline was" in errors(campaign.send("ada", texts.output(0)))
    data = {"file": upload(texts.output(0)), "name": "Just in time"}
    early = {RECEIVED_AT: campaign.phase.deadline}
    assert campaign.client("ada").post("/tasks/mt/en-de/submit/", data, **early).status_code == 302


def test_an_extension_is_for_one_team(campaign):
    campaign.set(deadline=hours(-1))
    until = f"{hours(2):%Y-%m-%dT%H:%M}"
    campaign.post("olga", f"/manage/mt/teams/{campaign.alpha.pk}/", action="extend", until=until)
    campaign.submit("abe", "Late but allowed")
    assert "The deadline was" in errors(campaign.send("bob", texts.output(0)))


def test_nothing_is_taken_before_the_opening(campaign):
    campaign.set(opens_at=hours(1))
    assert "Submissions open on" in errors(campaign.send("ada", texts.output(0)))


def test_submissions_can_come_before_any_reference(campaign):
    test_set = campaign.add_test_set("blind", references=[])
    entry = campaign.submit("ada", "Early", test_set="blind")
    work()
    assert "Awaits references" in campaign.page(entry.get_absolute_url(), "ada")
    corrections.upload_reference(campaign.users["olga"], test_set, file(texts.reference()), None)
    assert campaign.names(test_set="blind") == ["Early"]


def test_uploads_are_rate_limited(campaign, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"upload": (1, 60)}
    campaign.submit("ada", "one")
    assert "too many requests" in errors(campaign.send("ada", texts.output(0), "two"))
    campaign.submit("bob", "someone else")


def test_an_entry_that_fails_its_official_metric_is_ranked_by_none(campaign):
    campaign.add_test_set("slow", metrics=["ter", "bleu"])
    entry = campaign.submit("ada", "Aurora", test_set="slow")
    work("score", "rank")
    runner.fail(Lease.claim(Job.objects.get(kind="score-slow").pk), "Out of time")
    assert [ranking["systems"] for ranking in campaign.rankings(test_set="slow")] == [[], []]
    assert "It uses no quota" in campaign.page(entry.get_absolute_url(), "ada")


def test_sending_a_file_again_as_the_primary_chooses_it(campaign):
    campaign.submit("ada", "First", chosen=True)
    assert campaign.submit("ada", "Second") == campaign.submit("ada", "Second", chosen=True)
    assert campaign.names(primary=1) == ["Second"]


def test_a_newcomer_chooses_anonymity_before_the_first_submission(campaign):
    campaign.set(anonymity="optional")
    assert "whether your entries are anonymous" in errors(campaign.send("eve", texts.output(0)))


def test_an_extension_is_shown_only_while_it_holds(campaign):
    campaign.set(deadline=hours(1))
    campaign.api("olga", "patch", f"/mt/teams/{campaign.alpha.pk}", {"extension": hours(24)})
    assert "Your team's deadline" in campaign.page("/tasks/mt/", "ada")
    assert "has an extension" in campaign.api("olga", "patch", "/mt", {"results_at": hours(2)}).text
    campaign.set(deadline=hours(30))
    assert "Your team's deadline" not in campaign.page("/tasks/mt/", "ada")
    assert campaign.api("olga", "post", "/mt/reveal").json()["phase"] == "results"

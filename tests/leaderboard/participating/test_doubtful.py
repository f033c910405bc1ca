"""A file with a grave warning waits for its sender's word, and only where the page sent it."""

from datetime import timedelta

import pytest

from leaderboard.models import HeldUpload, Submission
from leaderboard.participating.uploading import doubtful
from leaderboard.rules import schedule
from leaderboard.web.middleware import RECEIVED_AT
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, upload
from tests.leaderboard.participating.uploading import archive, output
from tests.leaderboard.web.reading import main_text

SUBMIT = "/tasks/mt/en-de/submit/"
CHINESE = ["中文" * (len(line) // 6) for line in texts.sources()]


def send(campaign, lines=CHINESE, at=None, by="ada", path=SUBMIT, **fields):
    data = {"file": upload(lines), "name": "Aurora", "ask_first": "1", **fields}
    return campaign.client(by).post(path, data, **({RECEIVED_AT: at} if at else {}))


def test_nothing_counts_until_it_is_confirmed_and_then_it_keeps_its_time(campaign):
    campaign.set(quota_total=1)
    assert 'name="ask_first"' in campaign.page(SUBMIT, "ada")
    sent_at = hours(-0.1)
    path = send(campaign, at=sent_at, description="Big", chosen=True).url
    page = main_text(campaign.page(path, "ada"))
    assert "Not submitted yet" in page and "Wrong script" in page and "(1 in total)" in page
    assert not Submission.objects.exists()
    for reminding in ("/team/mt/", "/tasks/mt/", SUBMIT):
        assert path in campaign.page(reminding, "ada")
    assert "no longer waits" in said(campaign.post("abe", path, action="submit"))

    campaign.post("ada", path, action="submit")
    assert "no longer waits" in said(campaign.post("ada", path, action="submit"))
    entry = Submission.objects.get()
    assert (entry.received_at, entry.description, entry.chosen) == (sent_at, "Big", True)
    assert entry.warnings[0].startswith("Wrong script")
    assert send(campaign, description="Big").url == entry.get_absolute_url()
    assert "used its quota" in errors(send(campaign, name="Another"))


def test_it_can_be_discarded_or_replaced_by_the_right_file(campaign):
    campaign.add_test_set("other")
    elsewhere = send(campaign, path="/tasks/mt/other/submit/").url
    path = send(campaign).url
    assert send(campaign).url == path
    page = campaign.post("ada", path, action="discard")
    assert said(page) == "The upload is discarded." and page.request["PATH_INFO"] == SUBMIT
    first, second = send(campaign).url, send(campaign, texts.sources()).url
    assert first != second and "no longer waits" in said(campaign.post("ada", first))
    assert send(campaign, texts.output(0.2)).url == Submission.objects.get().get_absolute_url()
    assert HeldUpload.objects.get().get_absolute_url() == elsewhere


def test_a_discard_that_comes_first_stops_a_confirmation(campaign):
    send(campaign)
    held, role = HeldUpload.objects.get(), campaign.role("ada").in_phase(campaign.phase)
    asked = doubtful.review(role, campaign.test_set, held, hours(0))
    HeldUpload.objects.all().delete()
    with pytest.raises(InputError, match="no longer waits"):
        doubtful.confirm(role, asked)
    assert not Submission.objects.exists()


@pytest.mark.parametrize(("minutes_ago", "counts"), [(10, True), (20, False)])
def test_a_file_from_before_the_deadline_can_be_confirmed_shortly_after(
    campaign, minutes_ago, counts
):
    campaign.set(deadline=hours(-0.05))
    sent_at = hours(0) - timedelta(minutes=minutes_ago)
    path = send(campaign, at=sent_at).url
    page = main_text(campaign.page(path, "ada"))
    until = schedule.written(sent_at + timedelta(minutes=14), campaign.task)
    assert (f"until {until}" if counts else "cannot be now. The deadline was") in page
    assert ("Submit anyway" in page) == counts
    campaign.post("ada", path, action="submit")
    assert [one.received_at for one in Submission.objects.all()] == [sent_at] * counts


def test_the_results_end_the_time_to_confirm(campaign):
    campaign.set(deadline=hours(-0.1), results_at=hours(-0.05))
    path = send(campaign, at=hours(-0.15)).url
    assert "cannot be now" in campaign.post("ada", path, action="submit").text
    assert not Submission.objects.exists()


def test_programs_submit_at_once(campaign):
    campaign.send("ada", CHINESE)
    path = "/mt/test-sets/en-de/submissions"
    reply = campaign.api("bob", "post", path, file=upload(CHINESE), name="Borealis")
    assert reply.status_code == 201 and reply.json()["warnings"][0].startswith("Wrong script")
    assert Submission.objects.count() == 2 and not HeldUpload.objects.exists()


def test_a_check_does_not_call_a_doubtful_file_a_success(campaign):
    page = send(campaign, action="check").text
    assert "may be the wrong one" in page and "note success" not in page
    assert not HeldUpload.objects.exists()


def test_the_review_of_many_files_shows_a_grave_warning_first(pairs):
    files = {"en-de.txt": ["", *output()[1:]], "en-fr.txt": CHINESE[:12]}
    page = pairs.post("ada", "/submit/mt/", file=archive(files), name="Aurora")
    states = [row.state.text for row in page.context["page"].rows]
    assert states == ["Grave warning", "1 warning"] and "1 file may be wrong" in page.text
    assert '<p class="problem">Wrong script' in page.text and "data-unsaved" in page.text

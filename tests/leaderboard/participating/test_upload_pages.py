"""One upload for several test sets, in the browser."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.models import HeldFile, HeldUpload, Phase, Submission
from leaderboard.organizing.findings import publishing
from leaderboard.participating.uploading import holding
from leaderboard.participating.uploading.plan import LEAVE_OUT
from tests.leaderboard.campaign import errors, hours, said, upload
from tests.leaderboard.participating.uploading import add_pairs, archive, output, stored


def hold(campaign, files, by="ada", **fields):
    return campaign.post(by, "/submit/mt/", file=archive(files), name="Aurora", **fields)


def press(campaign, review, action, picks=None, by="ada", **fields):
    """Send the review's form as a browser would, with other test sets picked for some files."""
    data = {"name": "Aurora", "action": action, **fields}
    for row in review.context["page"].rows:
        shown = re.search(r'value="([^"]*)" selected', row.choice)[1]
        data[re.search(r'name="([^"]*)"', row.choice)[1]] = (picks or {}).get(row.label, shown)
    return campaign.post(by, review.request["PATH_INFO"], **data)


def states(review):
    return {row.label: row.state.text for row in review.context["page"].rows}


def test_nothing_counts_until_the_review_is_confirmed(pairs):
    files = {"de.txt": output(), "fr.txt": ["", *output()[1:]], "<b>.txt": output()}
    review = hold(pairs, files, description="Took a week")
    assert states(review) == {"de.txt": "Fits", "fr.txt": "1 warning", "<b>.txt": "Left out"}
    assert [one.test_set.slug for one in review.context["page"].missing] == ["cs-pl"]
    assert "Took a week" in review.text and "<b>" not in review.text
    assert not Submission.objects.exists()
    done = press(pairs, review, "submit")
    assert done.request["PATH_INFO"] == "/team/mt/" and "to 2 test sets" in said(done)
    assert set(stored()) == {"en-de", "en-fr"} and not HeldFile.objects.exists()
    assert "no longer waits" in said(press(pairs, review, "submit"))


def test_files_are_moved_and_left_out_without_being_sent_again(pairs):
    review = hold(pairs, ["a.de", "b.de", "other.txt", "fr.or.pl"])
    refused = press(pairs, review, "submit")
    assert "Nothing was submitted" in refused.text and not Submission.objects.exists()
    picks = {"a.de": LEAVE_OUT, "other.txt": "cs-pl", "fr.or.pl": "en-fr"}
    checked = press(pairs, refused, "check", picks)
    assert "ready for 3 of 3" in checked.text and not Submission.objects.exists()
    press(pairs, checked, "submit")
    assert stored() == {"en-de": output(1), "cs-pl": output(2), "en-fr": output(3)}


def test_the_review_shows_repeats_and_quotas(pairs):
    pairs.set(quota_total=1)
    press(pairs, hold(pairs, ["de.txt", "fr.txt"]), "submit")
    review = hold(pairs, {"de.txt": output(0), "fr.txt": output(5), "pl.txt": output()})
    assert states(review) == {"de.txt": "Unchanged", "fr.txt": "Needs a change", "pl.txt": "Fits"}
    assert "quota of 1" in errors(press(pairs, review, "submit")) and len(stored()) == 2
    assert "changed for en-de" in said(press(pairs, review, "submit", {"fr.txt": LEAVE_OUT}))


def test_a_closed_test_set_cannot_be_picked(pairs):
    pairs.add_phase("dev", deadline=hours(-1))
    add_pairs(pairs, "dev-en-de", phase="dev")
    refused = press(pairs, hold(pairs, ["de.txt"]), "submit", {"de.txt": "dev-en-de"})
    assert "The deadline was" in refused.text and not Submission.objects.exists()


def test_a_damaged_archive_is_refused_at_once_and_the_form_keeps_what_was_typed(pairs):
    cut = upload(archive(["de.txt"]).read()[:-30], "cut.zip")
    page = pairs.post("ada", "/submit/mt/", file=cut, name="Aurora", description="Took a week")
    assert "cut.zip" in errors(page) and "Took a week" in page.text
    assert not HeldUpload.objects.exists()


def test_too_many_files_are_refused_with_advice(pairs):
    loose = [upload(["a"], f"{number}.txt") for number in range(101)]
    assert "as a zip" in pairs.post("ada", "/submit/mt/", file=loose, name="Aurora").text
    assert "500 is the most" in errors(hold(pairs, {str(number): [] for number in range(501)}))


@pytest.mark.parametrize(
    ("minutes_ago", "rules", "counts"),
    [
        (14, {}, True),
        (16, {}, False),
        (5, {"results_at": timedelta(minutes=30)}, True),
        (5, {"results_at": timedelta(minutes=2)}, False),
        (5, {"releases_data": True}, False),
    ],
)
def test_files_that_came_before_the_deadline_count_for_a_while(pairs, minutes_ago, rules, counts):
    review = hold(pairs, ["de.txt"])
    arrived = timezone.now() - timedelta(minutes=minutes_ago)
    HeldUpload.objects.update(received_at=arrived)
    if "results_at" in rules:
        rules = {"results_at": arrived + rules["results_at"]}
    Phase.objects.update(deadline=arrived + timedelta(minutes=1), **rules)
    page = press(pairs, review, "submit")
    assert [one.received_at for one in Submission.objects.all()] == ([arrived] if counts else [])
    assert ("The deadline was" in page.text) != counts


def test_after_the_deadline_the_files_count_only_as_they_came(pairs):
    pairs.set(tracks=["open", "small"])
    review = hold(pairs, ["de.txt"], track="open")
    HeldUpload.objects.update(received_at=hours(-0.1))
    pairs.set(deadline=hours(-0.05))
    for changed in ({"track": "small"}, {"chosen": "on"}, {"name": "Other"}):
        refused = press(pairs, review, "submit", **{"track": "open"} | changed)
        assert "named “Aurora”, in the track “open”, and not chosen" in errors(refused)
    press(pairs, review, "submit", track="open", description="Took a week")
    assert Submission.objects.get().description == "Took a week"


def test_the_findings_end_the_time_to_confirm(pairs):
    pairs.api("bob", "post", "/mt/submissions", file=archive(["de.txt", "fr.txt", "pl"]), name="B")
    review = hold(pairs, ["de.txt"])
    HeldUpload.objects.update(received_at=hours(-0.1))
    pairs.set(deadline=hours(-0.05))
    publishing.publish(pairs.users["olga"], pairs.phase)
    assert "The deadline was" in press(pairs, review, "submit").text


def test_one_phases_time_to_confirm_opens_no_other_whose_results_are_out(pairs):
    pairs.add_phase("dev")
    add_pairs(pairs, "dev-en-it", phase="dev")
    review = hold(pairs, ["it.txt"])
    HeldUpload.objects.update(received_at=hours(-0.1))
    pairs.set_phase("dev", results_at=hours(-0.05))
    pairs.set_phase("main", deadline=hours(-0.05))
    press(pairs, review, "submit")
    assert not Submission.objects.exists()


def test_the_review_says_by_when_to_confirm(pairs):
    pairs.set(deadline=timezone.now() + timedelta(minutes=1))
    review = hold(pairs, ["de.txt"])
    last_whole_minute = HeldUpload.objects.get().received_at + timedelta(minutes=14)
    assert f"{last_whole_minute:%H:%M} (UTC)" in review.context["page"].notices[0].text


def test_only_its_sender_reaches_a_held_upload(pairs):
    review = hold(pairs, ["private-name.de"])
    for other in ("abe", "bob", "olga"):
        page = pairs.client(other).get(review.request["PATH_INFO"], follow=True)
        assert "private-name" in review.text and "private-name" not in page.text
        press(pairs, review, "submit", by=other)
    assert HeldUpload.objects.exists() and not Submission.objects.exists()


def test_a_held_upload_is_replaced_discarded_or_swept_away(pairs):
    hold(pairs, ["de.txt"])
    for path in ("/submit/mt/", "/tasks/mt/", "/team/mt/"):
        assert "Review it" in pairs.page(path, "ada")
    press(pairs, hold(pairs, ["fr.txt"]), "discard")
    assert not HeldFile.objects.exists()
    hold(pairs, ["de.txt"])
    HeldUpload.objects.update(received_at=hours(-25))
    hold(pairs, ["de.txt"], by="bob")
    holding.discard_abandoned()
    assert HeldFile.objects.get().upload.user.username == "bob"


def test_corrected_files_are_sent_with_the_same_details_to_the_same_phase(pairs):
    pairs.add_phase("test", opens_at=hours(-1))
    pairs.add_test_set("next", phase="test")
    review = hold(pairs, ["de.txt"], description="Took a week", phase="main")
    assert 'href="/submit/mt/?phase=main">send all the files again' in review.text
    again = pairs.page("/submit/mt/", "ada", phase="main")
    assert 'value="Aurora"' in again and "Took a week" in again
    assert "Took a week" not in pairs.page("/submit/mt/", "abe", phase="main")
    assert press(pairs, review, "discard").redirect_chain == [("/submit/mt/?phase=main", 302)]


def test_an_organizer_enters_a_baseline_before_the_opening(pairs):
    pairs.set(opens_at=hours(1))
    assert "Submissions open on" in errors(hold(pairs, ["de.txt"]))
    press(pairs, hold(pairs, ["de.txt", "fr.txt"], by="olga"), "submit", by="olga")
    assert Submission.objects.filter(team__of_organizers=True).count() == 2


def test_the_form_asks_for_the_phase_only_if_several_are_open(pairs):
    assert 'name="phase"' not in pairs.page("/submit/mt/", "ada")
    pairs.add_phase("dev")
    add_pairs(pairs, "dev-en-de", phase="dev")
    assert '<option value="dev" selected>' in pairs.page("/submit/mt/", "ada", phase="dev")
    press(pairs, hold(pairs, ["de.txt"], phase="dev"), "submit")
    assert list(stored()) == ["dev-en-de"]


def test_only_a_phase_with_several_test_sets_links_to_the_upload(campaign):
    one_test_set = "/tasks/mt/en-de/submit/"
    assert "/submit/mt/" not in campaign.page("/tasks/mt/") + campaign.page(one_test_set, "ada")
    add_pairs(campaign, "en-fr")
    page = campaign.page("/tasks/mt/")
    assert "/submit/mt/" in page and "/sources/mt.zip?format=text" in page
    assert "/submit/mt/" in campaign.page(one_test_set, "ada")

"""Withdrawing, choosing and disqualifying: what is said, and how each is undone."""

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.jobs import queue
from leaderboard.models import Event, Job, Submission, Team
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, hours, said, work
from tests.leaderboard.web.reading import main_text


def do(campaign, by, entry, route, **data):
    return said(campaign.post(by, entry.get_absolute_url() + route, **data))


def page(campaign, by, entry):
    return main_text(campaign.page(entry.get_absolute_url(), by))


def api(campaign, by, method, entry, route="", *body):
    return campaign.api(by, method, f"/mt/test-sets/en-de/submissions/{entry.pk}{route}", *body)


def subjects(address):
    work()
    return [one.subject.partition("] ")[2] for one in mail.outbox if one.to == [address]]


@pytest.fixture
def two(campaign):
    campaign.old, campaign.new = (campaign.submit("ada", name) for name in ("Old", "New"))
    return campaign


def test_who_becomes_primary_is_said_before_and_after_a_withdrawal(two):
    old = f"“Old” (no. {two.old.pk})"
    assert f"{old} will be the team's primary entry." in page(two, "ada", two.new)
    told = f"{old} is now the team's primary entry."
    assert do(two, "ada", two.new, "withdraw") == f"The entry is withdrawn. {told}"
    assert Event.objects.first().text.endswith(told)
    assert "The team will have no primary entry." in page(two, "ada", two.old)
    reply = api(two, "ada", "post", two.old, "/withdraw").json()
    assert reply["team_primary"] is None and "now has no primary entry" in reply["notes"][-1]
    assert f"{old} will be the team's primary entry." in page(two, "ada", two.old)
    reply = api(two, "ada", "delete", two.old, "/withdraw").json()
    assert reply["team_primary"] == two.old.pk and two.names() == ["Old"]


def test_disqualifying_says_it_too_and_its_reason_can_be_corrected(two, mail_server):
    assert page(two, "olga", two.new).count(f"“Old” (no. {two.old.pk}) will be") == 2
    reply = api(two, "olga", "post", two.new, "/disqualify", {"reason": "Lat"}).json()
    assert reply["team_primary"] == two.old.pk and "“Old”" in reply["notes"][-1]
    assert "“Old”" in Event.objects.first().text
    assert "Correct the reason" in page(two, "olga", two.new)
    refused = two.post("olga", two.new.get_absolute_url() + "disqualify", reason="Long" * 9000)
    assert "at most" in errors(refused) and "Long" * 9000 in refused.text
    assert do(two, "olga", two.new, "disqualify", reason="Late") == "The reason is corrected."
    assert Event.objects.first().text.startswith("Changed the reason")
    assert subjects("abe@example.org") == [
        "An entry is disqualified",
        "The reason for a disqualification is corrected",
    ]


def test_each_change_sent_twice_happens_once(two, mail_server):
    two.set(quota_total=5)
    changes = [
        *(("primary", {}), ("primary", {"action": "undo"})),
        *(("withdraw", {}), ("withdraw", {"action": "undo"})),
        *(("disqualify", {"reason": "Late"}), ("disqualify", {"action": "reinstate"})),
        *(("slot", {}), ("slot", {"action": "undo"})),
    ]
    for route, data in changes:
        lines = Event.objects.count()
        first, second = (do(two, "olga", two.old, route, **data) for _ in range(2))
        assert Event.objects.count() == lines + 1
        assert first != second and ("already" in second or "nothing has changed" in second)
    assert len(subjects("abe@example.org")) == 8
    lines, path = Event.objects.count(), two.old.system.get_absolute_url()
    assert said(two.post("ada", path, action="primary")) == "The choice is saved."
    assert "already" in said(two.post("ada", path, action="primary"))
    assert Event.objects.count() == lines + 1


@pytest.mark.parametrize(("by", "is_told"), [("olga", True), ("ada", False)])
def test_a_team_is_told_what_an_organizer_does_to_its_systems(two, mail_server, by, is_told):
    two.set(tracks=["open", "closed"])
    again = two.submit("ada", "Old", seed=1, track="open")
    system = f"/mt/systems/{again.system_id}"
    entry = f"/mt/test-sets/en-de/submissions/{again.pk}"
    changes = [
        (system, {"primary": True}, "chosen “Old” as your team's primary system."),
        (system, {"primary": False}, "undone the choice of “Old”"),
        (system, {"track": "closed", "everywhere": True}, "the track to “closed” for “Old”."),
        (entry, {"track": "open"}, "the track from “closed” to “open” for “Old”"),
        (entry, {"name": "Newer"}, "the name from “Old” to “Newer”"),
        (entry, {"separate": True}, "moved “Newer”"),
    ]
    for path, body, news in changes:
        mail.outbox.clear()
        for _ in range(2):
            assert two.api(by, "patch", path, body).status_code == 200
        assert len(subjects("abe@example.org")) == is_told
        assert all(news in one.body for one in mail.outbox)


def test_undoing_a_choice_that_was_not_made_does_not_call_it_the_teams(two):
    reply = two.post("ada", two.old.system.get_absolute_url(), action="not-primary")
    assert said(reply) == "The system is not chosen, so nothing has changed."


def test_a_team_undoes_its_choice(two):
    do(two, "ada", two.old, "primary")
    assert "Undo the choice" in page(two, "ada", two.old)
    assert api(two, "abe", "delete", two.old, "/primary").json()["team_primary"] == two.new.pk


def test_after_the_deadline_only_organizers_withdraw_and_undo(two, mail_server):
    do(two, "ada", two.new, "withdraw")
    two.set(deadline=hours(-1))
    text = page(two, "ada", two.new)
    assert "Ask the organizers" in text and "Undo the" not in text and "Submit another" not in text
    assert "The deadline was" in do(two, "ada", two.new, "withdraw", action="undo")
    assert "can move other teams" in page(two, "olga", two.new)
    assert "is undone" in do(two, "olga", two.new, "withdraw", action="undo")
    assert subjects("abe@example.org") == ["A withdrawal is undone"]
    two.alpha.memberships.all().delete()
    assert "is withdrawn" in do(two, "olga", two.old, "withdraw") and two.names() == ["New"]


@pytest.mark.parametrize(
    ("route", "out", "back"),
    [("withdraw", {}, "undo"), ("disqualify", {"reason": "Late"}, "reinstate")],
)
def test_an_entry_that_comes_back_is_scored_against_the_versions_that_it_missed(
    two, route, out, back
):
    work()
    do(two, "olga", two.new, route, **out)
    for number in "34":
        corrections.set_scored(two.users["olga"], two.test_set, number, False)
        work()
    do(two, "olga", two.new, route, action=back)
    assert all("New" in two.names(version=number) for number in (1, 2, 3))


def test_coming_back_locks_the_jobs_in_the_order_in_which_a_worker_does(two, monkeypatch):
    do(two, "ada", two.new, "withdraw")
    requested = []
    monkeypatch.setattr(queue, "request", lambda kind, target, **_: requested.append(kind))
    do(two, "ada", two.new, "withdraw", action="undo")
    assert requested == [Job.Kind.SCORE, Job.Kind.RANK]


def test_coming_back_does_not_try_a_failed_entry_again(two):
    Job.objects.filter(kind=Job.Kind.SCORE, target=two.new.pk).update(state=Job.State.FAILED)
    assert "Choose as the primary" not in page(two, "ada", two.new)
    do(two, "ada", two.new, "withdraw")
    do(two, "ada", two.new, "withdraw", action="undo")
    assert two.names() == ["Old"]


def test_an_entry_that_comes_back_gives_way_to_a_later_choice(campaign):
    campaign.set(tracks=["open", "closed"])
    moved = campaign.submit("ada", "Moved", track="closed", chosen=True)
    back = campaign.submit("ada", "Back", track="open", chosen=True)
    do(campaign, "ada", back, "withdraw")
    api(campaign, "ada", "patch", moved, "", {"track": "open"})
    stays = f"“Moved” (no. {moved.pk}) stays the team's primary entry in the track “open”."
    assert stays in page(campaign, "ada", back)
    assert stays in do(campaign, "ada", back, "withdraw", action="undo")
    assert list(Submission.objects.filter(chosen=True)) == [moved]


def test_an_entry_does_not_come_back_into_a_removed_track(campaign):
    campaign.set(tracks=["open", "closed"])
    first, second = (campaign.submit("ada", name, track="closed") for name in "AB")
    Submission.objects.update(withdrawn=True)
    campaign.set(tracks=["open"])
    assert "no longer has the track" in page(campaign, "ada", first)
    assert api(campaign, "ada", "delete", first, "/withdraw").status_code == 422
    api(campaign, "ada", "patch", first, "", {"track": "open"})
    assert "is undone" in do(campaign, "ada", first, "withdraw", action="undo")
    do(campaign, "ada", first, "withdraw")
    campaign.set(tracks=[])
    assert api(campaign, "ada", "delete", second, "/withdraw").json()["track"] == ""


def test_reinstating_a_withdrawn_entry_does_not_claim_that_it_is_back(two):
    Submission.objects.filter(pk=two.new.pk).update(withdrawn=True, disqualified_for="Late")
    assert "as it is withdrawn" in do(two, "olga", two.new, "disqualify", action="reinstate")


def test_a_declined_teams_entries_say_so_everywhere(two):
    work()
    Team.objects.filter(pk=two.alpha.pk).update(state=Team.Approval.DECLINED)
    reply = api(two, "ada", "get", two.new).json()
    assert (reply["state"], reply["settled"], reply["primary"]) == ("declined", True, False)
    assert "declined" in reply["notes"][0]
    own = ["/team/mt/", two.new.get_absolute_url(), two.new.system.get_absolute_url()]
    for by, path in [*(("ada", path) for path in own), ("olga", "/manage/mt/test-sets/en-de/")]:
        text = main_text(two.page(path, by)).lower()
        assert "team declined" in text and "withdrawn" not in text


def test_more_entries_cost_no_more_queries(two, fresh_pages):
    lists = ["/team/mt/", "/tasks/mt/en-de/", "/tasks/mt/en-de/submit/"]
    lists += [two.new.get_absolute_url(), two.new.system.get_absolute_url()]

    def queries():
        work()
        with CaptureQueriesContext(connection) as captured:
            for path in lists:
                two.page(path, "ada")
            two.api("olga", "get", "/mt/test-sets/en-de/submissions")
        return len(captured)

    two.submit("ada", "New", seed=1)
    queries()
    before = queries()
    for seed in (2, 3):
        two.submit("ada", "New", seed=seed)
    assert queries() == before


def test_the_pages_say_what_choosing_adds_to_being_primary_by_default(campaign):
    old, new = campaign.submit("ada", "Old", seed=1), campaign.submit("ada", "New", seed=2)

    def of_system(entry):
        return campaign.page(f"/team/mt/systems/{entry.system_id}/", "ada")

    assert "It is primary already. Choosing it keeps a later upload" in page(campaign, "ada", new)
    assert "Choosing it makes it primary" in page(campaign, "ada", old)
    assert "primary by default for en-de" in of_system(new) and "not chosen as" in of_system(old)
    api(campaign, "ada", "post", old, "/primary")
    assert "If you undo the choice, “New”" in page(campaign, "ada", old)
    assert "where its entry is chosen" in of_system(old) and "not chosen as" in of_system(new)

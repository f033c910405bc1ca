import pytest

from leaderboard.models import Phase, Publication, Question, Submission, Team
from leaderboard.organizing import questions
from leaderboard.organizing.findings import publishing
from leaderboard.participating import answers
from leaderboard.rules import entries
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, work
from tests.leaderboard.participating.teams.acting import (
    click_join,
    join_by_api,
    link,
    logged,
    mails,
    managing,
    seen,
)


def official(test_set):
    return {(entry.name, entry.team.name) for entry in entries.official(test_set)}


def merge(campaign, **body):
    body = {"into": campaign.alpha.pk, **body}
    return campaign.api("olga", "post", f"/mt/teams/{campaign.beta.pk}/merge", body)


def test_a_team_of_one_joins_with_its_entries_and_its_used_quota(campaign, mail_server):
    campaign.set(quota_total=2)
    campaign.submit("ada", "Aurora", seed=1)
    moved = campaign.submit("bob", "Borealis", seed=2)
    work()
    page = campaign.page(link(campaign.alpha), "bob")
    assert f"“Borealis” (no. {moved.pk}, en-de) stops being primary" in page
    assert "no quota left for en-de" in page and "Merge and join the team" in page
    assert "becomes the team&#x27;s choice" in page and "Aurora" not in page
    for _ in range(2):
        campaign.post("bob", link(campaign.alpha), seen=seen(page))
    assert campaign.role("bob").team == campaign.alpha and Team.objects.count() == 1
    assert campaign.names(primary=1) == ["Aurora"] and len(campaign.names()) == 2
    assert "quota of 2" in errors(campaign.send("bob", texts.output(0), "Third"))
    assert logged("Merged the team") == 1
    assert mails() == [(name, "Two teams are merged") for name in ("abe", "ada", "bob")]


def test_a_page_that_promised_less_merges_nothing(campaign):
    page = campaign.page(link(campaign.alpha), "bob")
    campaign.submit("bob", "Borealis")
    reply = campaign.post("bob", link(campaign.alpha), seen=seen(page))
    assert "Nothing was changed" in errors(reply) and campaign.role("bob").team == campaign.beta
    campaign.post("bob", link(campaign.alpha), seen=seen(reply.text))
    assert campaign.role("bob").team == campaign.alpha


def test_systems_of_one_name_keep_their_own_entries_and_answers(campaign):
    olga = campaign.users["olga"]
    questions.add(olga, Question(task=campaign.task, text="Model"))
    for by, name in (("ada", "Primary"), ("bob", "primary"), ("bob", "primary 2")):
        answers.store(olga, campaign.submit(by, name).system, {"model": f"{by}'s {name}"})
    refusal = join_by_api(campaign, "bob", campaign.alpha)
    assert refusal.status_code == 422 and "becomes “primary 3”" in refusal.json()["detail"]
    assert join_by_api(campaign, "bob", campaign.alpha, confirm=True).status_code == 200
    assert {one.name: answers.of(one.system)["model"] for one in Submission.objects.all()} == {
        "Primary": "ada's Primary",
        "primary 3": "bob's primary",
        "primary 2": "bob's primary 2",
    }


def test_choices_move_where_they_have_no_rival(campaign):
    campaign.set(tracks=["open", "small"])
    other = campaign.add_test_set("other")
    campaign.submit("ada", "Ours", track="open")
    campaign.submit("bob", "Rival", track="open", chosen=True)
    tiny = campaign.submit("bob", "Tiny", track="small")
    campaign.submit("bob", "Later", track="small")
    rival = campaign.submit("bob", "Rival", track="open", test_set="other")
    campaign.submit("bob", "Later still", track="open", test_set="other")
    campaign.phase.primary_systems.add(tiny.system, rival.system)
    Submission.objects.filter(name="Rival", test_set=campaign.test_set).update(chosen=True)
    click_join(campaign, "bob", campaign.alpha)
    assert official(campaign.test_set) == {("Ours", "Alpha Lab"), ("Tiny", "Alpha Lab")}
    assert official(other) == {("Rival", "Alpha Lab")}
    assert list(campaign.phase.primary_systems.all()) == [tiny.system]


def test_the_later_extension_holds_but_a_participant_reopens_nothing_with_it(campaign):
    campaign.set(deadline=hours(1))
    until = hours(5).replace(microsecond=0)
    campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": until})
    entry = campaign.submit("bob", "Borealis")
    assert "gets the extension" in campaign.page(link(campaign.alpha), "bob")
    campaign.set(deadline=hours(-1))
    assert "too late to change" in campaign.page(link(campaign.alpha), "bob")
    Submission.objects.filter(pk=entry.pk).update(withdrawn=True)
    assert "would reopen submissions" in campaign.page(link(campaign.alpha), "bob")
    merge(campaign, confirm=True)
    assert campaign.alpha.extensions.get().until == until


@pytest.mark.parametrize(
    ("hidden", "warning"), [("beta", "stop being anonymous"), ("alpha", "become anonymous")]
)
def test_a_change_of_anonymity_is_stated_first(campaign, hidden, warning):
    campaign.set(anonymity="optional")
    Team.objects.filter(pk=getattr(campaign, hidden).pk).update(anonymous=True)
    campaign.submit("bob", "Borealis")
    assert warning in campaign.page(link(campaign.alpha), "bob")
    assert warning in merge(campaign).json()["detail"]


def test_a_practice_phase_that_has_closed_holds_nobody_back(campaign):
    campaign.submit("bob", "Borealis")
    campaign.set_phase("main", official=False, deadline=hours(-1))
    assert join_by_api(campaign, "bob", campaign.alpha, confirm=True).status_code == 200


def test_after_the_results_only_an_organizer_merges_and_the_findings_stay(entered):
    entered.set(results_at=hours(-1))
    publishing.publish(entered.users["olga"], entered.phase)
    work()
    published = Publication.objects.get().results
    refusal = join_by_api(entered, "bob", entered.alpha, confirm=True)
    assert "Only an organizer can merge" in refusal.text

    path = f"{managing(entered.beta)}merge/?into={entered.alpha.pk}"
    page = entered.client("olga").get(path).text
    assert "changes the final ranking" in page and "findings stay as they are" in page
    assert "is now part of" in said(entered.post("olga", path, seen=seen(page)))
    assert "no longer exists" in said(entered.post("olga", path, seen=seen(page)))
    assert entered.names(primary=1) == ["Aurora", "Weak"]
    assert Publication.objects.get().results == published
    assert "Beta Works" in entered.page("/findings/mt/1/")


def test_a_merge_needs_another_team_of_the_task_that_is_not_declined(campaign):
    assert "into itself" in merge(campaign, into=campaign.beta.pk, confirm=True).text
    assert "no team with the id" in merge(campaign, into=999, confirm=True).text
    campaign.post("olga", managing(campaign.alpha), action="decline")
    assert "Approve it first" in merge(campaign, confirm=True).text
    page = campaign.page(f"{managing(campaign.beta)}merge/", "olga", into=campaign.alpha.pk)
    assert "Approve it first" in page and "Merge the teams" not in page


def test_the_page_says_when_nothing_is_left_of_the_daily_quota(campaign):
    campaign.set(quota_daily=2, quota_total=5)
    campaign.submit("bob", "Borealis")
    assert "no quota left" not in campaign.page(link(campaign.alpha), "bob")
    campaign.submit("ada", "Aurora")
    assert "no quota left today for en-de" in campaign.page(link(campaign.alpha), "bob")


def test_published_findings_keep_teams_as_they_are_when_the_results_date_moves(entered):
    entered.set(results_at=hours(-1))
    publishing.publish(entered.users["olga"], entered.phase)
    Phase.objects.update(results_at=hours(24))
    refusal = join_by_api(entered, "bob", entered.alpha, confirm=True)
    assert "Only an organizer can merge" in refusal.text
    entered.post("bob", "/team/mt/", action="save", name="Gamma")
    assert entered.role("bob").team.name == "Beta Works"
    assert "only an organizer can rename" in entered.page("/team/mt/", "bob")

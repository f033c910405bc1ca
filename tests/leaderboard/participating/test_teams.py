from leaderboard.models import Team
from tests import texts
from tests.leaderboard.campaign import errors, hours, said

SOURCE = "/tasks/mt/en-de/source"


def test_an_invitation_link_lets_someone_join_until_it_is_replaced(campaign):
    link = f"/join/{campaign.alpha.invitation}/"
    assert link in campaign.page("/team/mt/", "ada")
    campaign.post("eve", link)
    assert campaign.role("eve").team == campaign.alpha
    campaign.post("ada", "/team/mt/", action="renew")
    assert campaign.client("bob").get(link).status_code == 404


def test_a_person_is_in_one_team_and_an_organizer_in_none(entered):
    link = f"/join/{entered.beta.invitation}/"
    assert "Only an organizer can take you out" in errors(entered.post("ada", link))
    assert "cannot be in a team" in errors(entered.post("olga", link))
    assert "already in a team" in entered.api("bob", "post", "/mt/teams", {"name": "Two"}).text


def test_a_teams_name_is_its_own(campaign):
    assert "is taken" in errors(campaign.post("eve", "/team/mt/", name="alpha  lab"))


def test_approval_and_terms_come_before_the_source_and_submissions(campaign):
    campaign.set(needs_approval=True, terms="Be **fair**.")
    assert campaign.client("eve").get(SOURCE).status_code == 403
    assert "required" in errors(campaign.post("eve", "/team/mt/", name="Gamma"))
    campaign.post("eve", "/team/mt/", name="Gamma", accepts_terms=True)
    assert "awaits the organizers' approval" in errors(campaign.send("eve", texts.output(0)))
    path = f"/manage/mt/teams/{Team.objects.get(name='Gamma').pk}/"
    campaign.post("olga", path, action="approve")
    assert campaign.page(SOURCE, "eve").splitlines() == texts.sources()
    campaign.submit("eve", "Approved")
    campaign.post("olga", path, action="decline")
    assert "declined" in errors(campaign.send("eve", texts.output(0)))


def test_changed_terms_are_accepted_again(campaign):
    campaign.set(terms="New terms")
    assert "terms have changed" in errors(campaign.send("ada", texts.output(0)))
    campaign.post("ada", "/team/mt/", action="accept")
    campaign.submit("ada", "Accepted")


def test_a_task_by_invitation_opens_with_its_link(campaign):
    campaign.set(visibility="invitation")
    assert "A shared task" not in campaign.page("/", "eve")
    campaign.post("eve", f"/invitations/{campaign.task.invitation}/")
    assert "A shared task" in campaign.page("/", "eve")


def test_co_organizers_come_and_go_but_one_stays(campaign):
    path = "/manage/mt/people/"
    assert "in a team of this task" in campaign.post("olga", path, action="add", account="ada").text
    last = {"action": "remove", "user": campaign.users["olga"].pk}
    assert "needs an organizer" in said(campaign.post("olga", path, **last))
    campaign.post("olga", path, action="add", account="EVE")
    campaign.post("eve", path, **last)
    assert campaign.role("eve").organizes and not campaign.role("olga").organizes


def test_after_the_results_someone_new_can_still_accept_the_terms_for_the_data(campaign):
    campaign.set(terms="Research only", releases_data=True, results_at=hours(-1))
    assert campaign.client("eve").get("/tasks/mt/en-de/references/1").status_code == 403
    campaign.post("eve", "/team/mt/", name="Readers", accepts_terms=True)
    assert texts.SECRET in campaign.page("/tasks/mt/en-de/references/1", "eve")
    assert "submissions are closed" in errors(campaign.send("eve", texts.output(0)))

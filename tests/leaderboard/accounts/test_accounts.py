import re

from django.test import Client

from leaderboard.models import ApiToken, User
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people


def test_a_password_is_reset_by_the_link_in_the_mail(db):
    people.sign_up("ada")
    [link] = people.reset_links("ada@example.org")
    people.reset_password(link)
    assert people.sign_in("ada", people.NEW_PASSWORD).url == "/"


def test_a_token_is_shown_once_stored_hashed_and_revocable(campaign):
    page = campaign.post("ada", "/account/", action="token", name="laptop").text
    token = re.search(r"dh_[\w-]+", page)[0]
    assert token not in campaign.page("/account/", "ada")
    assert token[3:] not in str(ApiToken.objects.values().get())

    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return Client().get("/api/v1/tasks/mt/teams", headers=headers).status_code

    revoke = {"action": "revoke", "token": ApiToken.objects.get().pk}
    campaign.post("bob", "/account/", **revoke)
    assert status() == 200
    campaign.post("ada", "/account/", **revoke)
    assert status() == 401


def delete(campaign, name, password=PASSWORD):
    user = campaign.users[name]
    user.set_password(PASSWORD)
    user.save()
    campaign.client(name).force_login(user)
    return campaign.post(name, "/account/", action="delete", password=password).text


def test_deleting_an_account_leaves_the_rankings_whole(entered):
    before = entered.rankings()
    assert "not your password" in delete(entered, "bob", "wrong")
    assert "Your account is deleted" in delete(entered, "bob")
    assert not User.objects.filter(username="bob").exists()
    entered.set(title="Anything that rebuilds the rankings")
    assert entered.rankings() == before
    assert "A deleted account" in entered.page("/manage/mt/log/", "olga")


def test_a_tasks_last_organizer_cannot_leave(campaign):
    assert "only organizer" in delete(campaign, "olga")

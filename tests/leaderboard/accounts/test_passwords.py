"""A new password revokes the account's tokens, whoever sets it."""

import pytest
from django.core.management import call_command

from leaderboard.accounts import tokens
from leaderboard.models import User
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people


@pytest.fixture
def token(db):
    people.sign_up("ada")
    return tokens.issue(User.objects.get(username="ada"), "laptop")


def test_a_reset_revokes_the_tokens_of_that_account_and_says_so(token, client):
    others_token = tokens.issue(User.objects.create(username="bob"), "laptop")
    [link] = people.reset_links("ada@example.org")
    assert "revokes all your API tokens" in client.get(link, follow=True).text
    assert tokens.owner(token)
    assert "API tokens that you had are revoked" in people.reset_password(link).text
    assert tokens.owner(token) is None
    assert tokens.owner(others_token)


def test_changing_ones_own_password_revokes_the_tokens_and_says_so(token):
    ada, path = people.client_of("ada"), "/accounts/password/change/"
    assert "revokes all your tokens" in ada.get("/account/").text
    assert "revokes all your API tokens" in ada.get(path).text
    ada.post(path, {"oldpassword": "wrong"} | people.NEW_PASSWORD_TWICE)
    assert tokens.owner(token)
    page = ada.post(path, {"oldpassword": PASSWORD} | people.NEW_PASSWORD_TWICE, follow=True)
    assert "API tokens that you had are revoked" in page.text
    assert tokens.owner(token) is None


@pytest.mark.parametrize(
    "fields", [people.NEW_PASSWORD_TWICE, {"usable_password": "false", "unset-password": "1"}]
)
def test_setting_or_disabling_a_password_in_the_admin_revokes_the_tokens(
    token, admin_client, fields
):
    path = f"/admin/leaderboard/user/{tokens.owner(token).pk}/password/"
    assert "API tokens" in admin_client.get(path).text
    assert admin_client.post(path, fields).status_code == 302
    assert tokens.owner(token) is None


def test_the_changepassword_command_revokes_the_tokens(token, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: people.NEW_PASSWORD)
    call_command("changepassword", "ada")
    assert tokens.owner(token) is None


def test_a_stronger_hash_of_the_same_password_revokes_nothing(token, settings):
    stronger = "django.contrib.auth.hashers.ScryptPasswordHasher"
    settings.PASSWORD_HASHERS = [stronger, *settings.PASSWORD_HASHERS]
    assert people.signed_in_as("ada") == "ada"
    assert tokens.owner(token).password.startswith("scrypt$")


def test_other_changes_to_an_account_revoke_nothing(token, admin_client):
    people.change_in_admin(admin_client, "ada", username="Ada", is_organizer="on")
    assert tokens.owner(token).is_organizer


def test_the_admins_link_for_ones_own_password_leads_to_the_page_that_warns(admin_client):
    page = admin_client.get("/admin/password_change/", follow=True)
    assert "revokes all your API tokens" in page.text

"""A person corrects their own username."""

import pytest

from leaderboard.models import User
from leaderboard.models.accounts import AccountManager
from tests.leaderboard.accounts import people
from tests.leaderboard.campaign import errors, said

PAGE = "/account/username/"


@pytest.fixture
def ada(db):
    people.sign_up("adda")
    people.sign_up("Élodie", "elodie@example.org")
    return people.client_of("adda")


@pytest.mark.parametrize("name", ["ada", "ADDA"])
def test_the_new_name_signs_in_and_sending_it_twice_is_harmless(ada, name):
    assert PAGE in ada.get("/account/").text
    assert f"is now “{name}”" in said(ada.post(PAGE, {"username": name}, follow=True))
    assert f"is already “{name}”" in said(ada.post(PAGE, {"username": name}, follow=True))
    assert people.signed_in_as(name.lower()) == name


@pytest.mark.parametrize("name", ["éLODIE", "a@example.org", "a b", "", "a" * 151, "a\0"])
def test_what_signing_up_refuses_is_refused(ada, name):
    assert errors(ada.post(PAGE, {"username": name}))
    assert User.objects.named("adda").exists()


def test_a_name_that_is_taken_at_the_same_moment_is_refused(ada, monkeypatch):
    monkeypatch.setattr(AccountManager, "named", lambda self, name: self.none())
    assert "already exists" in errors(ada.post(PAGE, {"username": "élodie"}))

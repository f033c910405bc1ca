"""The limits on the account pages let a class through, and say what to do when they refuse."""

import pytest
from allauth.account import app_settings
from allauth.account.models import EmailAddress
from django.core import mail
from django.test import Client

from leaderboard.config import account_limits
from tests.leaderboard.accounts import people

FORMS_LIMITED_BY_ADDRESS = [
    "/accounts/signup/",
    "/accounts/login/",
    "/accounts/password/reset/",
    "/accounts/password/reset/key/1-set-password/",
]


@pytest.fixture
def one_person_per_address(db, settings, monkeypatch):
    monkeypatch.setenv("DEADHEAT_PEOPLE_PER_ADDRESS", "1")
    settings.ACCOUNT_RATE_LIMITS = account_limits.rates()


def test_a_class_signs_up_mistypes_and_signs_in_from_one_address(db):
    # These are more than any of allauth's own limits by address lets through.
    names = [f"student{number}" for number in range(35)]
    assert {people.sign_up(name).status_code for name in names} == {302}
    for name in names:
        assert "not correct" in people.sign_in(name, "wrong").text
    assert [people.signed_in_as(name) for name in names] == names


def test_no_limit_of_allauths_by_address_is_below_a_class_of_200():
    # The site has no pages for phone numbers, or for signing in by a code.
    unused = {"verify_phone", "request_login_code"}
    amounts = [
        int(rate.split("/")[0])
        for action, rates in app_settings.RATE_LIMITS.items()
        for rate in rates.split(",")
        if rate.endswith("/ip") and action not in unused
    ]
    assert min(amounts) >= 200


def test_five_failures_stop_one_name_from_every_address_and_no_other_name(db):
    people.sign_up("ada")
    people.sign_up("bob")
    for number in range(5):
        people.sign_in("ada", "wrong", REMOTE_ADDR=f"192.0.2.{number}")
    assert "Wait five minutes" in people.sign_in("ada").text
    assert people.signed_in_as("bob") == "bob"


def test_a_reset_lets_a_stopped_name_in_again(db):
    people.sign_up("Ada")
    for _ in range(5):
        people.sign_in("ada", "wrong")
    [link] = people.reset_links("ada@example.org")
    people.reset_password(link)
    assert people.signed_in_as("ada", people.NEW_PASSWORD) == "Ada"


def test_failures_on_many_names_stop_only_their_address(one_person_per_address):
    people.sign_up("ada")
    for name in ("bob", "eve", "olga"):
        people.sign_in(name, "wrong")
    assert "Wait five minutes" in people.sign_in("ada").text
    assert people.signed_in_as("ada", REMOTE_ADDR="192.0.2.1") == "ada"


@pytest.mark.parametrize("path", FORMS_LIMITED_BY_ADDRESS)
def test_a_refusal_by_address_is_a_page_that_says_what_to_do(one_person_per_address, path):
    replies = [Client().post(path, {"email": f"{number}@example.org"}) for number in range(6)]
    assert replies[0].status_code != 429
    assert replies[-1].status_code == 429
    for words in ("stylesheet", "Wait five minutes", "DEADHEAT_PEOPLE_PER_ADDRESS"):
        assert words in replies[-1].text


@pytest.mark.parametrize(
    "path", ["/accounts/password/change/", "/accounts/email/", "/accounts/reauthenticate/"]
)
def test_a_refusal_by_account_is_a_page_that_says_what_to_do(db, path):
    people.sign_up("ada")
    ada = people.client_of("ada")
    replies = [ada.post(path) for _ in range(11)]
    assert replies[-1].status_code == 429
    assert "stylesheet" in replies[-1].text and "Wait five minutes" in replies[-1].text


def test_one_mailbox_gets_five_reset_links_a_minute(db):
    people.sign_up("ada")
    assert [len(people.reset_links("ada@example.org")) for _ in range(6)] == [1] * 5 + [0]


def test_a_verification_message_that_is_held_back_is_explained(db):
    people.sign_up("ada")
    ada = people.client_of("ada")
    fields = {"email": EmailAddress.objects.get().email, "action_send": ""}
    first, second = (ada.post("/accounts/email/", fields, follow=True) for _ in range(2))
    assert len(mail.outbox) == 1
    assert "three minutes" not in first.text
    assert "three minutes" in second.text

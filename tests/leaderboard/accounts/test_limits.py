"""The limits on the account pages let a class through, and say what to do when they refuse."""

from datetime import timedelta

import pytest
from allauth.account import app_settings
from allauth.account.models import EmailAddress
from django.core import mail
from django.db.models import F
from django.test import Client

from leaderboard.models import RateWindow
from tests.leaderboard.accounts import people

FORMS_LIMITED_BY_ADDRESS = [
    "/accounts/signup/",
    "/accounts/login/",
    "/accounts/password/reset/",
    "/accounts/password/reset/key/1-set-password/",
]


@pytest.fixture
def one_person_per_address(db, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"account_form": (5, 300)}


def test_a_class_signs_up_mistypes_and_signs_in_from_one_address(db):
    # These are more than any of allauth's own limits by address lets through.
    names = [f"student{number}" for number in range(35)]
    assert {people.sign_up(name).status_code for name in names} == {302}
    for name in names:
        assert "not correct" in people.sign_in(name, "wrong").text
    assert [people.signed_in_as(name) for name in names] == names


def test_each_of_200_people_at_an_address_may_send_a_form_five_times(settings):
    assert settings.RATE_LIMITS["account_form"] == (200 * 5, 300)


def test_allauth_counts_nothing_by_address_as_it_refuses_those_who_come_at_once():
    # The site has no pages for phone numbers, or for signing in by a code.
    unused = {"verify_phone", "request_login_code"}
    by_address = {
        action for action, rates in app_settings.RATE_LIMITS.items() if "/ip" in (rates or "")
    }
    assert by_address <= unused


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


@pytest.mark.parametrize(
    ("address", "same_network", "other_network"),
    [
        ("192.0.2.1", "192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
    ],
)
def test_guesses_at_many_names_stop_only_their_network(
    one_person_per_address, address, same_network, other_network
):
    people.sign_up("ada")
    for number in range(5):
        people.sign_in(f"name{number}", "wrong", REMOTE_ADDR=address)
    assert people.sign_in("ada", REMOTE_ADDR=same_network).status_code == 429
    assert people.signed_in_as("ada", REMOTE_ADDR=other_network) == "ada"


def test_behind_a_proxy_the_address_that_it_reports_counts(one_person_per_address, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1

    def status(forwarded_for):
        return Client().post("/accounts/login/", HTTP_X_FORWARDED_FOR=forwarded_for).status_code

    assert [status(f"198.51.100.{number}, 192.0.2.1") for number in range(6)] == [200] * 5 + [429]
    assert status("192.0.2.2") == 200


def test_an_address_is_let_in_again_and_forgotten_after_five_minutes(one_person_per_address):
    for _ in range(5):
        Client().post("/accounts/login/")
    Client().post("/accounts/login/", REMOTE_ADDR="192.0.2.1")
    RateWindow.objects.update(ends_at=F("ends_at") - timedelta(minutes=5))
    assert Client().post("/accounts/login/").status_code == 200
    assert not RateWindow.objects.filter(key__contains="192.0.2.1").exists()


@pytest.mark.parametrize("path", FORMS_LIMITED_BY_ADDRESS)
def test_a_refusal_by_address_is_a_page_that_says_what_to_do(one_person_per_address, path):
    replies = [Client().post(path, {"email": f"{number}@example.org"}) for number in range(6)]
    assert [reply.status_code == 429 for reply in replies] == [False] * 5 + [True]
    assert 0 < int(replies[-1]["Retry-After"]) <= 300
    assert Client().get(path).status_code == 200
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

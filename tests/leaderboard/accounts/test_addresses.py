"""An address that the operator takes from an account no longer opens it."""

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC

from leaderboard.models import User
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people


@pytest.fixture
def address(db):
    people.sign_up("ada", "old@example.org")
    return EmailAddress.objects.get()


def addresses_of_ada():
    rows = EmailAddress.objects.filter(user__username="ada").order_by("email")
    return list(rows.values_list("email", "primary", "verified"))


@pytest.mark.parametrize("verified", [False, True])
def test_only_the_new_address_resets_the_password_or_signs_in(address, admin_client, verified):
    EmailAddress.objects.update(verified=verified)
    EmailAddress.objects.create(user=address.user, email="spare@example.org")
    people.change_in_admin(admin_client, "ada", email="New@Example.org")
    assert addresses_of_ada() == [("new@example.org", True, False)]
    for former in ("old@example.org", "spare@example.org"):
        assert people.reset_links(former) == []
        assert people.signed_in_as(former) is None
    [link] = people.reset_links("new@example.org")
    people.reset_password(link)
    assert people.signed_in_as("new@example.org", people.NEW_PASSWORD) == "ada"


def test_the_links_that_the_old_address_was_sent_stop_working(address, admin_client, client):
    [reset_link] = people.reset_links("old@example.org")
    verification_link = f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/"
    people.change_in_admin(admin_client, "ada", email="new@example.org")
    people.reset_password(reset_link)
    assert people.signed_in_as("ada") == "ada"
    assert client.post(verification_link).status_code == 404


def test_an_emptied_address_resets_nothing(address, admin_client):
    people.change_in_admin(admin_client, "ada", email="")
    assert people.reset_links("old@example.org") == []


def test_an_address_that_the_account_has_verified_stays_verified(address, admin_client):
    EmailAddress.objects.create(user=address.user, email="spare@example.org", verified=True)
    people.change_in_admin(admin_client, "ada", email="spare@example.org")
    assert addresses_of_ada() == [("spare@example.org", True, True)]


def test_other_changes_leave_the_addresses_alone(address, admin_client):
    EmailAddress.objects.create(user=address.user, email="spare@example.org")
    before = addresses_of_ada()
    reply = people.change_in_admin(admin_client, "ada", email="OLD@example.org", is_organizer="on")
    assert reply.status_code == 302
    assert addresses_of_ada() == before


@pytest.mark.parametrize("taken", ["Bob@example.org", "spare@example.org"])
def test_an_address_of_another_account_is_refused(address, admin_client, taken):
    bob = User.objects.create(username="bob", email="bob@example.org")
    EmailAddress.objects.create(user=bob, email="spare@example.org")
    assert "“bob” has this address" in people.change_in_admin(admin_client, "ada", email=taken).text
    assert User.objects.get(username="ada").email == "old@example.org"


def test_the_list_of_addresses_can_verify_one_but_not_rewrite_it(address, admin_client):
    fields = {"user": address.user_id, "email": "new@example.org", "verified": "on"}
    admin_client.post(f"/admin/account/emailaddress/{address.pk}/change/", fields)
    assert addresses_of_ada() == [("old@example.org", True, True)]


@pytest.mark.parametrize("from_the_list", [False, True])
def test_an_address_that_is_deleted_in_the_admin_resets_nothing(
    address, admin_client, from_the_list
):
    if from_the_list:
        fields = {"action": "delete_selected", "_selected_action": address.pk, "post": "yes"}
        admin_client.post("/admin/account/emailaddress/", fields)
    else:
        admin_client.post(f"/admin/account/emailaddress/{address.pk}/delete/", {"post": "yes"})
    assert people.reset_links("old@example.org") == []


def test_an_address_that_was_given_with_capitals_works(db):
    User.objects.create_superuser("olga", "Olga@example.org", PASSWORD)
    assert people.signed_in_as("Olga@example.org") == "olga"
    assert len(people.reset_links("Olga@example.org")) == 1

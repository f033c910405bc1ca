"""Names compare without regard to case, in every script and on every database."""

import json

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from leaderboard.accounts.adapter import AccountAdapter
from leaderboard.models import User
from leaderboard.organizing import organizers
from leaderboard.participating import teams
from scoring.errors import InputError
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people
from tests.processes import Site

SPELLINGS = [
    ("Ada", "ada"),
    ("Élodie", "élodie"),
    ("Ольга", "ольга"),
    ("Weiß", "WEISS"),
    ("ken", "\N{FULLWIDTH LATIN CAPITAL LETTER K}en"),
]


@pytest.mark.parametrize(("name", "other_spelling"), SPELLINGS)
def test_two_spellings_are_one_name(db, name, other_spelling):
    people.sign_up(name, "first@example.org")
    assert "already exists" in people.sign_up(other_spelling, "second@example.org").text
    assert people.signed_in_as(other_spelling) == name
    assert organizers.find_user(other_spelling).username == name
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", username=other_spelling, email="", interactive=False)
    with pytest.raises(IntegrityError):
        User.objects.create(username=other_spelling)


def test_an_accent_makes_another_name(db):
    people.sign_up("Élodie", "first@example.org")
    people.sign_up("Elodie", "second@example.org")
    assert people.signed_in_as("elodie") == "Elodie"


def test_a_name_that_is_taken_during_the_sign_up_is_refused(db, monkeypatch):
    def let_another_sign_up_finish(adapter, request, user):
        User.objects.create(username="Élodie")

    monkeypatch.setattr(AccountAdapter, "populate_username", let_another_sign_up_finish)
    reply = people.sign_up("élodie", "second@example.org")
    assert "has just been taken" in reply.client.get(reply.url).text


def test_failed_sign_ins_count_against_every_spelling(db):
    people.sign_up("Weiß", "weiss@example.org")
    for spelling in ("Weiß", "weiß", "WEISS", "weiss", "Weiss"):
        people.sign_in(spelling, "wrong")
    assert "Too many failed" in people.sign_in("Weiß").text


def test_an_inactive_account_is_told_so(db):
    User.objects.create_user("Ольга", password=PASSWORD, is_active=False)
    assert people.sign_in("ольга").url == "/accounts/inactive/"


def test_a_session_that_names_allauths_backend_stays_valid(db, client):
    backend = "allauth.account.auth_backends.AuthenticationBackend"
    client.force_login(User.objects.create(username="ada"), backend)
    assert client.get("/account/").status_code == 200


@pytest.mark.parametrize(
    ("name", "refusal"), [("élodie", "already exists"), ("bob@example.org", "Use letters")]
)
def test_the_admin_refuses_the_names_that_sign_up_refuses(admin_client, name, refusal):
    User.objects.create(username="Élodie")
    User.objects.create(username="ada")
    assert refusal in people.change_in_admin(admin_client, "ada", username=name).text
    fields = {"username": name} | people.NEW_PASSWORD_TWICE
    assert refusal in admin_client.post("/admin/leaderboard/user/add/", fields).text


def test_a_renamed_account_answers_to_its_new_name_only(admin_client):
    people.sign_up("ada")
    people.change_in_admin(admin_client, "ada", username="Ольга")
    assert (people.signed_in_as("ольга"), people.signed_in_as("ada")) == ("Ольга", None)


@pytest.mark.parametrize("path", ["/admin/leaderboard/user/", "/admin/account/emailaddress/"])
def test_the_admin_finds_a_name_in_any_case(admin_client, path):
    people.sign_up("Ольга", "olga@example.org")
    assert "olga@example.org" in admin_client.get(path, {"q": "оЛЬ"}).text


def test_an_organizer_is_found_by_an_address_in_any_case(db):
    olga = User.objects.create(username="olga")
    EmailAddress.objects.create(user=olga, email="olga@почта.рф", verified=True)
    assert organizers.find_user("Olga@ПОЧТА.РФ") == olga


def test_a_teams_name_is_taken_however_its_accents_are_encoded(campaign):
    teams.rename(campaign.role("ada"), campaign.alpha, "Équipe", anonymous=False)
    with pytest.raises(InputError, match="is taken"):
        teams.register(campaign.role("eve"), "e\N{COMBINING ACUTE ACCENT}quipe")


@pytest.fixture
def namesakes(db):
    """Two accounts as the migration leaves them, with the same password."""
    User.objects.create_user("Élodie", password=PASSWORD)
    User.objects.update(namesake_number=1)
    User.objects.create_user("élodie", password=PASSWORD)


def test_each_namesake_is_reached_by_the_exact_spelling(namesakes):
    for name in ("Élodie", "élodie"):
        assert people.signed_in_as(name) == name
        assert organizers.find_user(name).username == name
    with pytest.raises(InputError, match="“Élodie” and “élodie”"):
        organizers.find_user("ÉLODIE")


def test_an_inactive_namesake_does_not_stand_for_the_other(namesakes):
    User.objects.filter(username="Élodie").update(is_active=False)
    with pytest.raises(InputError, match="No account"):
        organizers.find_user("Élodie")


def test_a_namesake_can_be_edited_and_keeps_the_name_taken(namesakes, admin_client):
    assert people.change_in_admin(admin_client, "Élodie", is_organizer="on").status_code == 302
    User.objects.get(username="élodie").delete()
    assert "already exists" in people.sign_up("élodie", "third@example.org").text


BEFORE_AND_AFTER_THE_MIGRATION = """
import json
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
before = ("leaderboard", "0004_field_rules")
call_command("migrate", *before, verbosity=0)
old_model = MigrationLoader(connection).project_state(before).apps.get_model("leaderboard", "User")
for name in ("Élodie", "élodie", "Ольга"):
    old_model.objects.create(username=name, password=make_password(name), email="A@example.org")
call_command("migrate", verbosity=0)

attempts = [
    ("Élodie", "Élodie"), ("élodie", "élodie"), ("ÉLODIE", "élodie"), ("Élodie", "élodie"),
    ("ольга", "Ольга"), ("a@example.org", "Ольга"),
]
print(json.dumps([str(authenticate(username=name, password=word)) for name, word in attempts]))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_site_with_namesakes_migrates_and_all_can_sign_in(request, tmp_path, database):
    settings = {}
    if database == "postgresql":
        settings["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    with Site(tmp_path, **settings) as site:
        signed_in = json.loads(site.shell(BEFORE_AND_AFTER_THE_MIGRATION))
    assert signed_in == ["Élodie", "élodie", "élodie", "None", "Ольга", "Ольга"]

"""A form that comes twice is acted on once."""

import re

from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.accounts import deletion, sent_forms, tokens
from leaderboard.models import SentForm, User
from tests import texts
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people
from tests.leaderboard.campaign import hours, said
from tests.leaderboard.web.open_forms import OpenForm


def new_link_form(campaign):
    campaign.set(visibility="invitation")
    return OpenForm(campaign.client("olga"), "/manage/mt/people/", "Replace the link")


def link(campaign):
    return campaign.role("olga").task.invitation


def shown_token(response):
    return re.search(r"dh_[\w-]+", response.text)[0]


def test_the_second_of_a_double_click_gets_the_reply_of_the_first(campaign):
    form = new_link_form(campaign)
    form.send(follow=False)
    del form.client.cookies["messages"]  # A browser throws the first reply away.
    after_the_first = link(campaign)
    assert said(form.send()) == f"The old link no longer works. {sent_forms.CAME_TWICE}"
    assert link(campaign) == after_the_first


def test_a_message_that_did_arrive_is_not_shown_twice(campaign):
    form = new_link_form(campaign)
    form.send(follow=False)
    assert said(form.send()).count("The old link") == 1


def test_the_same_button_on_a_new_page_acts_again(campaign):
    new_link_form(campaign).send()
    after_the_first = link(campaign)
    new_link_form(campaign).send()
    assert link(campaign) != after_the_first


def test_an_old_page_acts_again_after_another_form_or_a_minute(campaign):
    form = new_link_form(campaign)
    form.send()
    links = {link(campaign)}
    OpenForm(form.client, "/manage/mt/settings/").send()
    form.send()
    links.add(link(campaign))
    SentForm.objects.update(updated_at=hours(0) - sent_forms.REMEMBERED_FOR)
    form.send()
    assert len(links | {link(campaign)}) == 3
    assert SentForm.objects.count() == 1


def test_a_refused_form_is_judged_anew(campaign):
    entry = campaign.submit("ada", "Aurora")
    path = entry.get_absolute_url() + "primary"
    campaign.set(deadline=hours(-1))
    assert "The deadline was" in said(campaign.post("ada", path, csrfmiddlewaretoken="same"))
    campaign.set(deadline=hours(1))
    campaign.post("ada", path, csrfmiddlewaretoken="same")
    entry.refresh_from_db()
    assert entry.chosen


def test_another_file_of_the_same_name_and_size_is_another_form(campaign):
    path, first = "/tasks/mt/en-de/submit/", texts.encoded(texts.output(0.2))
    for content in (first, first, first.replace(b"1", b"2")):
        file = SimpleUploadedFile("output.txt", content)
        campaign.post("ada", path, file=file, name="A", csrfmiddlewaretoken="same")
    assert campaign.alpha.submissions.count() == 2


def test_a_form_whose_twin_never_ends_goes_ahead(campaign, monkeypatch):
    monkeypatch.setattr(sent_forms, "WAIT_SECONDS", 0.2)
    form = new_link_form(campaign)
    form.send()
    after_the_first = link(campaign)
    SentForm.objects.update(led_to="")
    form.send()
    assert link(campaign) != after_the_first


def test_a_reload_shows_the_same_token_and_makes_no_other(campaign):
    ada = campaign.users["ada"]
    form = OpenForm(campaign.client("ada"), "/account/", "Make a token")
    first = form.send(name="laptop")
    token = shown_token(first)
    assert shown_token(form.send(name="laptop")) == token
    assert (ada.api_tokens.count(), tokens.owner(token)) == (1, ada)
    assert shown_token(form.as_it_came_back(first).send(name="laptop")) != token


def test_a_revoked_token_does_not_come_back_with_its_form(campaign):
    form = OpenForm(campaign.client("ada"), "/account/", "Make a token")
    token = shown_token(form.send(name="laptop"))
    campaign.users["ada"].api_tokens.all().delete()
    assert shown_token(form.send(name="laptop")) != token
    assert tokens.owner(token) is None


def test_the_twin_of_a_form_that_deletes_the_account_says_so(campaign, monkeypatch):
    campaign.users["eve"].set_password("secret")
    campaign.users["eve"].save()
    form = OpenForm(campaign.client("eve"), "/account/", "Delete my account")

    def as_the_first_does(request):
        deletion.delete(campaign.users["eve"])
        return "digest"

    monkeypatch.setattr(sent_forms, "_digest", as_the_first_does)
    assert said(form.send(password="secret")) == "Your account is deleted."
    assert not SentForm.objects.exists()


def test_the_forms_of_signing_in_bear_being_sent_twice(db, client, mail_server, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    for path, fields in (
        ("signup/", {"username": "ada", "email": "ada@example.org", **passwords}),
        ("email/", {"action_add": "", "email": "second@example.org"}),
        ("email/", {"action_remove": "", "email": "second@example.org"}),
        ("password/change/", {"oldpassword": PASSWORD, **people.NEW_PASSWORD_TWICE}),
        ("logout/", {}),
        ("login/", {"login": "ada", "password": people.NEW_PASSWORD}),
    ):
        for _ in range(2):
            sent = client.post(f"/accounts/{path}", fields | {"csrfmiddlewaretoken": "same"})
            assert sent.status_code == 302, path
    assert User.objects.get().emailaddress_set.count() == 1
    assert [message.to for message in mail.outbox] == [["ada@example.org"], ["second@example.org"]]

"""Someone whose session has ended learns that their file did not arrive."""

from django.test import Client

from tests import texts
from tests.leaderboard.campaign import said, upload

SUBMIT = "/tasks/mt/en-de/submit/"
HTMX = {"HX-Request": "true"}


def form():
    return {"file": upload(texts.output(0.2)), "name": "Late", "action": "check"}


def test_the_sign_in_page_says_that_nothing_was_saved(campaign):
    assert said(campaign.client().get(SUBMIT, follow=True)) == ""
    page = campaign.post(None, SUBMIT, **form())
    assert page.request["PATH_INFO"] == "/accounts/login/" and "Nothing was saved" in page.text


def test_a_check_gets_a_sentence_and_not_the_sign_in_page(campaign):
    reply = campaign.client().post(SUBMIT, form(), headers=HTMX)
    assert reply.status_code == 200 and "not signed in" in reply.text and "<form" not in reply.text


def test_a_check_says_that_its_form_has_expired(campaign):
    reply = Client(enforce_csrf_checks=True).post(SUBMIT, form(), headers=HTMX)
    assert reply.status_code == 200 and "reload the page" in reply.text

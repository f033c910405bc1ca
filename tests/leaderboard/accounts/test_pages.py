"""The pages of django-allauth, which our own templates lay out."""

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.account.urls import urlpatterns
from django.urls import reverse

PLAIN_ROUTES = [route.name for route in urlpatterns if not route.pattern.regex.groups]


@pytest.mark.parametrize("name", [None, "ada"])
@pytest.mark.parametrize("route", PLAIN_ROUTES)
def test_every_account_page_opens(campaign, route, name):
    assert campaign.client(name).get(reverse(route), follow=True).status_code == 200


def test_the_link_in_a_verification_mail_opens(campaign):
    address = EmailAddress.objects.create(user=campaign.users["ada"], email="new@example.org")
    path = reverse("account_confirm_email", args=[EmailConfirmationHMAC(address).key])
    assert "<button" in campaign.page(path)


def test_one_signs_out_by_the_button_on_its_page(campaign):
    assert "<button" in campaign.page("/accounts/logout/", "ada")
    campaign.post("ada", "/accounts/logout/")
    assert campaign.client("ada").get("/account/").status_code == 302

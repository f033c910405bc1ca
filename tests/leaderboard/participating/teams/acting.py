"""What the tests of teams do again and again."""

import re

from django.core import mail
from django.test import Client

from leaderboard.models import Event, Job, Team
from tests.leaderboard.campaign import work


def link(team):
    return f"/join/{Team.objects.get(pk=team.pk).invitation}/"


def managing(team):
    return f"/manage/mt/teams/{team.pk}/"


def seen(page, action=None):
    """The digest that the page's form would send, or that of the form with this button."""
    forms = [form for form in page.split("<form") if not action or f'value="{action}"' in form]
    return re.search(r'name="seen" value="(\w+)"', "".join(forms))[1]


def click_join(campaign, by, team, **fields):
    return campaign.post(by, link(team), seen=seen(campaign.page(link(team), by)), **fields)


def join_by_api(campaign, by, team, **body):
    path = f"/api/v1{link(team)}".rstrip("/")
    return Client().post(path, body, content_type="application/json", headers=campaign.token(by))


def mails():
    """Who got which subject since the last call."""
    work(Job.Kind.MAIL)
    sent = sorted((one.to[0].partition("@")[0], one.subject[16:]) for one in mail.outbox)
    mail.outbox.clear()
    return sent


def logged(start):
    return Event.objects.filter(text__startswith=start).count()

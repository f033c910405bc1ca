"""A scorer token can score one task's entries, and do nothing else."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from leaderboard.models import ScorerToken, Task
from leaderboard.organizing import organizers, tasks
from tests.leaderboard.campaign import upload
from tests.leaderboard.scorers import PlayedScorer
from tests.leaderboard.world import operations

OF_SCORERS = {"claim_entry", "renew_claim", "post_scores", "post_failure", "stop_scorer"}


def test_the_page_shows_a_token_once_and_the_site_keeps_only_its_hash(campaign):
    page = campaign.post("olga", "/manage/mt/scorers/", action="token", name="gpu").content.decode()
    [token] = re.findall(r"dhs_[\w-]+", page)
    assert "deadheat scorer --task mt" in page
    assert token not in campaign.page("/manage/mt/scorers/", "olga")
    assert token[4:] not in str(ScorerToken.objects.values().get())
    scorer = PlayedScorer(campaign, token=token)
    assert scorer.ask().status_code == 200
    campaign.post(
        "olga", "/manage/mt/scorers/", action="revoke", token=ScorerToken.objects.get().pk
    )
    assert scorer.ask().status_code == 401


def test_it_opens_no_other_operation_of_the_api_and_no_page(entered):
    client = Client(headers={"Authorization": f"Bearer {PlayedScorer(entered).token}"})
    let_in = set()
    for name, (method, template, _) in operations():
        path = template.replace("{task}", "mt").replace("{test_set}", "en-de")
        if getattr(client, method)(re.sub(r"\{\w+\}", "1", path)).status_code != 401:
            let_in.add(name)
    assert let_in == OF_SCORERS
    large = {"file": upload(b"x" * 300_000)}
    assert client.post("/api/v1/tasks/mt/test-sets/en-de/references", large).status_code == 401
    assert client.get(reverse("reference", args=["mt", "en-de", 1])).status_code == 403
    assert client.get("/manage/mt/scorers/").status_code == 302


def test_it_reaches_no_other_task_even_of_the_same_organizer(entered):
    scorer = PlayedScorer(entered)
    entry = scorer.claim()
    other = tasks.create(entered.users["olga"], Task(slug="other", title="Other"))
    scorer.path = scorer.path.replace("/mt/", "/other/")
    assert scorer.ask().status_code == 404
    entered.task = other
    scorer.token = PlayedScorer(entered).token
    assert scorer.post(entry) == {"held": False} and not scorer.renew(entry)


def test_it_follows_a_new_address_and_rests_while_the_task_is_archived(campaign):
    scorer = PlayedScorer(campaign)
    campaign.api("olga", "patch", "/mt", {"slug": "moved", "archived": True})
    assert scorer.ask().status_code == 403
    campaign.api("olga", "patch", "/moved", {"archived": False})
    assert scorer.ask().status_code == 200


@pytest.mark.parametrize(("name", "status"), [("olga", 200), ("ada", 403), ("eve", 403)])
def test_of_the_accounts_tokens_only_an_organizers_works(entered, name, status):
    token = entered.token(name)["Authorization"].removeprefix("Bearer ")
    assert PlayedScorer(entered, token=token).ask().status_code == status


@pytest.mark.parametrize("end", ["removal", "removal in the admin", "password", "deactivation"])
def test_it_ends_with_its_makers_rights(campaign, end):
    olga, eve = campaign.users["olga"], campaign.users["eve"]
    organizers.add(olga, campaign.task, "eve")
    scorer = PlayedScorer(campaign)
    if end == "removal":
        organizers.remove(eve, campaign.task, olga)
        organizers.add(eve, campaign.task, "olga")
    elif end == "removal in the admin":
        campaign.task.organizers.remove(olga)
    elif end == "password":
        olga.set_password("other words")
    else:
        olga.is_active = False
    olga.save()
    assert scorer.ask().status_code == 401

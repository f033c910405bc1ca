"""A round's page, a rater's page, and their routes in the API. All ratings here are made up."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from leaderboard.models import Assignment, Event, Item, Rater, SentForm, TestSet
from leaderboard.organizing.rounds import raters, recounting
from leaderboard.rating import handing_out, links
from tests.leaderboard import rounds
from tests.leaderboard.campaign import errors, hours, said
from tests.leaderboard.web.open_forms import OpenForm


@pytest.fixture
def c(entered):
    """A campaign with an open round of two raters."""
    TestSet.objects.update(method_options={"resamples": 40})
    entered.olga, entered.round = entered.users["olga"], rounds.open_round(entered, segments=20)
    entered.rater = entered.round.raters.first()
    entered.round_page = entered.round.get_absolute_url()
    entered.rater_page = f"{entered.round_page}raters/{entered.rater.rater_id}/"
    entered.round_route = f"/mt/test-sets/en-de/rounds/{entered.round.pk}"
    entered.rater_route = f"{entered.round_route}/raters/{entered.rater.rater_id}"
    return entered


def text_of(c, path):
    return " ".join(html.fromstring(c.page(path, "olga")).find(".//main").text_content().split())


def form_on(c, path, button):
    return OpenForm(c.client("olga"), path, button)


def tokens_in(response):
    return list(dict.fromkeys(re.findall(r"http://testserver/rate/([\w-]+)/", response.text)))


def test_only_organizers_get_anywhere(c):
    for by, on_pages, in_api in ((None, 302, 401), ("ada", 403, 403)):
        for path in (c.round_page, c.rater_page):
            assert c.client(by).get(path).status_code == on_pages
            assert (
                c.client(by).post(path, {"action": "revoke", "unnamed": 1}).status_code == on_pages
            )
        for method, path, body in (
            ("get", c.round_route, None),
            ("post", c.round_route + "/raters", {"names": ["Anna"]}),
            ("patch", c.rater_route, {"left_out": True}),
            ("delete", c.rater_route, None),
            ("post", c.rater_route + "/link", None),
            ("delete", c.rater_route + "/link", None),
        ):
            assert c.api(by, method, path, body).status_code == in_api
    assert links.holder(c.round.tokens[0]) == c.rater.rater


def test_a_rater_of_another_round_is_not_found_in_this_one(c):
    other = rounds.open_round(c, "Later", segments=10).raters.first().rater_id
    assert c.client("olga").get(f"{c.round_page}raters/{other}/").status_code == 404
    for pk in (other, 10**30):
        assert c.api("olga", "delete", f"{c.round_route}/raters/{pk}").status_code == 404


def test_an_open_round_looks_the_same_whichever_system_is_ahead(c):
    def seen():
        pages = [text_of(c, path) for path in (c.round_page, c.rater_page)]
        return [*pages, c.api("olga", "get", c.round_route).json()]

    rounds.rate_all(c.round, lambda item: 50)
    Assignment.objects.update(active_at=hours(-5))
    before = seen()
    for item in Item.objects.all():
        Item.objects.filter(pk=item.pk).update(
            scores=[90 if c.first.pk in item.submission_ids else 9]
        )
    assert seen() == before
    assert "No scores show until you close the round" in before[0]
    assert "ready to close" in before[0]


def test_the_page_says_why_work_does_not_go_on(c):
    first, second = Rater.objects.all()
    assert "data-refreshing" in c.page(c.round_page, "olga")
    recounting.set_team(c.olga, first, c.alpha)
    assert "nobody rates" not in text_of(c, c.round_page)
    raters.revoke_link(c.olga, second)
    assert "kept from “Alpha Lab”, so nobody rates its entries" in text_of(c, c.round_page)
    assert not c.api("olga", "get", c.round_route).json()["progress"]["stuck"]
    recounting.set_left_out(c.olga, c.rater, True)
    assert "The work is stuck" in text_of(c, c.round_page)
    assert c.api("olga", "get", c.round_route).json()["progress"]["stuck"]
    TestSet.objects.update(hidden=True)
    assert "while the test set is hidden" in text_of(c, c.round_page)


def test_more_raters_take_no_more_queries(c):
    def queries():
        with CaptureQueriesContext(connection) as made:
            c.page(c.round_page, "olga")
        return len(made)

    rounds.answer(handing_out.next_assignment(c.rater), lambda item: 50)
    queries()
    with_two = queries()
    raters.add(c.olga, c.round, unnamed=20)
    Rater.objects.filter(name__endswith="0").update(team=c.alpha)
    rounds.rate_all(c.round, lambda item: 50)
    assert queries() <= with_two


def test_a_closed_round_leads_to_each_ranking_its_export_and_a_tie_break(c):
    criteria = [{"name": "Fluency"}, {"name": "Facts"}]
    round_ = rounds.open_round(c, "Two", segments=30, criteria_fields=criteria)
    rounds.rate_all(round_, lambda item: 50 + item.position % 9)
    rounds.close(c, round_)
    page = c.page(round_.get_absolute_url(), "olga")
    assert "data-refreshing" not in page
    assert "Add raters" not in page
    addresses = html.fromstring(page).xpath("//ul[contains(@class, 'round-results')]//a/@href")
    assert len(set(addresses)) == 4
    assert [c.client("olga").get(one).status_code for one in addresses] == [200] * 4
    form_on(c, round_.get_absolute_url(), "Open a tie-break by Facts").send()
    tie_break = round_.tie_breaks.get()
    assert f'"{tie_break.get_absolute_url()}"' in c.page(round_.get_absolute_url(), "olga")
    assert f'"{round_.get_absolute_url()}"' in c.page(tie_break.get_absolute_url(), "olga")


def test_new_links_show_to_their_own_form_alone_and_are_stored_nowhere(c):
    tokens = []
    for path, button, edits in (
        (c.round_page, "Add", {"unnamed": 2}),
        (c.rater_page, "Replace the link", {}),
    ):
        form = form_on(c, path, button)
        first, again = form.send(**edits), form.send(**edits)
        assert tokens_in(first) == tokens_in(again)
        assert "no-store" in first["Cache-Control"]
        tokens += tokens_in(first)
    assert [links.holder(token).name for token in tokens] == ["Rater 3", "Rater 4", "Rater 1"]
    stored = [list(model.objects.values()) for model in (Rater, Event, SentForm)]
    stored += [session.get_decoded() for session in Session.objects.all()]
    kept = f"{stored} {c.client('olga').cookies} {c.page(c.round_page, 'olga')}"
    assert not any(token in kept for token in tokens)


def test_adding_refuses_on_the_form_and_takes_earlier_raters(c):
    form = form_on(c, c.round_page, "Add")
    assert "adds nobody" in errors(form.send(unnamed=0))
    assert "this would make 202" in errors(form.send(unnamed=200))
    earlier = rounds.open_round(c, "Later", segments=10, raters=1).raters.get().rater
    for _ in range(2):
        response = form_on(c, c.round_page, "Add").send(unnamed="", earlier=earlier.pk)
        assert "links that they have" in said(response)
    assert c.round.raters.count() == 3
    assert [len(tokens_in(form.send(unnamed=count))) for count in (1, 2)] == [1, 2]


def test_a_raters_page_changes_and_undoes_each_thing(c):
    rounds.answer(handing_out.next_assignment(c.rater), lambda item: 50)
    form = form_on(c, c.rater_page, "Save")
    assert "already" in errors(form.send(name="rater 2", team=c.alpha.pk))
    form.send(name="<b>Anna</b>", team=c.alpha.pk)
    for button in ("Leave them out", "Revoke the link"):
        form_on(c, c.rater_page, button).send()
    assert "<b>Anna</b> left out link revoked kept from Alpha Lab" in text_of(c, c.round_page)
    for button in ("Count them again", "Make a new link"):
        form_on(c, c.rater_page, button).send()
    form_on(c, c.rater_page, "Save").send(team="")
    assert "<b>Anna</b> 1 " in text_of(c, c.round_page)


def test_a_double_click_removes_a_rater_and_leads_to_the_round(c):
    form = form_on(c, c.rater_page, "Remove from the round")
    for _ in range(2):
        assert form.send().redirect_chain == [(c.round_page, 302)]
    assert [rater.name for rater in Rater.objects.all()] == ["Rater 2"]


def test_the_api_adds_changes_and_removes_a_rater(c):
    def twice(method, path, body=None):
        first = c.api("olga", method, path, body)
        logged = Event.objects.count()
        assert c.api("olga", method, path, body).content == first.content
        assert Event.objects.count() == logged
        return first.json() if first.content else first.status_code

    [added] = twice("post", c.round_route + "/raters", {"names": ["Anna"]})
    route = f"{c.round_route}/raters/{added['id']}"
    changed = twice("patch", route, {"name": "Ann", "team": c.beta.pk, "left_out": True})
    assert (changed["name"], changed["team"], changed["left_out"]) == ("Ann", c.beta.pk, True)
    assert twice("patch", route, {"team": None}) == changed | {"team": None}
    replaced = twice("post", route + "/link?replaces=1")
    holders = [links.holder(one["link"].split("/")[-2]) for one in (added, replaced)]
    assert holders == [None, Rater.objects.get(name="Ann")]
    assert twice("delete", route + "/link") == 204
    listed = c.api("olga", "get", c.round_route).json()["rater_details"][-1]
    assert listed == changed | {"team": None, "link_works": False, "link_number": 2}
    assert c.api("olga", "delete", route).status_code == 204
    assert Rater.objects.count() == 2


def test_the_api_refuses_bad_input_whole(c):
    for method, path, body, cause in (
        ("post", c.round_route + "/raters", {}, "Give names"),
        ("post", c.round_route + "/raters", {"names": ["New", "Rater 1"]}, "already"),
        ("post", c.round_route + "/raters", {"earlier_raters": [10**30]}, "no rater with the id"),
        ("patch", c.rater_route, {"name": "New", "team": 10**30}, "no team with the id"),
        ("patch", c.rater_route, {"name": " "}, "blank"),
        ("patch", c.rater_route, {"left_out": None}, "left_out"),
        ("post", c.rater_route + "/link?replaces=7", None, "replaced already"),
    ):
        response = c.api("olga", method, path, body)
        assert (response.status_code, cause in response.json()["detail"]) == (422, True), body
    assert [rater.name for rater in Rater.objects.all()] == ["Rater 1", "Rater 2"]

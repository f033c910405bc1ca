"""The list of rounds, and opening one from the page and from the API."""

import re

from leaderboard.models import Rater, Round, Submission, Task
from leaderboard.rating import links
from leaderboard.web.api.root import api
from leaderboard.web.forms.round_details import RoundDetailsForm
from tests.leaderboard.campaign import errors, said
from tests.leaderboard.rounds import open_round
from tests.leaderboard.web.open_forms import OpenForm

LIST = "/manage/mt/test-sets/en-de/rounds/"
NEW = f"{LIST}new/"
API = "/mt/test-sets/en-de/rounds"


def estimated(campaign, **edits):
    return OpenForm(campaign.client("olga"), NEW, "Estimate the work").send(**edits)


def to_open(campaign, response):
    return OpenForm(campaign.client("olga"), NEW, "Open the round", page=response.text)


def tokens_in(text):
    return sorted(set(re.findall(r"http://testserver/rate/([\w-]+)/", text)))


def test_the_defaults_open_a_round_after_its_estimate_and_only_once(entered):
    entered.submit("ada", "Aurora", seed=4)
    assert "Let people decide" in entered.page(LIST, "olga")
    estimate = estimated(entered)
    assert "3 systems on 120 segments of 40 documents, with 2 raters" in estimate.text
    assert "will take about" in estimate.text and "The outputs of 2 teams" in estimate.text
    assert "too little of the test set unused for a later tie-break" in estimate.text
    assert "later tie-break" not in estimated(entered, segments=60).text
    assert not Round.objects.exists()

    form = to_open(entered, estimate)
    shown, again = form.send(), form.send()
    assert tokens_in(shown.text) == tokens_in(again.text) and "no-store" in shown["Cache-Control"]
    round_ = Round.objects.get()
    holders = {links.holder(token) for token in tokens_in(shown.text)}
    assert holders == {one.rater for one in round_.raters.all()} and Rater.objects.count() == 2
    assert round_.name == "Human" and entered.first not in round_.submissions.all()
    assert "3 systems, 120 segments" in entered.page(LIST, "olga")
    assert 'value="Human 2"' in entered.page(NEW, "olga")


def test_what_was_not_shown_does_not_open(entered):
    form = to_open(entered, estimated(entered))
    assert "Nothing has opened" in form.send(segments=30).text
    entered.submit("olga", "Newcomer", seed=6)
    changed = form.send()
    assert "Nothing has opened" in changed.text and "4 systems" in changed.text
    assert not Round.objects.exists()
    to_open(entered, changed).send()
    assert Round.objects.get().submissions.count() == 4


def test_systems_are_chosen_by_track_by_the_tie_or_by_hand(entered):
    entered.set(tracks=["open", "closed"])
    Submission.objects.filter(pk=entered.first.pk).update(track="open")
    assert "Those tied for first by BLEU (2)" in entered.page(NEW, "olga")
    by_hand = [entered.second.pk, entered.baseline.pk]
    for choice, names in {
        "track:open": ["Aurora (Alpha Lab)", "Weak"],
        "tied": ["Aurora (Alpha Lab)", "Borealis (Beta Works)"],
        "by-hand": ["Borealis (Beta Works)", "Weak"],
    }.items():
        response = estimated(entered, systems=choice, submissions=by_hand)
        assert response.context["summary"].systems == names
    for choice, field in {"track:closed": "systems", "by-hand": "submissions"}.items():
        form = estimated(entered, systems=choice).context["form"]
        assert list(form.errors) == [field] and "at least two" in form.errors[field][0]


def test_criteria_are_read_by_line_and_earlier_raters_need_no_links(entered):
    rater = open_round(entered, "Pilot", raters=1).raters.get().rater
    assert "is there twice" in errors(estimated(entered, criteria="Style\r\nstyle: again"))
    typed = " Coherence :  Flows: well \r\n\r\n流暢さ：自然か\r\n<b>Facts</b>"
    estimate = estimated(entered, criteria=typed, raters=0, earlier_raters=rater.pk, reference=1)
    assert "Raters score “Coherence”, “流暢さ” and “&lt;b&gt;Facts" in estimate.text
    assert "is open" in said(to_open(entered, estimate).send())
    round_ = Round.objects.get(name="Human")
    assert [(one.name, one.description) for one in round_.criteria] == [
        ("Coherence", "Flows: well"),
        ("流暢さ", "自然か"),
        ("<b>Facts</b>", ""),
    ]
    assert round_.raters.get().rater == rater and round_.submissions.count() == 4


def test_stored_criteria_come_back_from_their_field_as_they_were():
    field = RoundDetailsForm().fields["criteria"]
    for pairs in [], [("", "Is it faithful?")], [("Style", ""), ("Facts", "Rule: none made up")]:
        stored = [{"name": name, "description": description} for name, description in pairs]
        assert field.clean(field.prepare_value(stored)) == stored


def test_the_estimate_says_if_all_outputs_are_the_same(entered):
    twin = entered.submit("olga", "Twin", seed=1)
    alike = estimated(entered, systems="by-hand", submissions=[entered.first.pk, twin.pk])
    assert "bound to tie" in alike.text and "bound to tie" not in estimated(entered).text


def test_an_archived_task_offers_no_round(entered):
    form = to_open(entered, estimated(entered))
    Task.objects.update(archived=True)
    assert NEW not in entered.page(LIST, "olga")
    assert "archived" in said(entered.client("olga").get(NEW, follow=True))
    assert "archived" in errors(form.send())


def test_only_organizers_come_in(entered):
    for name, status in {"ada": 403, None: 302}.items():
        client = entered.client(name)
        assert {client.get(LIST).status_code, client.post(NEW).status_code} == {status}
    for name, status in {"ada": 403, None: 401}.items():
        assert entered.api(name, "get", API).status_code == status
        assert entered.api(name, "post", API, {"preview": True}).status_code == status


def test_the_api_opens_a_round_and_answers_a_repeat_alike(entered):
    ids = [entered.first.pk, entered.second.pk]
    body = {"name": "Human", "submissions": ids, "segments": 30, "raters": 2}
    preview = entered.api("olga", "post", API, body | {"preview": True, "reference": 1})
    assert preview.status_code == 200 and preview.json()["documents"] == 10
    assert preview.json()["hours"] > 0 and "human reference" in preview.json()["secrets"][1]
    assert not Round.objects.exists() and Submission.objects.count() == 3

    first, again = (entered.api("olga", "post", API, body) for _ in range(2))
    reply = first.json()
    assert first.status_code == 201 and reply == again.json()
    assert all(map(links.holder, tokens_in(" ".join(reply["links"])))) and len(reply["links"]) == 2
    assert (reply["submissions"], reply["segments"], reply["open"]) == (ids, 30, True)
    other = entered.api("olga", "post", API, body | {"name": "Other"}).json()
    assert len({*other["links"], *reply.pop("links")}) == 4
    assert entered.api("olga", "get", API).json()["items"][0] == reply


def test_the_api_names_the_field_that_it_refuses(entered):
    open_round(entered, "Pilot")
    for field, value in [
        ("name", "Pilot"),
        ("name", " "),
        ("submissions", []),
        ("submissions", [entered.first.pk, None]),
        ("submissions", [entered.first.pk, 10**30]),
        ("submissions", list(range(101))),
        ("segments", 10_001),
        ("raters", 0),
        ("earlier_raters", [999]),
        ("reference", 0),
        ("criteria", [{"name": "A"}, {"name": "a"}]),
        ("spoiled_percent", 31),
        ("size", 5),
    ]:
        reply = entered.api("olga", "post", API, {field: value})
        assert reply.status_code == 422 and reply.json()["detail"].startswith(f"{field}: "), field


def test_no_route_of_the_api_hides_another(client, db):
    """If two routers have the same path, the first refuses the methods of the second."""
    for path, methods in api.get_openapi_schema()["paths"].items():
        for method in methods:
            assert client.generic(method, re.sub("{[^}]*}", "1", path)).status_code != 405, path

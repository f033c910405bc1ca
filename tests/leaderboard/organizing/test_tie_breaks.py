"""Tie-breaks, from the button and the API. All ratings here are made up."""

import pytest

from leaderboard.models import Item, Rater, Round
from leaderboard.organizing import rated_entries
from leaderboard.organizing.corrections import applying
from leaderboard.organizing.corrections.segments import DocumentsUpload
from leaderboard.organizing.rounds import closing, drawing, results, tie_breaks
from scoring.errors import InputError
from tests.leaderboard.campaign import file, said, work
from tests.leaderboard.rounds import by_entry, close, open_round, rate_all
from tests.leaderboard.web.open_forms import OpenForm


def played(campaign, scores, segments=24, **settings):
    round_ = open_round(campaign, submissions=list(scores), segments=segments, **settings)
    return finished(campaign, round_, scores)


def finished(campaign, round_, scores):
    rate_all(round_, by_entry(scores))
    close(campaign, round_)
    return fresh(round_)


def fresh(round_):
    return Round.objects.get(pk=round_.pk)


def part(campaign, round_):
    """The round's page, down to its raters."""
    page = campaign.page(round_.get_absolute_url(), "olga")
    return " ".join(page.partition("<h2>Raters</h2>")[0].split())


def positions(round_):
    return {at for passage in round_.passages.all() for at in passage.positions}


@pytest.fixture
def two_tied(entered):
    return {entered.first: 80, entered.second: 80, entered.baseline: 30}


def test_one_click_opens_a_round_among_the_tied_on_new_documents(entered, two_tied):
    settings = {"instructions": "Be kind.", "marks_errors": True, "spoiled_percent": 5}
    round_ = played(entered, two_tied, raters=4, **settings)
    kept, also_kept, left_out, revoked = Rater.objects.all()
    round_.raters.filter(rater=left_out).update(left_out=True)
    Rater.objects.filter(pk=revoked.pk).update(digest="")
    page = part(entered, round_)
    assert "Aurora (Alpha Lab)" in page and "Weak" not in page
    assert "2 systems on 24 segments of 8 documents, with 2 raters" in page and "minutes" in page

    button = OpenForm(entered.client("olga"), "/", "Open a tie-break", page=page)
    assert entered.client("ada").post(button.path).status_code == 403
    assert "Others are tied for first now" in said(button.send(tied=str(entered.first.pk)))
    led_to = {button.send(follow=False, csrfmiddlewaretoken=None).url for _ in range(2)}
    second = Round.objects.get(breaks_tie_of=round_)
    assert led_to == {second.get_absolute_url()} and second.name == "Human tie-break"
    assert set(second.submissions.all()) == {entered.first, entered.second}
    assert [one.rater for one in second.raters.all()] == [kept, also_kept]
    assert {name: getattr(second, name) for name in settings} == settings
    assert len(positions(second)) == 24 and not positions(second) & positions(round_)
    assert second.get_absolute_url() in part(entered, round_)


def test_tie_breaks_go_on_until_too_few_documents_are_left(entered, two_tied):
    olga = entered.users["olga"]
    del two_tied[entered.baseline]
    rounds = [played(entered, two_tied, segments=45)]
    rounds.append(finished(entered, tie_breaks.open_tie_break(olga, rounds[0]), two_tied))
    assert "all 30 of the segments" in part(entered, rounds[1])
    rounds.append(finished(entered, tie_breaks.open_tie_break(olga, rounds[1]), two_tied))
    assert [one.name for one in rounds] == ["Human", "Human tie-break", "Human tie-break 2"]
    assert sorted(at for one in rounds for at in positions(one)) == list(range(120))
    assert "this test set has none left" in part(entered, rounds[2])
    with pytest.raises(InputError, match="It takes 6 documents"):
        tie_breaks.open_tie_break(olga, rounds[2])


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_document_is_used_even_if_only_a_run_of_it_was_rated(entered, has_ids):
    test_set = entered.test_set if has_ids else entered.add_test_set("plain", documents=False)
    systems = [entered.submit(by, by, test_set=test_set.slug) for by in ("ada", "bob")]
    round_ = open_round(entered, submissions=systems, test_set=test_set)
    round_.passages.exclude(pk=round_.passages.first().pk).delete()
    round_.passages.update(positions=[4])
    assert drawing.used_by_rounds(test_set.version) == ({3, 4, 5} if has_ids else {4})


def test_what_is_used_goes_by_the_document_ids_as_they_were_corrected(entered, two_tied):
    olga, round_ = entered.users["olga"], played(entered, two_tied, segments=18)
    scattered = [f"d{at % 30}" for at in range(120)]
    applying.apply(olga, entered.test_set, DocumentsUpload(file(scattered)))
    work()
    second = tie_breaks.open_tie_break(olga, fresh(round_))
    first_ids, second_ids = ({scattered[at] for at in positions(one)} for one in (round_, second))
    assert second_ids and first_ids.isdisjoint(second_ids)


def test_there_is_none_before_the_ranking_holds_nor_with_one_leader(entered, two_tied):
    round_ = open_round(entered, submissions=list(two_tied), segments=24)
    assert "once the round is closed" in tie_breaks.lead_of(round_).why_no_tie
    rate_all(round_, by_entry(two_tied))
    closing.close(entered.users["olga"], round_)
    assert "is being made" in (page := part(entered, fresh(round_))) and "data-refreshing" in page
    work()
    assert "Open a tie-break" in part(entered, fresh(round_))

    round_.raters.filter(pk=round_.raters.first().pk).update(left_out=True)
    results.store_scores(fresh(round_))
    assert tie_breaks.lead_of(fresh(round_)).is_awaited
    round_.raters.update(left_out=False)
    results.store_scores(fresh(round_))

    entered.post("bob", f"{entered.second.get_absolute_url()}withdraw")
    assert tie_breaks.lead_of(fresh(round_)).is_awaited
    work()
    reply = entered.api("olga", "post", f"/mt/test-sets/en-de/rounds/{round_.pk}/tie-break")
    assert reply.status_code == 422 and "“Aurora” alone is unbeaten" in reply.json()["detail"]


def test_systems_that_are_tied_behind_a_human_reference_get_one(entered, two_tied):
    text = rated_entries.reference_text(entered.test_set, 1)
    human = rated_entries.add(entered.users["olga"], entered.test_set, "refA", text)
    round_ = played(entered, {**two_tied, human: 93}, segments=45)
    assert set(tie_breaks.lead_of(round_).tied) == {entered.first, entered.second}
    assert "Tied for first behind the human reference" in part(entered, round_)


def test_each_criterion_has_its_own_tie_and_the_name_fits(entered, two_tied):
    criteria = [{"name": name, "description": ""} for name in ("Coherence", "Relevance")]
    round_ = open_round(entered, "x" * 49, list(two_tied), 30, criteria_fields=criteria)
    rate_all(round_, by_entry(two_tied))
    for item in Item.objects.all():
        item.scores[1] = 50
        item.save()
    close(entered, round_)
    assert "Open a tie-break by <bdi>Relevance</bdi>" in part(entered, fresh(round_))

    path = f"/mt/test-sets/en-de/rounds/{round_.pk}/tie-break?criterion="
    assert entered.api("ada", "post", f"{path}2").status_code == 403
    assert "no criterion 3" in entered.api("olga", "post", f"{path}3").json()["detail"]
    reply, again = (entered.api("olga", "post", f"{path}2").json() for _ in range(2))
    assert reply == again and len(reply["submissions"]) == 3
    assert reply["name"] == "x" * 39 + " tie-break" and reply["criteria"] == criteria
    assert reply["breaks_tie_of"] == round_.pk

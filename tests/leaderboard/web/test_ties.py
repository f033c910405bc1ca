"""What a ranking's page says about who leads, who is tied, and who is not scored."""

import io
import json
import zipfile

import pytest
from lxml import html

from leaderboard.models import OverallRanking, Publication, TestSetRanking
from tests.leaderboard import corrections
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.web.reading import column, headline, main_text, rows, words
from tests.leaderboard.web.test_analysis import pair, rate

PAGE, OVERALL = "/tasks/mt/en-de/", "/overall/mt/"


@pytest.fixture
def two_test_sets(entered):
    entered.add_test_set("other")
    for by, name, errors, seed in (("ada", "A", 0.2, 3), ("bob", "B", 0.2, 1)):
        entered.submit(by, name, errors, seed, test_set="other")
    entered.submit("olga", "Weak", 0.6, test_set="other")
    work()
    return entered


def has_bars(page):
    return [bool(row.xpath("td[@class='ties']//path")) for row in rows(page)]


def test_the_page_opens_with_the_result_and_marks_ties_but_no_group(entered):
    page = entered.page(PAGE)
    assert headline(page) == "Aurora (Alpha Lab) and Borealis (Beta Works) are tied for first."
    assert [row.get("class") for row in rows(page)] == ["unbeaten", "unbeaten", None]
    assert has_bars(page) == [True, True, False]
    assert "group" not in main_text(page).lower()
    assert entered.rankings()[0]["tied"] == [[str(entered.first.pk), str(entered.second.pk)]]


def test_the_other_metrics_stand_in_columns(entered):
    bleu, chrf = entered.rankings()
    by_chrf = {system["id"]: f"{system['score']:.2f}" for system in chrf["systems"]}
    assert column(entered.page(PAGE), "other") == [by_chrf[one["id"]] for one in bleu["systems"]]


def test_rankings_that_were_stored_without_runs_get_them_from_their_pairs(two_test_sets):
    def runs():
        overall = two_test_sets.api(None, "get", "/mt/ranking").json()["rankings"]
        return [ranking["tied"] for ranking in (*two_test_sets.rankings(), *overall)]

    before = runs()
    for row in (*TestSetRanking.objects.all(), *OverallRanking.objects.all()):
        del row.summary["tied"]
        type(row).objects.filter(pk=row.pk).update(summary=row.summary, fingerprint="old")
    assert all(before) and runs() == before
    for path in (PAGE, OVERALL):
        assert has_bars(two_test_sets.page(path, "ada")) == [True, True, False]


def test_findings_have_runs_and_those_published_without_them_claim_none(two_test_sets):
    two_test_sets.post("olga", "/manage/mt/publish")
    work()
    assert has_bars(two_test_sets.page("/findings/mt/1/")) == [True, True, False]
    download = two_test_sets.client("olga").get("/findings/mt/1/download").content
    with zipfile.ZipFile(io.BytesIO(download)) as archive:
        for folder in ("overall", "test-sets/en-de"):
            assert (
                len(json.loads(archive.read(f"{folder}/ranking.json"))["rankings"][0]["tied"]) == 1
            )
        assert b"Aurora (Alpha Lab)" in archive.read("test-sets/en-de/figure-bleu.svg")

    publication = Publication.objects.get()
    for ranking in publication.results["overall"]:
        del ranking["tied"]
    publication.save()
    page = two_test_sets.page("/findings/mt/1/")
    assert not any(has_bars(page)) and "published without bars" in page


def test_another_contrastive_entry_calls_for_no_new_findings(entered):
    entered.post("ada", entered.first.get_absolute_url() + "primary")
    for name in ("Second try", "Third try"):
        entered.submit("ada", name, 0.3, len(name))
        work()
        entered.post("olga", "/manage/mt/publish")
        work()
    assert Publication.objects.count() == 1
    assert column(entered.page("/findings/mt/1/"), "entries") == ["2 entries", "1 entry", ""]


def test_a_picked_system_has_an_address_and_every_row_says_how_it_compares(entered):
    page = entered.page(PAGE, against=entered.baseline.pk, metric="chrf", primary=1)
    assert column(page, "against") == ["▲ better", "▲ better", "picked"]
    assert "Against Weak: 2 significantly better, 0 tied and 0 significantly" in main_text(page)
    [form] = html.fromstring(page).find_class("picker")
    kept = {"metric": "chrf", "primary": "1", "against": str(entered.baseline.pk)}
    assert dict(form.form_values()) == kept
    assert column(entered.page(PAGE, against=entered.first.pk), "against")[1:] == [
        "tied",
        "▼ worse",
    ]


def test_a_participant_starts_with_their_primary_picked_and_can_let_it_go(two_test_sets):
    two_test_sets.submit("bob", "Latest", 0.45)
    work()
    assert column(two_test_sets.page(PAGE, "bob"), "against")[2] == "picked"
    assert sorted(column(two_test_sets.page(OVERALL, "bob"), "against"))[0] == "picked"
    for page in (two_test_sets.page(PAGE), two_test_sets.page(PAGE, "bob", against="")):
        assert not any(column(page, "against"))


@pytest.mark.parametrize("wanted", ["999", "<b>", "1 OR 1"])
def test_a_pick_that_the_ranking_lacks_is_told(entered, wanted):
    assert "was picked is not in this ranking" in entered.page(PAGE, against=wanted)


def test_a_teams_scored_entries_are_counted_unless_that_links_anonymous_ones(entered):
    withdrawn = entered.submit("ada", "A try", 0.3)
    work()
    entered.post("ada", withdrawn.get_absolute_url() + "withdraw")
    work()
    entered.submit("ada", "Still waiting", 0.4)
    assert column(entered.page(PAGE), "entries")[:3] == ["2 entries", "1 entry", ""]
    entered.set(anonymity="all")
    assert set(column(entered.page(PAGE), "entries")) == {""}
    assert set(column(entered.page(PAGE, "ada"), "entries")) == {"3 entries", ""}
    assert {system["team_entries"] for system in entered.rankings()[0]["systems"]} == {None}


def test_only_a_live_board_on_the_whole_test_set_warns_of_trying_often(entered):
    assert "tries often" in entered.page(PAGE) and "tries often" in entered.page(
        PAGE + "ranking.md"
    )
    entered.post("olga", "/manage/mt/publish")
    entered.set(board="part", results_at=hours(-1))
    assert "tries often" not in entered.page(PAGE)
    assert "tries often" in entered.page("/findings/mt/1/")


def test_the_head_to_head_table_names_its_columns(entered):
    headings = html.fromstring(entered.page(PAGE)).find_class("matrix")[0].xpath("thead//th")
    assert list(map(words, headings)) == ["Aurora Alpha Lab", "Borealis Beta Works", "Weak"]


@pytest.mark.parametrize("board", ["whole", "none"])
def test_a_track_without_entries_says_so_and_lists_no_others(campaign, board):
    campaign.set(tracks=["open", "speech"], board=board)
    campaign.submit("ada", "Aurora", track="open")
    work()
    text = main_text(campaign.page(PAGE, track="speech"))
    assert "The track “speech” has no entries." in text and "Aurora" not in text
    assert "has no entries" not in campaign.page(PAGE, track="open")


def test_pages_on_an_old_version_or_a_filter_say_so(entered):
    corrections.set_scored(entered.users["olga"], entered.test_set, "5-9", False)
    work()
    system = f"{PAGE}systems/{entered.first.pk}/"
    for path in (PAGE, system, pair(entered.first, entered.second), PAGE + "metrics/"):
        assert "This is version 1, which has been corrected" in entered.page(path, version=1)
        assert "among primary entries" in entered.page(path, primary=1)
        plain = entered.page(path)
        assert "has been corrected" not in plain and "are among" not in plain


def test_a_system_without_a_metrics_score_is_called_not_scored_everywhere(entered):
    rate(entered, [(name, n, n % 5) for name in ("Aurora", "Weak") for n in range(1, 121)])
    work()
    page = entered.page(PAGE, metric="human")
    assert words(rows(page)[-1]).startswith("Borealis Beta Works")
    assert column(page, "missing") == ["", "", "not scored"]
    assert column(entered.page(PAGE), "other")[1].endswith("| not scored")
    system = main_text(entered.page(f"{PAGE}systems/{entered.second.pk}/", metric="human"))
    assert "not scored by Human" in system and "Beats" not in system
    duel = entered.page(pair(entered.first, entered.second), metric="human")
    assert headline(duel).startswith("Borealis (Beta Works) is not scored by Human")
    for suffix in ("md", "tex", "svg", "json", "csv"):
        download = entered.page(f"{PAGE}ranking.{suffix}", metric="human")
        assert "Not scored by Human, and so not ranked: Borealis (Beta Works)." in download


def test_an_entry_that_the_filter_leaves_out_is_not_called_unscored(entered):
    later = entered.submit("ada", "Later", 0.3)
    work()
    assert "not scored" not in entered.page(PAGE, primary=1)
    for path in (f"{PAGE}systems/{entered.first.pk}/", pair(entered.first, later)):
        assert entered.client().get(path, {"primary": 1}).status_code == 404


def test_a_track_whose_entries_are_all_contrastive_has_no_primary_ones(campaign):
    campaign.set(tracks=["open", "small"], primary_in_each_track=False)
    campaign.submit("ada", "Earlier", track="open")
    campaign.submit("ada", "Later", 0.3, track="small")
    work()
    assert "has no primary entries." in campaign.page(PAGE, track="open", primary=1)


def test_an_old_version_does_not_list_entries_that_came_after_it(entered):
    corrections.set_scored(entered.users["olga"], entered.test_set, "5-9", False)
    entered.submit("ada", "Later", 0.3)
    work()
    assert "Later" in entered.page(PAGE) and "Later" not in entered.page(PAGE, version=1)


def test_systems_rated_on_no_common_segment_are_not_called_tied(entered):
    ratings = [("Aurora", n, 90 + n % 5) for n in range(1, 61)]
    rate(entered, ratings + [("Weak", n, 10 + n % 5) for n in range(61, 121)])
    work()
    page = entered.page(PAGE, "ada", metric="human")
    assert headline(page).startswith("There is no clear lead")
    assert column(page, "against")[:2] == ["picked", "untested"]
    system = main_text(entered.page(f"{PAGE}systems/{entered.first.pk}/", metric="human"))
    assert "Ties with none" in system and "Shares no segment with 1" in system


def test_a_tasks_page_names_the_leader_among_primaries_and_says_so(entered):
    assert "among the primary entries" not in entered.page("/tasks/mt/")
    entered.post("ada", entered.first.get_absolute_url() + "primary")
    entered.submit("ada", "Contrast", 0.01)
    work()
    text = main_text(entered.page("/tasks/mt/"))
    assert "tied for first. This is among the primary entries." in text and "Contrast" not in text


def test_the_home_page_counts_no_teams_while_entries_can_be_anonymous(entered):
    assert "2 teams" in entered.page("/")
    entered.set(anonymity="optional")
    assert "2 teams" not in entered.page("/") and "3 entries" in entered.page("/")


def test_another_metrics_tab_forgets_the_ngram(entered):
    page = entered.page(pair(entered.first, entered.second), "olga", ngram="Geheim30", q="x")
    tabs = html.fromstring(page).xpath("//nav[@class='tabs']/a/@href")
    assert tabs == ["?q=x&metric=bleu", "?q=x&metric=chrf"]


def test_a_winner_beats_only_the_ranked_systems_while_one_waits(entered):
    entered.submit("ada", "Best", 0.01)
    work()
    assert headline(entered.page(PAGE)).endswith("every other system.")
    entered.submit("bob", "Waiting")
    page = entered.page(PAGE)
    assert headline(page).endswith("every other ranked system.")
    assert column(page, "missing")[-1] == "not ranked yet"
    assert "every other ranked system." in entered.page(PAGE + "ranking.md")

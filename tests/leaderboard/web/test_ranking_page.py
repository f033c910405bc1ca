import csv
import io
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.web.presenters import head_to_head
from tests.leaderboard.campaign import work
from tests.leaderboard.web.reading import headline, rows_by_section

PAGE = "/tasks/mt/en-de/"


def test_the_page_has_tabs_lines_pairs_and_the_signature(entered):
    page, ranking = entered.page(PAGE, metric="CHRF"), entered.rankings()[1]
    pair = ranking["pairs"][0]
    assert len(rows_by_section(page)) == 2 and "?metric=bleu" in page
    for text in (
        ranking["signature"],
        f"+{pair['delta']:.2f}",
        f"{pair['p']:.3f}",
        "not the chance",
    ):
        assert text in page


def test_the_page_reads_with_no_system_and_with_one(campaign):
    assert "No system has been entered yet" in campaign.page(PAGE)
    campaign.submit("ada", "Alone")
    work()
    page = campaign.page(PAGE)
    assert headline(page) == "Alone (Alpha Lab) is the only system in this ranking."
    assert "Head to head" not in page and "Compare with" not in page and "nbeaten" not in page


@pytest.mark.usefixtures("fresh_pages")
def test_queries_do_not_grow_with_the_systems_and_the_table_of_pairs_is_bounded(entered):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = entered.page(PAGE, "ada")
        return len(captured), page

    entered.client("ada")
    few, _ = queries()
    for number in range(32):
        entered.submit("olga", f"Baseline {number}", 0.3, number)
    work()
    many, page = queries()
    assert many == few
    assert page.count('href="systems/') == 35
    assert page.partition("Head to head")[2].count(
        'href="pairs/'
    ) == head_to_head.MATRIX_SYSTEMS * (head_to_head.MATRIX_SYSTEMS - 1)


@pytest.mark.parametrize("by", [None, "ada"])
@pytest.mark.parametrize("path", [PAGE, "/api/v1/tasks/mt/test-sets/en-de/ranking"])
def test_an_unchanged_ranking_is_answered_with_304(entered, path, by):
    client = entered.client(by)
    headers = {"If-None-Match": client.get(path)["ETag"]}
    assert client.get(path, headers=headers).status_code == 304
    entered.submit("bob", "New")
    work()
    assert client.get(path, headers=headers).status_code == 200


def test_users_text_stays_text(campaign):
    name = '=1+1 <script>"x"</script>'
    campaign.set(title=name, description=f"{name} [a](javascript:alert(1)) **bold**")
    first = campaign.submit("ada", name, description=name)
    second = campaign.submit("bob", "other", 0.3)
    campaign.set(releases_data=True)
    paths = ["", f"systems/{first.pk}/", f"pairs/{first.pk}/{second.pk}/", "metrics/"]
    for path in ["/", "/tasks/mt/", *(PAGE + path for path in paths)]:
        page = campaign.page(path)
        assert "&lt;script&gt;" in page and "<script>" not in page and '="javascript' not in page
    assert "<strong>bold</strong>" in campaign.page("/tasks/mt/")
    rows = list(csv.DictReader(io.StringIO(campaign.page(PAGE + "ranking.csv"))))
    assert rows[0]["system"] == "'" + name
    assert name in "".join(ElementTree.fromstring(campaign.page(PAGE + "ranking.svg")).itertext())


@pytest.mark.parametrize("query", ["metric=x", "track=x", "version=9", "version=x", "version=²"])
def test_an_unknown_view_is_not_found(entered, query):
    assert entered.client().get(f"{PAGE}?{query}").status_code == 404

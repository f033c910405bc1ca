from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.db.models import QuerySet
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation import rankings
from leaderboard.web.views import page_cache
from tests.leaderboard.campaign import hours, work

PAGE = "/tasks/mt/en-de/"


def test_a_page_that_visitors_share_changes_at_once(entered, monkeypatch):
    monkeypatch.setattr(page_cache, "SECONDS", 1e12)
    entered.set(anonymity="optional")
    assert "Aurora" in entered.page(PAGE)
    with CaptureQueriesContext(connection) as queries:
        entered.page(PAGE)
    assert len(queries) == 1
    entered.post("ada", "/team/mt/", action="save", name="Alpha Lab", anonymous=True)
    assert "Aurora" not in entered.page(PAGE) and "Aurora" in entered.page(PAGE, "ada")
    entered.submit("bob", "Newcomer")
    assert "Scoring 1 submission" in entered.page(PAGE)
    work()
    assert "Newcomer" in entered.page(PAGE) and "Aurora" not in entered.page(PAGE)
    entered.set(results_at=(results := hours(1)))
    assert "Aurora" not in entered.page(PAGE)
    monkeypatch.setattr("django.utils.timezone.now", lambda: results)
    assert "Aurora" in entered.page(PAGE)
    entered.set(visibility="draft")
    assert entered.client().get(PAGE).status_code == 404


def test_a_shared_page_changes_at_the_moment_that_the_task_opens(entered, monkeypatch):
    monkeypatch.setattr(page_cache, "SECONDS", 1e12)
    entered.set(opens_at=hours(1))
    earlier, later = entered.page(PAGE), hours(2)
    assert entered.page(PAGE) == earlier
    monkeypatch.setattr("django.utils.timezone.now", lambda: later)
    assert entered.page(PAGE) != earlier


def test_each_test_set_of_a_task_has_a_stamp_of_its_own(campaign):
    other = campaign.add_test_set("en-fr")
    rankings.request_all(other.task)
    work()
    before = page_cache._stamp("mt", "en-de"), page_cache._stamp("mt", "en-fr")
    rankings.request(other)
    assert None not in before
    assert page_cache._stamp("mt", "en-de") == before[0]
    assert page_cache._stamp("mt", "en-fr") != before[1]
    assert page_cache._stamp("mt", "no-such") is None


def test_two_threads_never_share_a_query(monkeypatch):
    """Compiling a query is not safe in two threads at once."""
    used = []
    monkeypatch.setattr(QuerySet, "all", lambda query: used.append(query) or [])
    page_cache._stamp("mt", "en-de")
    page_cache._stamp("mt", "en-de")
    with ThreadPoolExecutor() as pool:
        pool.submit(page_cache._stamp, "mt", "en-de").result()
    first, again, of_other_thread = used
    assert again is first
    assert of_other_thread is not first

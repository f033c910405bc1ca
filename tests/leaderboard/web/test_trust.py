"""Which metric should we trust? The page and the API, under the visitor's filter and part."""

from leaderboard.rules import splits
from tests.leaderboard.ratings import rate
from tests.leaderboard.web.reading import main_text

PAGE, API = "/tasks/mt/en-de/metrics/", "/mt/test-sets/en-de/agreement"
PEOPLE = {"Aurora": 90, "Borealis": 80, "Weak": 50}


def counts(c, by=None, **query):
    """The agreeing pairs and all pairs, by the ratings and then by the metric."""
    return {
        one["people"]: {row["metric"]: (row["agreeing"], row["pairs"]) for row in one["metrics"]}
        for one in c.api(by, "get", API, **query).json()["agreement"]
    }


def test_it_is_absent_without_human_ratings(entered):
    rate(entered, "COMET", PEOPLE, by_people=False)
    assert counts(entered) == {}
    assert "trust" not in entered.page(PAGE) + entered.page("/tasks/mt/en-de/")


def test_each_kind_of_rating_judges_each_metric_among_the_entries_of_the_filter(entered):
    entered.submit("ada", "Latest", 0.9)
    rate(entered, "ESA", PEOPLE | {"Latest": 10})
    rate(entered, "MQM", PEOPLE, higher_is_better=False)
    errors = {"Aurora": 2, "Borealis": 1, "Weak": 5, "Latest": 9}
    rate(entered, "MetricX", errors, by_people=False, higher_is_better=False)
    found = counts(entered)
    assert set(found["esa"]) == {"bleu", "chrf", "metricx"}
    assert (found["esa"]["metricx"], found["mqm"]["metricx"]) == ((5, 6), (1, 3))
    primary = counts(entered, primary=1)
    assert (primary["esa"]["metricx"], primary["mqm"]) == ((3, 3), {})
    assert "Which metric to trust" in entered.page("/tasks/mt/en-de/")
    page = main_text(entered.page(PAGE))
    assert "Judged by MQM" in page and "MetricX 83%" in page and "5 of 6" in page
    assert "No metric can be judged by MQM" in entered.page(PAGE, primary=1)


def test_it_rests_on_the_part_that_the_visitor_may_see(entered):
    entered.set(board="part")
    public = splits.public_segments(entered.test_set.split, entered.phase.public_percent)
    rate(entered, "ESA", PEOPLE)
    fickle = {"Aurora": 5, "Borealis": 4, "Weak": lambda number: 0 if public[number - 1] else 99}
    rate(entered, "COMET", fickle, by_people=False)
    assert counts(entered, "ada")["esa"]["comet"] == (3, 3)
    assert counts(entered, "olga", part="hidden")["esa"]["comet"] == (1, 3)
    assert entered.api("ada", "get", API, part="hidden").status_code == 403
    entered.set(board="none")
    assert counts(entered, "ada") == {}

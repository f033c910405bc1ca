"""Small rounds for the tests of closing and of what follows. All their ratings are made up."""

import html
import re

from leaderboard.models import TestSet
from tests.leaderboard import rounds
from tests.leaderboard.campaign import work

CRITERIA = [{"name": "Fluency", "description": ""}, {"name": "Coverage", "description": ""}]
USUAL_SCORES = {"Aurora": 50, "Borealis": 80, "Weak": 20}


def rated_round(c, name="Human", scores=USUAL_SCORES, slug="en-de", segments=6, **settings):
    """An open round of the entries that `scores` names, with all of its work done."""
    test_set = TestSet.objects.get(slug=slug)
    by_entry = {one: scores[one.name] for one in test_set.submissions.filter(name__in=scores)}
    settings = {"test_set": test_set, "spoiled_percent": 0, **settings}
    round_ = rounds.open_round(c, name, list(by_entry), segments, **settings)
    rounds.rate_all(round_, rounds.by_entry(by_entry))
    return round_


def closed_round(c, *args, official=False, **settings):
    round_ = rated_round(c, *args, **settings)
    rounds.close(c, round_, official=official)
    return round_


def call(c, method, round_, ending="", body=None, by="olga"):
    path = f"/mt/test-sets/{round_.test_set.slug}/rounds/{round_.pk}{ending}"
    response = c.api(by, method, path, "" if body is None else body)
    work()
    return response


def change_test_set(c, slug="en-de", **settings):
    response = c.api("olga", "patch", f"/mt/test-sets/{slug}", settings)
    assert response.status_code == 200, response.content
    work()


def labels(c):
    return [measure.label for measure in c.test_set.version.measures]


def ranking_by(c, metric="human", by=None, **query):
    return next(one for one in c.rankings(by, **query) if one["metric"] == metric)


def words(c, path, by=None, **query):
    """The text of a page, on one line."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", c.page(path, by, **query))).split())


def public_lines(c):
    return list(c.task.events.filter(public=True).order_by("pk").values_list("text", flat=True))

"""Making tasks and test sets in the site's own pages."""

from datetime import UTC, datetime

import pytest

from leaderboard.models import Task
from tests.leaderboard.campaign import errors

SETTINGS = {
    **{"title": "T", "visibility": "public", "time_zone": "UTC", "anonymity": "none"},
    **{"board": "whole", "public_percent": 30},
}


def here(response):
    return response.request["PATH_INFO"]


def test_the_operator_decides_who_may_create_tasks(campaign, settings):
    fields = {"title": "Mine", "slug": "mine", "visibility": "draft"}
    assert campaign.post("eve", "/new-task/", **fields).status_code == 403
    settings.TASK_CREATORS = "everyone"
    assert here(campaign.post("eve", "/new-task/", **fields)) == "/manage/mine/"
    assert "Another task has this address" in errors(campaign.post("olga", "/new-task/", **fields))


def test_a_deadline_anywhere_on_earth_includes_its_whole_minute(campaign):
    dates = {"time_zone": "Etc/GMT+12", "deadline": "2031-03-01T23:59"}
    campaign.post("olga", "/manage/mt/settings/", **SETTINGS | dates)
    assert Task.objects.get().deadline == datetime(2031, 3, 2, 11, 59, 59, 999_999, UTC)
    assert "1 Mar 2031, 23:59 (Anywhere on Earth)" in campaign.page("/tasks/mt/")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"opens_at": "2031-02-01T00:00", "deadline": "2031-01-01T00:00"}, "after the opening"),
        ({"deadline": "2031-02-01T00:00", "results_at": "2031-01-01T00:00"}, "results date must"),
        ({"time_zone": "Europe/Berlin", "deadline": "2031-03-30T02:30"}, "clocks change"),
        ({"deadline": "tomorrow"}, "such as"),
        ({"tracks": "open\nOpen"}, "same name"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(campaign, fields, cause):
    assert cause in errors(campaign.post("olga", "/manage/mt/settings/", **SETTINGS | fields))
    assert Task.objects.get().title == "A shared task"

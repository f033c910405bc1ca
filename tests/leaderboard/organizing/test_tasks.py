"""Making a task and changing its settings."""

from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from leaderboard.models import Mail, Phase, Task
from tests.leaderboard.campaign import errors, hours
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import main_text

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


def test_the_form_for_a_new_task_suggests_a_daily_quota(campaign):
    form = campaign.client("olga").get("/new-task/").context["form"]
    assert form["quota_daily"].value() == 5 and "references" in form["quota_daily"].help_text
    for slug, typed, quota in (("kept", "5", 5), ("cleared", "", None)):
        fields = {"title": "T", "slug": slug, "visibility": "public", "quota_daily": typed}
        campaign.post("olga", "/new-task/", **fields)
        assert Phase.objects.get(task__slug=slug).quota_daily == quota


def test_a_deadline_anywhere_on_earth_includes_its_whole_minute(campaign):
    dates = {"time_zone": "Etc/GMT+12", "deadline": "2031-03-01T23:59"}
    campaign.post("olga", "/manage/mt/settings/", **SETTINGS | dates)
    assert Phase.objects.get().deadline == datetime(2031, 3, 2, 11, 59, 59, 999_999, UTC)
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


@pytest.mark.parametrize(
    ("field", "typed", "sent"),
    [
        ("title", "x" * 201, "x" * 201),
        pytest.param("description", "x" * 100_001, "x" * 100_001, id="description"),
        pytest.param("terms", "x" * 100_001, "x" * 100_001, id="terms"),
        ("quota_total", 0, 0),
        ("quota_daily", 1_000_001, 1_000_001),
        ("public_percent", 100, 100),
        ("board", "some", "some"),
        ("tracks", "x" * 61, ["x" * 61]),
        ("opens_at", "1969-01-01T00:00", "1969-01-01T00:00Z"),
    ],
)
def test_the_page_the_api_and_the_function_refuse_the_same_values(campaign, field, typed, sent):
    page = campaign.post("olga", "/manage/mt/settings/", **SETTINGS | {field: typed})
    assert list(page.context["form"].errors) == [field]
    reply = campaign.api("olga", "patch", "/mt", {field: sent})
    assert reply.status_code == 422 and reply.json()["detail"].startswith(f"{field}: ")
    with pytest.raises(ValidationError) as refusal:
        campaign.set(**{field: sent})
    assert list(refusal.value.message_dict) == [field]


def test_a_refused_title_is_not_shown_as_the_tasks_own(campaign):
    typed = SETTINGS | {"title": "Not saved", "tracks": "open\nOpen"}
    assert campaign.post("olga", "/manage/mt/settings/", **typed).text.count("Not saved") == 1


def test_every_setting_is_on_the_page_and_in_the_api(campaign):
    campaign.set(tracks=["open"])
    settings = {"slug", *Task.SETTINGS, *Phase.RULES}
    form = campaign.client("olga").get("/manage/mt/settings/").context["form"]
    on_the_page = [field.name for section in form.sections for field in section.fields]
    assert sorted(on_the_page) == sorted(settings)
    assert campaign.api(None, "get", "/mt").json().keys() >= settings


def test_an_organizer_is_removed_through_the_api_and_told(campaign, mail_server):
    for _ in range(2):
        campaign.api("olga", "post", "/mt/organizers", {"account": "eve"})
    assert campaign.api("olga", "delete", "/mt/organizers/eve").status_code == 204
    assert "needs an organizer" in campaign.api("olga", "delete", "/mt/organizers/olga").text
    assert [one.subject.split("] ")[1] for one in Mail.objects.all()] == [
        "You are an organizer",
        "You are no longer an organizer",
    ]


def test_a_mistyped_track_is_renamed_with_its_entries(campaign, mail_server):
    campaign.set(tracks=["constraned", "open"])
    entry = campaign.submit("ada", "Aurora", track="constraned")
    campaign.submit("bob", "Borealis", track="open")
    refused = campaign.api("olga", "patch", "/mt", {"tracks": ["constrained", "open"]})
    assert "Rename a track" in refused.json()["detail"]
    form = OpenForm(campaign.client("olga"), "/manage/mt/settings/", "Rename the track")
    assert "Two tracks have the same name" in form.send(old="constraned", new="Open").text

    form.send(old="constraned", new="constrained")
    assert list(Mail.objects.order_by("recipient").values_list("recipient", flat=True)) == [
        "abe@example.org",
        "ada@example.org",
    ]
    assert campaign.role("olga").task.tracks == ["constrained", "open"]
    assert campaign.names(track="constrained", primary=1) == ["Aurora"]
    entry.system.refresh_from_db()
    assert entry.system.track == "constrained"


def test_a_reveal_states_first_that_it_ends_extensions_and_logs_each(campaign):
    campaign.set(deadline=hours(1))
    campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": hours(3)})
    assert "It also ends 1 extension." in main_text(campaign.page("/manage/mt/", "olga"))
    campaign.post("olga", "/manage/mt/reveal")
    log = campaign.page("/manage/mt/log/", "olga")
    assert "Ended the extension of the team “Beta Works”, which ran until" in log


def test_the_only_organizer_is_offered_no_way_out_that_would_be_refused(campaign):
    assert 'value="remove"' not in campaign.page("/manage/mt/people/", "olga")
    account = campaign.page("/account/", "olga")
    assert "only organizer of" in account and "Delete my account" not in account

"""A refused form says so at its top, and leads to each field at fault."""

import pytest
from lxml import html

from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import words

REFUSED = [
    ("olga", "/manage/mt/settings/", "Save", {"deadline": "soon", "board": "<b>"}, 2),
    ("olga", "/manage/mt/test-sets/en-de/settings/", "Save", {"resamples": "0"}, 1),
    ("olga", "/new-task/", "Create the task", {"title": "T", "slug": "MT"}, 1),
    ("ada", "/account/", "Make a token", {"name": ""}, 1),
    (None, "/accounts/signup/", "Sign Up", {"username": "ada", "email": "x"}, 4),
]


@pytest.mark.parametrize(("by", "path", "button", "edits", "faults"), REFUSED)
def test_the_summary_takes_the_focus_and_links_to_each_field(
    campaign, by, path, button, edits, faults
):
    assert "error-summary" not in campaign.page(path, by)
    page = html.fromstring(OpenForm(campaign.client(by), path, button).send(**edits).text)
    [summary] = page.find_class("error-summary")
    assert page.xpath("//*[@autofocus]")[0] is summary
    assert summary.get("tabindex") == "-1"
    links = summary.xpath(".//a")
    assert len(links) == faults
    for link in links:
        target = page.get_element_by_id(link.get("href").removeprefix("#"))
        [field] = target.xpath("ancestor-or-self::*[@class='field']")
        assert words(field.find_class("problem")[0]) in words(link.getparent())
        assert not field.xpath("ancestor::details[not(@open)]")
    assert not summary.xpath(".//b")

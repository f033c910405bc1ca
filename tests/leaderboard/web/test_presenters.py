"""What the presenters decide, in the cases that the tests of whole pages do not reach."""

import pytest
from django.http import QueryDict
from django.template import Context, Template

from leaderboard.models import Phase, Task
from leaderboard.results.labels import Label
from leaderboard.web.presenters import phase_parts, wording
from leaderboard.web.presenters.bylines import byline
from leaderboard.web.presenters.elements import with_params
from tests import texts
from tests.leaderboard.campaign import upload


@pytest.mark.parametrize("query", ["", "page=2", "page=2&track=a+b&metric=bleu", "track=a&track=b"])
@pytest.mark.parametrize("metric", [None, "chrf++"])
def test_a_presenters_link_is_the_one_that_a_template_would_make(query, metric):
    params = QueryDict(query)
    template = Template("{% querystring params metric=metric page=None %}")
    context = Context({"params": params, "metric": metric}, autoescape=False)
    assert with_params(params, metric=metric, page=None) == template.render(context)


@pytest.mark.parametrize(
    ("share", "written"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_none_and_all_are_written_as_0_and_100_percent(share, written):
    assert wording.percent(share) == written


@pytest.mark.parametrize(
    ("label", "team", "tags"),
    [
        (Label("Aurora", "Alpha", track="open", own=True), "Alpha", ["yours", "open", "kind"]),
        (Label("Alpha", "Alpha", anonymous=True), "", ["anonymous to others", "kind"]),
        (Label("Anonymous 3", anonymous=True), "", ["kind"]),
        (Label("Consensus", "Organizers", baseline=True, derived=True), "", ["derived"]),
    ],
)
def test_a_byline_says_only_what_the_name_does_not(label, team, tags):
    found = byline(label, "kind")
    assert (found.team, [tag.text for tag in found.tags]) == (team, tags)


@pytest.mark.parametrize(
    ("total", "daily", "words"),
    [
        (None, None, "No limit"),
        (5, None, "5 in total"),
        (None, 2, "2 a day (UTC)"),
        (5, 2, "5 in total, 2 a day (UTC)"),
    ],
)
def test_quotas_are_put_in_words(total, daily, words):
    phase = Phase(task=Task(), quota_total=total, quota_daily=daily)
    assert phase_parts.quotas_in_words(phase) == words


def test_a_check_by_htmx_is_answered_with_its_notices_alone(campaign):
    def check(**fields):
        data, headers = {"action": "check", **fields}, {"HX-Request": "true"}
        return campaign.client("ada").post("/tasks/mt/en-de/submit/", data, headers=headers).text

    assert "Choose a file first." in check()
    assert "note error" in check(file=upload(["too short"]))
    fits = check(file=upload(texts.output(0.2)))
    assert "The file fits: 120 segments" in fits and "<form" not in fits


def test_a_tracks_name_stays_text_in_tags_and_switches(campaign):
    track = "<script>x</script>"
    campaign.set(tracks=[track])
    entry = campaign.submit("ada", "Aurora", track=track)
    for path in ("", "submit/", f"submissions/{entry.pk}/"):
        page = campaign.page(f"/tasks/mt/en-de/{path}", "ada")
        assert "&lt;script&gt;" in page and "<script>" not in page


def test_text_that_keeps_its_white_space_gets_none_from_the_templates(campaign):
    entry = campaign.submit("ada", "Aurora", description="Two\n  lines")
    assert ">Two\n  lines</p>" in campaign.page(entry.get_absolute_url(), "ada")
    corrections = campaign.page("/manage/mt/test-sets/en-de/corrections/", "olga")
    assert f">{texts.sources()[0]}</td>" in corrections
    assert f">{texts.reference()[0]}</td>" in corrections

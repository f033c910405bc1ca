"""A correction is previewed before it applies, in the pages and in the API."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.models import Event, HeldCorrection, Job
from leaderboard.organizing.corrections import holding
from leaderboard.organizing.corrections.numbers import name_segments
from leaderboard.organizing.corrections.segments import ScoredChange
from leaderboard.organizing.findings import publishing
from scoring.errors import InputError
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import said, upload

PATH = "/manage/mt/test-sets/en-de/corrections/"
SET = "/mt/test-sets/en-de"


def preview(campaign, action, **fields):
    fields = {f"{action}-{name}": value for name, value in (fields | {"preview": True}).items()}
    return campaign.post("olga", PATH, action=action, **fields)


def click(campaign, page, action):
    return campaign.post("olga", page.request["PATH_INFO"], action=action)


def test_every_form_of_the_page_asks_for_a_preview(campaign):
    corrections.set_scored(campaign.users["olga"], campaign.test_set, "3", False)
    page = campaign.page(PATH, "olga")
    asking = re.findall(r'name="(\w+)-preview" value="True"', page)
    assert asking == ["upload", "edit", "remove", "drop", "documents", "back"]


def test_an_output_as_a_reference_is_warned_of_and_can_be_discarded(entered):
    events = Event.objects.count()
    page = preview(entered, "upload", file=upload(texts.output(0.6)), reason="A second one")
    assert "equals the output of “Weak”" in page.text and "120 of 120 segments" in page.text
    assert "Added a reference. A second one" in page.text and "Apply anyway" in page.text
    assert "references goes from 1 to 2" in page.text and "3 entries are scored again" in page.text
    assert "not applied yet" in entered.page(PATH, "olga")
    assert "is discarded" in said(click(entered, page, "discard"))
    assert "no longer waits" in said(click(entered, page, "apply"))
    assert (entered.test_set.version.number, Event.objects.count()) == (1, events)
    assert not Job.objects.filter(state="waiting").exists() and not HeldCorrection.objects.exists()


@pytest.mark.parametrize(
    ("lines", "replaces", "warning"),
    [
        ([line.upper() for line in texts.sources()], "", "equals the source in 120 of"),
        (["Neu", *texts.reference()[1:]], "", "equals reference 1 in 119 of"),
        (["Neu", *texts.reference()[1:]], 1, None),
        (texts.reference(seed=4), "", None),
    ],
)
def test_what_else_an_upload_may_be(campaign, lines, replaces, warning):
    page = preview(campaign, "upload", file=upload(lines), replaces=replaces)
    grave = page.context["report"].grave_warnings
    assert warning in grave[0] if warning else grave == []


def test_the_changed_segments_are_paged_and_applied_once(campaign):
    new = [f"Neu <{n}>" for n in range(1, 26)] + texts.reference()[25:]
    page = preview(campaign, "upload", file=upload(new), replaces=1)
    again = preview(campaign, "upload", file=upload(new), replaces=1)
    assert again.request["PATH_INFO"] == page.request["PATH_INFO"]
    assert "Reference 1 changes in 25 of the 120 segments" in page.text
    assert texts.reference()[19] in page.text and "Neu &lt;21&gt;" not in page.text
    assert "Neu &lt;21&gt;" in campaign.page(page.request["PATH_INFO"], "olga", page=2)
    assert "Version 2 is saved" in said(click(campaign, page, "apply"))
    for action in ("apply", "discard"):
        assert said(click(campaign, page, action)).endswith("already applied, as version 2.")
    assert campaign.test_set.version.number == 2 and not HeldCorrection.objects.get().content


def test_of_two_clicks_at_once_the_second_is_told_of_the_first(campaign):
    held = holding.hold(campaign.users["olga"], campaign.test_set, ScoredChange("3", False))
    twin = HeldCorrection.objects.get()
    holding.confirm(held)
    with pytest.raises(InputError, match="already applied"):
        holding.confirm(twin)


def test_a_correction_that_is_discarded_meanwhile_is_not_applied(campaign):
    held = holding.hold(campaign.users["olga"], campaign.test_set, ScoredChange("3", False))
    holding.discard(held)
    with pytest.raises(InputError, match="no longer waits"):
        holding.confirm(held)
    assert campaign.test_set.version.number == 1


def test_a_preview_that_another_version_overtook_is_made_again(campaign):
    page = preview(campaign, "drop", numbers="3-4")
    corrections.set_scored(campaign.users["olga"], campaign.test_set, "4", False)
    assert "was not applied" in click(campaign, page, "apply").text
    assert campaign.test_set.version.number == 2
    click(campaign, click(campaign, page, "renew"), "apply")
    assert campaign.test_set.version.note == "Dropped 1 segment from scoring."
    assert campaign.test_set.version.scored_count == 118


def test_a_preview_is_its_senders_own_and_is_swept(campaign):
    path = preview(campaign, "drop", numbers="3").request["PATH_INFO"]
    campaign.task.organizers.add(campaign.users["eve"])
    assert "no longer waits" in said(campaign.post("eve", path, action="apply"))
    holding.discard_abandoned()
    assert HeldCorrection.objects.update(held_at=timezone.now() - timedelta(hours=25)) == 1
    holding.discard_abandoned()
    assert not HeldCorrection.objects.exists()


def test_the_preview_says_what_findings_keep(entered):
    publishing.publish(entered.users["olga"], entered.phase)
    assert "Findings 1 rest on version 1" in preview(entered, "drop", numbers="3").text


def test_the_api_gives_the_same_facts_in_a_dry_run_and_when_it_applies(entered):
    def send(**options):
        file = upload(texts.output(0.6))
        return entered.api("olga", "post", f"{SET}/references", file=file, **options)

    dry = send(preview=True, offset=110).json()
    assert dry["version"] == 1 and entered.test_set.version.number == 1
    assert dry["correction"]["segments"][0] == {
        "number": 111,
        "source": texts.sources()[110],
        "values": [{"what": "reference 2", "before": None, "after": texts.output(0.6)[110]}],
    }
    done = send(based_on=1, offset=110).json()
    assert done["version"] == 2 and done["correction"] == dry["correction"] | {"applied": True}
    assert done["warnings"] == dry["warnings"] and "“Weak”" in done["warnings"][0]
    again = send()
    assert again.status_code == 422 and "already reference 2" in again.json()["detail"]
    assert entered.test_set.version.number == 2


def test_a_program_that_posts_the_form_gets_no_preview_but_the_warning(entered):
    page = entered.post("olga", PATH, action="upload", **{"upload-file": upload(texts.output(0.6))})
    assert "Version 2 is saved" in said(page) and "the output of “Weak”" in said(page)


def test_only_the_organizers_log_names_the_segments(campaign):
    def change(path, **body):
        assert campaign.api("olga", "patch", SET + path, body).status_code == 200
        return campaign.task.events.first()

    assert "No longer scored: segments 3, 77-79." in change("/segments", numbers="77-79 3").text
    assert "Scored again: segment 78." in change("/segments", numbers="78, 90", scored=True).text
    line = change("/references/1", segment=77, text="Neu")
    assert "Changed reference 1 in segment 77." in line.text and not line.public
    assert [
        one["note"] for one in campaign.api(None, "get", f"{SET}/versions").json()["items"]
    ] == [
        "",
        "Dropped 4 segments from scoring.",
        "Took 1 segment back into scoring.",
        "Corrected a segment of reference 1.",
    ]


def test_a_long_list_of_segments_is_cut_short():
    assert name_segments(range(1, 20_000, 2)).endswith("97, 99 and 9,950 more")
    assert name_segments(range(1, 20_000)) == "segments 1-19999"

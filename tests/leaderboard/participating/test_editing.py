"""Editing a system across test sets and phases, and letting one entry differ."""

import re

import pytest

from leaderboard.models import Question, Submission, System
from leaderboard.organizing import outside_scores, questions
from leaderboard.organizing.findings import publishing
from leaderboard.rules import entries
from scoring.errors import InputError
from tests.leaderboard.campaign import errors, file, hours, said, work


@pytest.fixture
def c(campaign):
    """Aurora is entered for en-de in one phase, and for next in another."""
    campaign.set(tracks=["open", "small"])
    campaign.add_phase("test")
    campaign.add_test_set("next", metrics=["bleu"], phase="test")
    campaign.old = enter(campaign, "Aurora", description="Ours")
    campaign.new = enter(campaign, "Aurora", test_set="next")
    campaign.aurora = campaign.old.system
    return campaign


def enter(c, name, track="open", by="ada", **fields):
    return c.submit(by, name, seed=Submission.objects.count(), track=track, **fields)


def patch(c, row, by="ada", status=200, **body):
    if isinstance(row, System):
        path = f"/mt/systems/{row.pk}"
    else:
        path = f"/mt/test-sets/{row.test_set.slug}/submissions/{row.pk}"
    response = c.api(by, "patch", path, body)
    assert response.status_code == status, response.content
    return response.json()


def stored(detail, *rows):
    return [getattr(type(row).objects.get(pk=row.pk), detail) for row in rows]


def official(entry):
    return entries.official(entry.test_set)


def test_a_change_reaches_the_entries_that_do_not_differ(c):
    patch(c, c.new, description="Tuned", name="Aurora big")
    patch(c, c.aurora, name="Dawn", description="New", track="small")
    assert stored("name", c.aurora, c.old, c.new) == ["Dawn", "Dawn", "Aurora big"]
    assert stored("description", c.old, c.new) == ["New", "Tuned"]
    assert c.names(track="small") == ["Dawn"]
    assert c.names(track="open") == []
    patch(c, c.aurora, description="New", everywhere=True)
    assert stored("description", c.new) + stored("name", c.new) == ["New", "Aurora big"]


def test_a_track_stays_in_a_closed_phase_unless_an_organizer_changes_it(c):
    c.set_phase("main", deadline=hours(-1))
    assert "too late" in patch(c, c.aurora, track="small")["notes"][0]
    assert stored("track", c.old, c.new) == ["open", "small"]
    assert "deadline" in patch(c, c.old, track="small", status=422)["detail"]
    c.set_phase("test", deadline=hours(-1))
    patch(c, c.aurora, name="Dawn", track="open", status=422)
    patch(c, c.aurora, track="small", everywhere=True)
    assert stored("track", c.old) + stored("name", c.aurora) == ["open", "Aurora"]
    patch(c, c.old, by="olga", track="small")
    patch(c, c.aurora, name="Dawn")
    assert c.names(track="small") == ["Dawn"]


def test_a_form_that_outlives_the_deadline_says_so(c):
    path = c.aurora.get_absolute_url()
    for slug in ("main", "test"):
        c.set_phase(slug, deadline=hours(-1))
    assert "The deadline was" in errors(c.post("ada", path, name="Aurora", track="small"))
    assert "is saved" in said(c.post("ada", path, name="Dawn"))
    assert stored("track", c.aurora, c.old) == ["open", "open"]


def test_a_team_has_a_primary_system_in_each_track_and_phase(c):
    later, small = enter(c, "Later"), enter(c, "Tiny", "small")
    assert official(c.old) == [later, small]
    assert "Name the phase" in patch(c, c.aurora, primary=True, status=422)["detail"]
    for system in (c.aurora, small.system):
        assert patch(c, system, primary=True, phase="main")["primary_in"] == ["main"]
    assert sorted(c.names(primary=True)) == ["Aurora", "Tiny"]
    assert "no entry" in patch(c, small.system, primary=True, phase="test", status=422)["detail"]

    moved = patch(c, small.system, track="open")
    assert (moved["primary_in"], official(c.old)) == ([], [c.old])
    c.set_phase("main", deadline=hours(-1))
    path = c.aurora.get_absolute_url()
    assert "deadline" in said(c.post("ada", path, action="not-primary", phase="main"))
    c.post("olga", path, action="not-primary", phase="main")
    assert official(c.old) == [small]


def test_outside_scores_take_no_guess_among_the_primaries_of_a_team(c):
    enter(c, "Tiny", "small")
    ratings = file([f"Alpha Lab\t{number}\t1" for number in range(1, 121)])
    with pytest.raises(InputError, match="Alpha Lab"):
        outside_scores.upload(
            c.users["olga"], c.test_set, ratings, label="H", higher_is_better=True
        )


def test_a_system_competes_in_the_track_that_it_has_in_the_phase(c):
    rival = enter(c, "Rival", "small", test_set="next")
    patch(c, c.new, track="small")
    for system in (rival.system, c.aurora):
        patch(c, system, primary=True, phase="test")
    assert official(c.new) == [c.new]


def test_a_merge_is_confirmed_and_leaves_a_closed_phase_as_it_was(c):
    for text in ("Model", "Size"):
        questions.add(None, Question(task=c.task, text=text))
    typo, later_typo = enter(c, "Aurra"), enter(c, "Aurra", test_set="next")
    patch(c, c.aurora, primary=True, phase="main", answers={"model": "Llama"})
    patch(c, typo.system, answers={"model": "Lama", "size": "7"})
    c.set_phase("main", deadline=hours(-1))
    path = typo.system.get_absolute_url()
    form = {"name": "AURORA", "track": "open", "answers.model": "Lama", "answers.size": "7"}
    asked = c.post("ada", path, **form, merge="another name")
    assert 'name="merge" value="aurora"' in asked.content.decode()
    assert "is now part of “Aurora”" in said(c.post("ada", path, **form, merge="aurora"))
    [system] = c.api("ada", "get", "/mt/systems").json()["items"]
    assert system["answers"] == {"model": "Llama", "size": "7"}
    assert system["submissions"] == {
        "en-de": [typo.pk, c.old.pk],
        "next": [later_typo.pk, c.new.pk],
    }
    assert stored("name", typo) + stored("description", typo) == ["Aurora", "Ours"]
    assert official(c.old) == [c.old]


def test_a_systems_page_marks_the_entries_that_are_primary_without_a_choice(c):
    enter(c, "Later", test_set="next")
    lines = c.client("ada").get(c.aurora.get_absolute_url()).context["page"].lines
    marked = [line.entry for line in lines if "primary" in [tag.text for tag in line.tags]]
    assert marked == [c.old]


def test_a_ticked_merge_outlasts_a_fault_in_another_field(c):
    questions.add(None, Question(task=c.task, text="Size", kind=Question.AnswerType.NUMBER))
    path = enter(c, "Aurra").system.get_absolute_url()
    form = {"name": "Aurora", "track": "open", "answers.size": "7B"}
    ticked = re.compile(r'name="merge" value="aurora"[^>]* checked')
    assert not ticked.search(c.post("ada", path, **form, merge="another name").text)
    refused = c.post("ada", path, **form, merge="aurora")
    assert "number" in errors(refused) and ticked.search(refused.text)


def test_an_entry_moves_by_its_name_or_becomes_a_system(c):
    other = enter(c, "Other", test_set="next")
    patch(c, c.aurora, primary=True, phase="test")
    c.set_phase("test", deadline=hours(-1))
    patch(c, c.new, separate=True, status=422)
    assert patch(c, c.new, name="Other")["system"] == other.system_id
    assert official(c.new) == [c.new]
    path = f"{c.new.get_absolute_url()}edit/"
    assert "belongs to “Third”" in said(c.post("ada", path, name="Third", separate="on"))
    assert official(c.new) == [c.new]
    # A system with one entry is that entry.
    patch(c, other, name="Fourth")
    assert stored("name", other.system) == ["Fourth"]


def test_a_bad_answer_or_track_undoes_the_whole_edit(c):
    questions.add(None, Question(task=c.task, text="Name", kind="number"))
    refusal = patch(c, c.new, name="Dawn", answers={"name": "7B"}, status=422)
    assert refusal["detail"].startswith("answers.name: Answer with a number")
    assert "Choose a track" in patch(c, c.aurora, name="Dawn", track="", status=422)["detail"]
    assert stored("name", c.new, c.aurora) == ["Aurora", "Aurora"]
    assert patch(c, c.new, answers={"name": 0})["answers"] == {"name": 0}
    assert patch(c, c.aurora, answers={"name": None})["answers"] == {}


def test_a_system_from_before_the_tracks_takes_no_track_away(campaign):
    system = campaign.submit("ada", "Aurora").system
    campaign.set(tracks=["open"])
    campaign.add_test_set("other", metrics=["bleu"])
    later = enter(campaign, "Aurora", test_set="other")
    patch(campaign, system, track="", everywhere=True, status=422)
    assert stored("track", later) == ["open"]


def test_a_system_without_entries_is_in_nobodys_way(c):
    for name in ("Gone", "Back"):
        enter(c, name, description="Kept").delete()
    assert c.api("ada", "get", "/mt/systems").json()["count"] == 1
    patch(c, c.aurora, name="Gone")
    assert stored("track", enter(c, "Back", "small").system) == ["small"]


def test_names_order_equal_scores_and_match_baselines_but_leave_findings_alone(campaign):
    campaign.add_test_set("other")
    first = campaign.submit("olga", "Base")
    typo = campaign.submit("olga", "Bsae", test_set="other")
    for slug in ("en-de", "other"):
        entry = campaign.submit("ada", "Copy", test_set=slug)
    assert campaign.names() == ["Base", "Copy"]
    patch(campaign, typo.system, by="olga", name="Base", merge=True)
    work()
    overall = campaign.api(None, "get", "/mt/ranking").json()["rankings"][0]
    assert [system["name"] for system in overall["systems"]] == ["Alpha Lab", "Base"]

    campaign.set(deadline=hours(-2), results_at=hours(-1))
    publishing.publish(campaign.users["olga"], campaign.phase)
    work()
    patch(campaign, entry.system, name="Ace")
    patch(campaign, first.system, by="olga", name="Zed")
    assert campaign.names() == ["Ace", "Zed"]
    findings = campaign.page("/findings/mt/1/")
    assert ("Copy" in findings, "Zed" in findings) == (True, False)


def test_a_system_follows_what_is_sent_again_unless_one_test_set_differs(c):
    enter(c, "Aurora", "small", description="For en-de")
    assert stored("description", c.aurora) + stored("track", c.aurora) == ["Ours", "open"]
    enter(c, "Solo", description="First try")
    latest = enter(c, "Solo", "small", description="Second try")
    assert stored("track", latest.system) == ["small"]
    patch(c, latest.system, description="Corrected")
    assert stored("description", latest) == ["Corrected"]

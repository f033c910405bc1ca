"""Which of a team's entries is primary, across tracks and test sets."""

import pytest

from leaderboard.participating import systems


@pytest.fixture
def tracked(campaign):
    campaign.set(tracks=["constrained", "open"])
    campaign.small = campaign.submit("ada", "Small", 0.4, track="constrained")
    campaign.large = campaign.submit("ada", "Large", 0.3, track="open")
    campaign.larger = campaign.submit("ada", "Larger", 0.2, track="open")
    return campaign


def primaries(campaign, **query):
    return set(campaign.names(primary="true", **query))


def test_a_team_has_a_primary_in_each_track(tracked):
    assert primaries(tracked) == {"Small", "Larger"}
    for entry in (tracked.small, tracked.large):
        tracked.post("ada", f"{entry.get_absolute_url()}primary")
    assert primaries(tracked) == {"Small", "Large"}
    assert primaries(tracked, track="open") == {"Large"}


def test_organizers_can_allow_one_primary_for_all_tracks_and_everyone_is_told(tracked):
    tracked.set(primary_in_each_track=False)
    assert primaries(tracked) == {"Larger"}
    assert "a primary system in each track” from yes to no" in tracked.page("/tasks/mt/en-de/")


def test_a_primary_system_holds_in_every_test_set_unless_one_differs(tracked):
    tracked.add_test_set("en-cs")
    tracked.submit("ada", "large", 0.3, track="open", test_set="en-cs")
    other = tracked.submit("ada", "Other", 0.2, track="open", test_set="en-cs")
    systems.make_primary(tracked.users["ada"], tracked.large.system, tracked.phase)
    assert primaries(tracked) == {"Small", "Large"}
    assert primaries(tracked, test_set="en-cs") == {"large"}
    tracked.post("ada", f"{other.get_absolute_url()}primary")
    assert primaries(tracked) == {"Small", "Large"}
    assert primaries(tracked, test_set="en-cs") == {"Other"}


def test_an_entry_that_a_primary_system_left_in_another_track_displaces_no_choice(tracked):
    tracked.add_test_set("en-cs")
    tracked.submit("ada", "Small", 0.4, track="constrained", test_set="en-cs")
    tracked.submit("ada", "Small", 0.4, track="open")
    tracked.submit("ada", "Small", 0.4, track="constrained")
    for entry in (tracked.large, tracked.small):
        systems.make_primary(tracked.users["ada"], entry.system, tracked.phase)
    assert primaries(tracked, track="open") == {"Large"}
    assert primaries(tracked, track="constrained") == {"Small"}


def test_a_primary_system_that_is_sent_to_another_track_gives_way_there(tracked):
    for entry in (tracked.large, tracked.small):
        systems.make_primary(tracked.users["ada"], entry.system, tracked.phase)
    tracked.submit("ada", "Small", 0.4, track="open")
    assert primaries(tracked, track="open") == {"Large"}

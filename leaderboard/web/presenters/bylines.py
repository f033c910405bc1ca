"""What stands after a system's name: its team, and tags that say what kind of entry it is."""

from dataclasses import dataclass

from leaderboard.results.labels import Label
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Tag


@dataclass(frozen=True)
class Byline:
    team: str  # empty where it would add nothing to the name
    tags: list[Tag]
    team_entries: str  # such as "3 entries", or empty if that is not told


def byline(label: Label, kind: str = "") -> Byline:
    """Return the byline. `kind` is a last tag such as "baseline", which a rarer one replaces."""
    tags = []
    if label.own:
        tags.append(Tag("yours", "open"))
    if label.derived:
        tags.append(Tag("derived"))
    if label.track:
        tags.append(Tag(label.track))
    if label.anonymous and label.team:
        tags.append(Tag("anonymous to others"))
    if label.after_results:
        tags.append(Tag("after the results"))
    elif label.rated_only:
        tags.append(Tag("only rated"))
    elif kind and not label.derived:
        tags.append(Tag(kind))
    team_entries = wording.entries(label.team_entries) if label.team_entries else ""
    return Byline(label.qualifier, tags, team_entries)

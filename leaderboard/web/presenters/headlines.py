"""The sentence that opens a ranking, and that stands for it on its task's page."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from leaderboard.results.labelled import Result
from scoring.inference import RankedSystem
from scoring.presentation.headline import headline


def html(result: Result, *, has_unranked: bool = False) -> SafeString:
    """Return who leads, with the names set off, or nothing if no system is ranked."""

    def name(system: RankedSystem) -> str:
        label = result.labels[system.id]
        own_name = format_html("<strong><bdi>{}</bdi></strong>", label.name)
        if not label.qualifier:
            return own_name
        return format_html("{} (<bdi>{}</bdi>)", own_name, label.qualifier)

    # The names are escaped above, and the sentence has no other text from users.
    return SafeString(headline(result.systems, name, has_unranked=has_unranked))

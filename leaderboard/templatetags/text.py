"""Filters that write dates, numbers and Markdown."""

from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from leaderboard.config import reuse
from leaderboard.models import Event, Task
from leaderboard.rules import phase_names, schedule
from leaderboard.web.presenters import audio_sources, language_names, phase_parts, wording
from scoring.wording import counted

register = template.Library()

register.filter(counted)
register.filter(audio_sources.audio_link)
register.filter(audio_sources.source_heading)
register.filter(audio_sources.source_remark)
register.filter(language_names.languages)
register.filter(phase_names.within)
register.filter(wording.fixed)
register.filter(wording.moment)
register.filter(wording.p_value)
register.filter(wording.percent)
register.filter(wording.signed)
register.filter(phase_parts.own_stage_line)
register.filter(reuse.shared(phase_parts.title_if_several))
register.filter(phase_parts.quotas_in_words)

# This preset allows no raw HTML. Images are left out, as they would load from another host.
_markdown = MarkdownIt("js-default").disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        # A table's alignment comes as an inline style, which the page's policy forbids.
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            # Headings move down a level, as the page has its own h1.
            level = int(token.tag.removeprefix("h"))
            token.tag = f"h{min(level + 1, 6)}"
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


@register.filter
def zone(task: Task) -> str:
    return schedule.zone_label(task.time_zone)


@register.filter
def lang(code: str) -> str:
    """Return a language code as the `lang` attribute wants it."""
    return code.replace("_", "-")


@register.filter
def author(event: Event) -> str:
    """Return who did what a line of the log tells of."""
    if event.user:
        return event.user.username
    return "Command line" if event.by_command else "A deleted account"

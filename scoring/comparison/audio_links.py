"""The name of a segment's audio as HTML."""

from html import escape

from scoring.formats.common.audio import is_web_link
from scoring.formats.common.messages import shortened

_LONGEST_SHOWN = 200


def audio_html(name: str) -> str:
    """Return a link for an http or https address, and any other name as text."""
    text = escape(shortened(name, _LONGEST_SHOWN))
    if not is_web_link(name):
        return text
    return f'<a href="{escape(name)}" rel="nofollow noopener noreferrer">{text}</a>'

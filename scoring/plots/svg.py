"""The elements that charts are made of."""

import html
import math
import re
import unicodedata
from collections.abc import Sequence

# Both colours have a contrast above 3:1 on white and on near black.
MAIN_PAINT = 'class="plot-main" color="#2f7fd6" fill="currentColor"'
OTHER_PAINT = 'class="plot-other" color="#8a8f98" fill="currentColor"'
PAINT = (MAIN_PAINT, OTHER_PAINT)  # for the first and the second series of a chart
_LETTER = 6.8  # the width of an average letter at the charts' font size
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
_OPENING = re.compile(r'(<svg [^>]*viewBox="0 0 (\S+) (\S+)"[^>]*)>(<title>.*?</title>)')


def picture(title: str, width: float, height: float, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {width:g} {height:g}" '
        f'role="img" font-size="12" font-family="system-ui, sans-serif" fill="currentColor" '
        f'direction="ltr"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def standalone(svg: str) -> str:
    """Turn a chart of this package into a file of its own, with a size, and dark on white."""
    opening = r'\1 width="\2" height="\3" color="#1c2127">\4'
    paper = r'<rect width="\2" height="\3" fill="#fff"/>'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_OPENING.sub(opening + paper, svg, 1)}\n'


def round_ticks(low: float, high: float) -> list[float]:
    """Return round values that enclose the range in about four steps."""
    if high <= low:
        return [low]
    rough = (high - low) / 4
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [step * at for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def number(value: float) -> str:
    """Write a number briefly, as in 0.123, 1,234 or 12.3k."""
    for start, unit, suffix in ((1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        # A value just below the start would be rounded up to it.
        if abs(value) >= start * 0.9995:
            return f"{value / unit:.3g}{suffix}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4):.3g}"


def box(x: float, y: float, width: float, height: float, tip: str) -> str:
    size = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f"<rect {size}><title>{escape(tip)}</title></rect>"


def stroke(kind: str, path: str, opacity: float) -> str:
    paint = f'fill="none" stroke="currentColor" stroke-opacity="{opacity}"'
    return f'<path class="{kind}" d="{path}" {paint}/>'


def text(x: float, y: float, words: str, anchor: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="plot-label" {place}>{escape(words)}</text>'


def text_width(words: str) -> float:
    """Estimate the width of the text in pixels, since the reader's font is not known."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in words)
    return _LETTER * (len(words) + 0.8 * wide + 0.3 * sum(map(str.isupper, words)))


def shorten(words: str, width: float) -> str:
    if text_width(words) <= width:
        return words
    words = words[: int(width / _LETTER)]
    while text_width(words + "…") > width:
        words = words[:-1]
    return words + "…"


def escape(words: str) -> str:
    return html.escape(_NOT_TEXT.sub("\ufffd", words))

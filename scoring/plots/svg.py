"""The elements that charts are made of."""

import html
import math
import re
import textwrap
import unicodedata
from collections.abc import Sequence

# Both colours have a contrast above 3:1 on white and on near black.
MAIN_PAINT = 'class="plot-main" color="#2f7fd6" fill="currentColor"'
OTHER_PAINT = 'class="plot-other" color="#8a8f98" fill="currentColor"'
PAINT = (MAIN_PAINT, OTHER_PAINT)  # for the first and the second series of a chart
_LETTER = 6.8  # the width of an average letter at the charts' font size
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
_PICTURE = re.compile(
    r'(?P<start><svg [^>]*)viewBox="0 0 (?P<width>\S+) (?P<height>\S+)"'
    r"(?P<title>.*?</title>)(?P<parts>.*)</svg>"
)
_FONT_SIZE, _NOTE_FONT_SIZE = 12, 10
_NOTE_MARGIN, _NOTE_LINE_HEIGHT = 12, 14


def picture(title: str, width: float, height: float, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {width:g} {height:g}" '
        f'role="img" font-size="{_FONT_SIZE}" font-family="system-ui, sans-serif" '
        f'fill="currentColor" direction="ltr"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def standalone(svg: str, notes: Sequence[str] = ()) -> str:
    """Turn a chart of this package into a file of its own, with a size, and dark on white.

    The paragraphs of `notes` are set below it in small print.
    """
    chart = _PICTURE.fullmatch(svg)
    if chart is None:
        raise ValueError("This is not a chart of this package.")
    width, height = float(chart["width"]), float(chart["height"])
    room = (width - 2 * _NOTE_MARGIN) * _FONT_SIZE / _NOTE_FONT_SIZE
    small_print = []
    for note in notes:
        for line in wrap(note, room):
            small_print.append(text(_NOTE_MARGIN, height + _NOTE_FONT_SIZE, line, "start"))
            height += _NOTE_LINE_HEIGHT
    if small_print:
        height += _NOTE_MARGIN
    size = f'width="{width:g}" height="{height:g}"'
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'{chart["start"]}viewBox="0 0 {width:g} {height:g}" {size} color="#1c2127"{chart["title"]}'
        f'<rect {size} fill="#fff"/>{chart["parts"]}'
        f'<g font-size="{_NOTE_FONT_SIZE}">{"".join(small_print)}</g></svg>\n'
    )


def wrap(words: str, width: float) -> list[str]:
    """Break the text into lines that fit the width at the charts' font size."""
    average_letter = text_width(words) / len(words) if words else _LETTER
    return textwrap.wrap(words, max(1, int(width / average_letter)), break_on_hyphens=False)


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

"""A comparison as a page with its styles, script and figures inside it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import chain
from urllib.parse import quote

from leaderboard.config.assets import ASSETS
from scoring import plots
from scoring.comparison import Comparison, verdict
from scoring.comparison.blocks import ComparedSegment
from scoring.comparison.markup import MANY_SLICES, Markup
from scoring.comparison.spans import Span
from scoring.comparison.tokens import Phrase
from scoring.inference import RankedSystem, Ranking

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def write(comparison: Comparison, rankings: Sequence[Ranking]) -> Iterator[str]:
    """Return the lines of the page. All is worked out by then, except for each segment's marks.

    There is a ranking for each metric, and the first is the comparison's.
    """
    markup = Markup(comparison, decimals=rankings[0].decimals)
    title = escape(f"{comparison.a.name} against {comparison.b.name}")
    styles = "".join(map(_asset, ("base.css", "forms.css", "comparison.css")))
    opening = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title>\n<style>{styles}</style>\n<main>\n<h1>{title}</h1>",
        *_verdicts(rankings),
        *_resamples(markup),
        *_slices(markup),
        _ngrams(markup) if markup.has_references else "",
    ]
    closing = [
        f"<h2>How this was tested</h2><p>{escape(' '.join(rankings[0].description))}</p>",
        *(f"<p><code>{escape(ranking.signature)}</code></p>" for ranking in rankings),
        f"</main>\n<script>{_asset('report.js')}</script>\n</html>",
    ]
    return (f"{part}\n" for part in chain(opening, _segments(markup, comparison), closing))


def _asset(name: str) -> str:
    return (ASSETS / "static" / "deadheat" / name).read_text(encoding="utf-8")


def _verdicts(rankings: Sequence[Ranking]) -> Iterator[str]:
    for ranking in rankings:
        attributes = ' class="verdict"' if ranking is rankings[0] else ""
        scores = "; ".join(_score(system, ranking.decimals) for system in ranking.systems)
        sentence = verdict(ranking.pairs[0], ranking.label, ranking.decimals)
        yield f"<p{attributes}>{escape(sentence)}</p>"
        yield f'<p class="muted">{escape(ranking.label)}: {escape(scores)}.</p>'
    for warning in rankings[0].warnings:
        yield f'<p class="note warning">{escape(warning)}</p>'


def _score(system: RankedSystem, decimals: int) -> str:
    score, low, high = (f"{value:.{decimals}f}" for value in (system.score, *system.ci))
    return f"{system.name} {score} ({low} to {high})"


def _resamples(markup: Markup) -> Iterator[str]:
    if histogram := markup.histogram():
        yield f"<h2>Resamples</h2>{_figure(histogram, 'differences')}"


def _slices(markup: Markup) -> Iterator[str]:
    sections = []
    for kind in ("domain", "length"):
        if slices := markup.slices(kind):
            sections.append(
                f'<div class="halves">{_figure(slices.figure, kind)}{slices.table}</div>'
            )
    if sections:
        yield f'<h2>Where they differ</h2><p class="muted">{MANY_SLICES}</p>'
        yield from sections


def _ngrams(markup: Markup) -> str:
    """Return the n-grams, each with its number. The page's script makes their links lead on."""
    phrases = markup.comparison.phrases
    tables = markup.ngrams(lambda phrase: {"data-ngram": str(phrases.index(phrase))})
    return f"<h2>N-grams that match the reference</h2>{tables}"


def _segments(markup: Markup, comparison: Comparison) -> Iterator[str]:
    """Yield every segment. The controls stay hidden until the page's script shows them."""
    yield (
        f'<h2 id="segments">Segments</h2><p>{markup.key_to_marks}</p>'
        '<form id="controls" class="row" hidden><div class="field"><label for="q">Search</label>'
        '<input type="search" id="q" dir="auto"></div><div class="field"><label for="order">Order'
        f'</label><select id="order"><option value="a">Best for {escape(markup.a)}</option>'
        f'<option value="b">Best for {escape(markup.b)}</option>'
        '<option value="source">As in the source</option></select></div></form>'
        '<p id="chosen" class="muted" hidden><span></span> with the n-gram '
        '<bdi class="ngram"></bdi> in an output or a reference. '
        '<a>Show all segments</a></p><div id="list">'
    )
    no_search = comparison.search("")
    numbers = {phrase: number for number, phrase in enumerate(comparison.phrases)}
    for place in comparison.find():
        segment = comparison.segment(place)
        hits, marked = _ngram_hits(comparison, numbers, segment), markup.segment(segment, no_search)
        yield f"<div data-place='{place}' data-hits='{hits}'>{marked}</div>"
    yield (
        '</div><nav class="pages" aria-label="Pages" hidden>'
        '<button class="quiet" data-step="-1">Previous</button><span id="count" role="status">'
        '</span><button class="quiet" data-step="1">Next</button></nav>'
    )


def _ngram_hits(
    comparison: Comparison, numbers: Mapping[Phrase, int], segment: ComparedSegment
) -> str:
    """Return JSON that says where the listed n-grams are in a segment, as a script can't tokenize.

    It has an object for each of the segment's texts, in the order in which they are shown. That
    gives the spans, in code points, by the n-gram's number. So it holds nothing that users wrote.
    """
    hits: list[dict[int, list[Span]]] = [] if segment.source is None else [{}]
    for text in (*segment.references, segment.a, segment.b):
        found = comparison.tokenization.locate(comparison.phrases, text)
        hits.append({numbers[phrase]: spans for phrase, spans in found.items()})
    return json.dumps(hits, separators=(",", ":"))


def _figure(figure: plots.Figure, name: str) -> str:
    """Return the figure with a link that downloads it as the file `name`.svg."""
    address = f"data:image/svg+xml,{quote(plots.standalone(figure.svg))}"
    return (
        f"<figure><h3>{escape(figure.title)}</h3>{figure.svg}<figcaption>{escape(figure.caption)} "
        f'<a href="{address}" download="{name}.svg">Download as SVG</a></figcaption></figure>'
    )

"""A comparison as pieces of HTML, for the site's page and for the page that stands alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from scoring import plots
from scoring.comparison import words
from scoring.comparison.audio_links import audio_html
from scoring.comparison.blocks import ComparedSegment
from scoring.comparison.compared import ComparedPair
from scoring.comparison.highlights import highlighted
from scoring.comparison.ngrams import Ngram
from scoring.comparison.rated_errors import RatedOutput
from scoring.comparison.search import Search
from scoring.comparison.slices import Estimate, Slice
from scoring.comparison.tokens import Phrase

MANY_SLICES = (
    "Each interval holds for its own slice alone. Among many slices, about one in twenty excludes "
    "zero by chance, so take a single one as a hint to check and not as a finding."
)

# Each page has its own way to lead from an n-gram to its segments.
LinkAttributes = Callable[[Phrase], Mapping[str, str]]


class SliceMarkup(NamedTuple):
    """The slices of one kind, as a figure and as the HTML of a table."""

    figure: plots.Figure
    table: str


class Markup:
    """Writes the parts of a comparison. Slices of fewer than `fewest` segments are left out."""

    def __init__(self, comparison: ComparedPair, *, decimals: int, fewest: int = 0) -> None:
        self.comparison = comparison
        self.fewest = fewest
        self.a, self.b = comparison.setting.a_name, comparison.setting.b_name
        self.decimals = decimals

    def histogram(self) -> plots.Figure | None:
        """Return a figure of the lead in each resample, or None if no segment is shared."""
        whole = self.comparison.whole
        if whole is None:
            return None
        title = "The difference in each resample"
        caption = (
            f"{len(whole.leads):,} bootstrap resamples. Right of zero, {self.a} is better; left "
            f"of it, {self.b}. In 95% of them the lead is {self._bounds(whole.lead, '+')}."
        )
        svg = plots.differences(title, whole.leads, f"Lead in {self.comparison.metric.label}")
        return plots.Figure(title, caption, svg)

    def slices(self, kind: str) -> SliceMarkup | None:
        """Return the slices by "domain" or by "length", or None if there are none to show."""
        comparison = self.comparison
        if kind == "domain":
            title, found = "By domain", comparison.by_domain
        else:
            side = "source" if comparison.setting.has_sources else "reference"
            title, found = f"By {side} length, in characters", comparison.by_length
        shown = [part for part in found if part.segments >= self.fewest]
        if not shown:
            return None
        leads = [(part.label, part.lead.value, part.lead.low, part.lead.high) for part in shown]
        axis_label = f"Lead in {comparison.metric.label}"
        svg = plots.intervals(title, leads, axis_label, self.decimals, zero=True)
        figure = plots.Figure(title, f"The lead of {self.a}, with its 95% interval.", svg)
        heads = [kind.title(), "Segments", self.a, self.b, "Lead"]
        return SliceMarkup(figure, _table("slices", title, heads, map(self._slice_row, shown)))

    @property
    def has_references(self) -> bool:
        """Return whether there is a reference, without which no n-gram can match."""
        return self.comparison.setting.has_references

    @property
    def key_to_marks(self) -> str:
        key = "Words in which the outputs differ are <mark>marked</mark>"
        if self.has_references:
            key += ', and <mark class="hit">underlined</mark> if a reference has them'
        return f'{key}. What a search finds is <mark class="found">framed</mark>.'

    def ngrams(self, link_attributes: LinkAttributes) -> str:
        """Return two tables side by side, of the n-grams that each system gets right more often.

        A paragraph before them says which tokens they count.
        """
        ahead_in_a, ahead_in_b = self.comparison.ngrams
        left = self._ngram_half(self.a, self.b, ahead_in_a, link_attributes)
        right = self._ngram_half(self.b, self.a, ahead_in_b, link_attributes)
        note = (
            "An n-gram counts in a segment at most as often as a reference has it there. "
            + self.comparison.about_tokens
        )
        return f'<p class="muted">{escape(note)}</p><div class="halves">{left}{right}</div>'

    def segment(
        self,
        segment: ComparedSegment,
        search: Search,
        rated: Mapping[str, RatedOutput] | None = None,
    ) -> str:
        """Return all the texts of the segment, with differences and hits marked.

        `rated` has the outputs in which raters marked errors, by "a" or "b".
        """
        setting, source, references = self.comparison.setting, segment.source, segment.references
        heading = f"Segment {segment.number}"
        if segment.domain is not None:
            heading += f" · {_isolated(segment.domain)}"
        heading += f" · lead {self._number(segment.lead, '+')}"

        rows = []
        if source is not None:
            marked = highlighted([words.Piece(source)], search.hits_in_source(source))
            rows.append(_definition("Source", marked, setting.source_lang))
        if segment.audio:
            rows.append(_definition("Audio", audio_html(segment.audio), ""))
        for number, reference in enumerate(references, 1):
            term = f"Reference {number}" if len(references) > 1 else "Reference"
            marked = highlighted([words.Piece(reference)], search.hits_in_translation(reference))
            rows.append(_definition(term, marked, setting.target_lang))
        pieces_a, pieces_b = words.differences(segment.a, segment.b, references)
        for side, name, score, output, pieces in (
            ("a", self.a, segment.score_a, segment.a, pieces_a),
            ("b", self.b, segment.score_b, segment.b, pieces_b),
        ):
            term = f"{_isolated(name)} <small>{self._number(score)}</small>"
            as_rated = rated.get(side) if rated else None
            errors = as_rated.stretches if as_rated and as_rated.text == output else []
            marked = highlighted(pieces, search.hits_in_translation(output), errors)
            rows.append(_definition(term, marked, setting.target_lang))
            if as_rated:
                rows.append(self._errors(as_rated, output))
        return f'<article class="segment"><h3>{heading}</h3><dl>{"".join(rows)}</dl></article>'

    def _errors(self, rated: RatedOutput, output: str) -> str:
        """Return the list of an output's errors, after the rated text if that is another one."""
        language = self.comparison.setting.target_lang
        listing = f'<dd class="errors">{rated.listing(_language_attributes(language))}</dd>'
        if rated.text == output:
            return listing
        marked = highlighted([words.Piece(rated.text)], [], rated.stretches)
        return _definition("As it was rated", marked, language) + listing

    def _ngram_half(
        self, own: str, other: str, ngrams: Sequence[Ngram], link_attributes: LinkAttributes
    ) -> str:
        language = _language_attributes(self.comparison.setting.target_lang)
        rows = []
        for ngram in ngrams:
            text = f"<bdi {language}>{escape(ngram.phrase.text)}</bdi>"
            link = _link(text, link_attributes(ngram.phrase))
            rows.append([link, str(ngram.own), str(ngram.other)])
        title = f"Right more often in {own}"
        table = _table("ngrams", title, ["N-gram", own, other], rows) if rows else "<p>None.</p>"
        return f"<div><h3>Right more often in {_isolated(own)}</h3>{table}</div>"

    def _slice_row(self, part: Slice) -> list[str]:
        return [
            _isolated(part.label),
            f"{part.segments:,}",
            self._estimate(part.a),
            self._estimate(part.b),
            self._estimate(part.lead, "+"),
        ]

    def _estimate(self, estimate: Estimate, sign: str = "") -> str:
        return f"{self._number(estimate.value, sign)} <small>{self._bounds(estimate, sign)}</small>"

    def _bounds(self, estimate: Estimate, sign: str = "") -> str:
        return f"{self._number(estimate.low, sign)} to {self._number(estimate.high, sign)}"

    def _number(self, value: float, sign: str = "") -> str:
        """Return the value with a true minus sign. With the `sign` "+", a plus is written too."""
        return f"{value:{sign}z.{self.decimals}f}".replace("-", "−")


def _isolated(text: str) -> str:
    """Return the text as HTML whose writing direction does not affect its neighbours."""
    return f"<bdi>{escape(text)}</bdi>"


def _language_attributes(code: str) -> str:
    return f'lang="{escape(code.replace("_", "-"))}" dir="auto"'


def _definition(term: str, text: str, language: str) -> str:
    """Return an item of a description list. `term` and `text` are HTML."""
    return f"<dt>{term}</dt><dd {_language_attributes(language)}>{text}</dd>"


def _link(text: str, attributes: Mapping[str, str]) -> str:
    """Return a link around `text`, which is HTML."""
    written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items())
    return f"<a {written}>{text}</a>"


def _table(css_class: str, title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table of a name and some numbers in each row.

    `heads` are plain text, and the cells of `rows` are HTML.
    """
    name_head, *number_heads = map(_isolated, heads)
    top = f'<th scope="col">{name_head}</th>'
    top += "".join(f'<th scope="col" class="number">{head}</th>' for head in number_heads)
    return (
        f'<div class="scroll" tabindex="0" role="group" aria-label="{escape(title)}">'
        f'<table class="data compared {css_class}"><thead><tr>{top}</tr></thead>'
        f"<tbody>{''.join(map(_table_row, rows))}</tbody></table></div>"
    )


def _table_row(row: Sequence[str]) -> str:
    name, *numbers = row
    cells = "".join(f'<td class="number">{number}</td>' for number in numbers)
    return f'<tr><th scope="row">{name}</th>{cells}</tr>'

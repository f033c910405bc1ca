"""A comparison as pieces of HTML, for the site's page and for the page that stands alone."""

from collections.abc import Iterable, Sequence
from html import escape

from scoring import plots
from scoring.comparison import words
from scoring.comparison.report import Comparison, Estimate, Slice
from scoring.tables.layout import decimals

MANY_SLICES = (
    "Each interval holds for its own slice alone. Among many slices, about one in twenty excludes "
    "zero by chance, so take a single one as a hint to check and not as a finding."
)


class Markup:
    """Slices of fewer than `fewest` segments are left out."""

    def __init__(self, comparison: Comparison, fewest: int = 0) -> None:
        self.comparison = comparison
        self.fewest = fewest
        self.a, self.b = comparison.a.name, comparison.b.name
        whole = comparison.whole
        self.decimals = decimals([whole.a.value, whole.b.value] if whole else [])

    def histogram(self) -> plots.Figure | None:
        whole, label = self.comparison.whole, self.comparison.metric.label
        if whole is None:
            return None
        title = "The difference in each resample"
        caption = (
            f"{len(whole.leads):,} bootstrap resamples. Right of zero, {self.a} is better; left "
            f"of it, {self.b}. In 95% of them the lead is {self._bounds(whole.lead, '+')}."
        )
        return plots.Figure(
            title, caption, plots.differences(title, whole.leads, f"Lead in {label}")
        )

    def slices(self, kind: str) -> tuple[plots.Figure, str] | None:
        """The figure and the table for "domain" or "length"."""
        comparison = self.comparison
        found = comparison.by_domain if kind == "domain" else comparison.by_length
        if not (found := [one for one in found if one.segments >= self.fewest]):
            return None
        side = "source" if comparison.texts.sources else "reference"
        title = "By domain" if kind == "domain" else f"By {side} length, in characters"
        rows = [(one.label, one.lead.value, one.lead.low, one.lead.high) for one in found]
        svg = plots.intervals(title, rows, f"Lead in {comparison.metric.label}", zero=True)
        figure = plots.Figure(title, f"The lead of {self.a}, with its 95% interval.", svg)
        heads = [kind.title(), "Segments", self.a, self.b, "Lead"]
        return figure, _table(title, heads, map(self._slice_row, found))

    def ngrams(self) -> str:
        tables = []
        sides = (self.a, self.b), (self.b, self.a)
        for (own, other), found in zip(sides, self.comparison.ngrams, strict=True):
            title = f"Right more often in {own}"
            rows = (
                [f"<bdi {self._lang()}>{escape(one.text)}</bdi>", str(one.own), str(one.other)]
                for one in found
            )
            table = _table(title, ["N-gram", own, other], rows) if found else "<p>None.</p>"
            tables.append(
                f"<div><h3>Right more often in <bdi>{escape(own)}</bdi></h3>{table}</div>"
            )
        return f'<div class="halves">{"".join(tables)}</div>'

    def segment(self, at: int) -> str:
        comparison, texts = self.comparison, self.comparison.texts
        references = [side[at] for side in texts.references]
        a, b = words.differences(comparison.a.output[at], comparison.b.output[at], references)
        score_a, score_b, lead = comparison.segment_scores[at].tolist()
        rows = [("Source", self._lang(source=True), escape(s[at])) for s in [texts.sources] if s]
        rows += [
            (f"Reference{f' {number}' * (len(references) > 1)}", self._lang(), escape(text))
            for number, text in enumerate(references, 1)
        ]
        for name, score, pieces in ((self.a, score_a, a), (self.b, score_b, b)):
            term = f"<bdi>{escape(name)}</bdi> <small>{self._number(score)}</small>"
            rows.append((term, self._lang(), _marked(pieces)))
        domain = f" · <bdi>{escape(texts.domains[at])}</bdi>" if texts.domains else ""
        return (
            f'<article class="segment"><h3>Segment {texts.numbers[at]}{domain} · lead '
            f"{self._number(lead, '+')}</h3><dl>"
            + "".join(f"<dt>{term}</dt><dd {lang}>{text}</dd>" for term, lang, text in rows)
            + "</dl></article>"
        )

    def _lang(self, *, source: bool = False) -> str:
        texts = self.comparison.texts
        code = texts.source_lang if source else texts.target_lang
        return f'lang="{escape(code.replace("_", "-"))}" dir="auto"'

    def _number(self, value: float, sign: str = "") -> str:
        return f"{value:{sign}z.{self.decimals}f}".replace("-", "−")

    def _bounds(self, estimate: Estimate, sign: str = "") -> str:
        return f"{self._number(estimate.low, sign)} to {self._number(estimate.high, sign)}"

    def _slice_row(self, one: Slice) -> list[str]:
        cells = [
            f"{self._number(estimate.value, sign)} <small>{self._bounds(estimate, sign)}</small>"
            for estimate, sign in ((one.a, ""), (one.b, ""), (one.lead, "+"))
        ]
        return [f"<bdi>{escape(one.label)}</bdi>", f"{one.segments:,}", *cells]


def _marked(pieces: Iterable[words.Piece]) -> str:
    opening = {True: '<mark class="hit">', False: "<mark>"}
    return "".join(
        f"{opening[piece.in_reference]}{escape(piece.text)}</mark>"
        if piece.differs
        else escape(piece.text)
        for piece in pieces
    )


def _table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """`heads` are text, and the cells of `rows` are markup."""
    first, *others = (f"<bdi>{escape(head)}</bdi>" for head in heads)
    top = "".join(f'<th scope="col" class="number">{head}</th>' for head in others)
    body = "".join(
        f'<tr><th scope="row">{name}</th>'
        + "".join(f'<td class="number">{cell}</td>' for cell in cells)
        + "</tr>"
        for name, *cells in rows
    )
    return (
        f'<div class="scroll" tabindex="0" role="group" aria-label="{escape(title)}">'
        f'<table class="data compared"><thead><tr><th scope="col">{first}</th>{top}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )

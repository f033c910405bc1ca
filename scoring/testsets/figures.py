"""A report as figures, and as a page that needs no other file."""

from collections.abc import Iterable, Sequence
from html import escape

from scoring.plots import Figure, Series, bars, histogram
from scoring.testsets.report import Domain, Lengths, Report

_MOST_DOMAINS = 12
_STYLE = """
:root { color-scheme: light dark; --line: #8885; --wash: #8881; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem;
  background: Canvas; color: CanvasText; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0 0 .5rem; }
h2 { font-size: 1.05rem; margin: 0 0 .5rem; }
p { max-width: 46rem; }
.warning { border-left: 4px solid #d99a1b; background: var(--wash); padding: .5rem .75rem; }
table { border-collapse: collapse; margin: 1.5rem 0; width: 100%; max-width: 34rem; }
th, td { border-bottom: 1px solid var(--line); padding: .35rem 0; text-align: left; }
th { font-weight: normal; }
td { text-align: right; padding-left: 1rem; white-space: nowrap;
  font-variant-numeric: tabular-nums; }
tr:last-child > * { font-weight: 600; }
.figures { display: grid; gap: 2rem 3rem; margin-top: 2rem;
  grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); }
figure { margin: 0; }
figcaption { font-size: .9rem; opacity: .8; }
.plot { display: block; width: 100%; max-width: 30rem; margin-bottom: .25rem; }
"""


def report_figures(report: Report) -> list[Figure]:
    figures = [_positions(report)]
    if report.domains:
        figures.append(_domains(report.domains))
    figures += map(_lengths, report.lengths)
    return figures


def report_counts(report: Report) -> list[tuple[str, int]]:
    """Return the steps from the corpus to the test set, as labelled numbers of segments."""
    counts = [("In the corpus", report.corpus_segments)]
    counts += [(f"Left out for {removed.label}", removed.count) for removed in report.removed]
    if report.removed:
        counts.append(("Left to draw from", report.available))
    return [*counts, ("In the test set", report.segments)]


def report_page(report: Report) -> str:
    warnings = (f'<p class="warning">{escape(text)}</p>' for text in report.warnings)
    counts = (
        f'<tr><th scope="row">{escape(label)}</th><td>{count:,}</td></tr>'
        for label, count in report_counts(report)
    )
    figures = (
        f"<figure><h2>{escape(figure.title)}</h2>{figure.svg}"
        f"<figcaption>{escape(figure.caption)}</figcaption></figure>"
        for figure in report_figures(report)
    )
    return _lines(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Test set report</title>\n<style>{_STYLE}</style>",
            f"<main>\n<h1>Test set report</h1>\n<p>{escape(report.description)}</p>",
            _lines(warnings),
            f'<table aria-label="Numbers of segments">\n{_lines(counts)}\n</table>',
            f'<div class="figures">\n{_lines(figures)}\n</div>\n</main>\n</html>\n',
        ]
    )


def _positions(report: Report) -> Figure:
    title = "Where the segments came from"
    counts = report.positions
    series = [
        _shares("Test set", counts.sample),
        _shares("Left to draw from" if report.removed else "Corpus", counts.corpus),
    ]
    reached = sum(count > 0 for count in counts.sample)
    return Figure(
        title,
        f"The test set reaches {reached} of {len(counts.sample)} equal parts of the corpus.",
        histogram(title, counts.edges, series, x_label="Line in the corpus", unit="%"),
    )


def _lengths(lengths: Lengths) -> Figure:
    title = f"Lengths in {lengths.side}"
    series = [_shares("Test set", lengths.sample), _shares("Corpus", lengths.corpus)]
    return Figure(
        title,
        f"A segment has {lengths.sample_mean:,.0f} characters on average in the test set, "
        f"and {lengths.corpus_mean:,.0f} in the corpus.",
        histogram(title, lengths.edges, series, x_label="Characters in a segment", unit="%"),
    )


def _domains(domains: Sequence[Domain]) -> Figure:
    shown = _smallest_merged(domains)
    series = [
        _shares("Test set", [domain.sample for domain in shown]),
        _shares("Corpus", [domain.corpus for domain in shown]),
    ]
    reached = sum(domain.sample > 0 for domain in domains)
    return Figure(
        "Domains",
        f"Shares of segments. The test set has {reached:,} of the corpus's {len(domains):,}.",
        bars("Domains", [domain.name or "(none)" for domain in shown], series, unit="%"),
    )


def _smallest_merged(domains: Sequence[Domain]) -> Sequence[Domain]:
    """Return no more domains than a figure can show, with the last standing for all the rest."""
    if len(domains) <= _MOST_DOMAINS:
        return domains
    largest, rest = domains[: _MOST_DOMAINS - 1], domains[_MOST_DOMAINS - 1 :]
    others = Domain(
        name=f"{len(rest):,} others",
        corpus=sum(domain.corpus for domain in rest),
        sample=sum(domain.sample for domain in rest),
    )
    return [*largest, others]


def _shares(name: str, counts: Sequence[int]) -> Series:
    """Return the counts as percentages of their sum."""
    total = sum(counts)
    return Series(name, [round(100 * count / total, 1) for count in counts])


def _lines(parts: Iterable[str]) -> str:
    return "\n".join(parts)

"""Small charts as SVG text, without styles or scripts, so that a strict page can embed them.

Everything is painted in `currentColor`: a stylesheet sets `color` on the classes `plot`,
`plot-axis`, `plot-grid`, `plot-label`, `plot-main` and `plot-other`.
"""

from scoring.plots.charts import Figure, Series, bars, histogram, line_chart
from scoring.plots.estimates import differences, intervals
from scoring.plots.ranking import ranking_svg
from scoring.plots.svg import standalone

__all__ = [
    "Figure",
    "Series",
    "bars",
    "differences",
    "histogram",
    "intervals",
    "line_chart",
    "ranking_svg",
    "standalone",
]

"""The chart of how the gap that a test set detects would shrink with more segments."""

import numpy as np

from scoring import plots
from scoring.inference import Power

_TITLE = "Smallest gap detected with 80% power"
_CAPTION = "The band holds four in five pairs of neighbouring systems."


def chart(power: Power, label: str) -> plots.Figure:
    """Draw the gap in the metric `label`, from a tenth of the present size to thirty times it."""
    sizes = np.geomspace(max(power.segments / 10, 1), power.segments * 30, 40).round().tolist()
    gaps = [power.gap_at(int(size)) for size in sizes]
    low = [gap * power.gap_low / power.gap for gap in gaps]
    high = [gap * power.gap_high / power.gap for gap in gaps]
    svg = plots.line_chart(
        _TITLE,
        sizes,
        gaps,
        x_label="Segments",
        y_label=f"Gap in {label}",
        band=(low, high),
        point=(power.segments, power.gap, "this test set"),
        log_x=True,
    )
    return plots.Figure(_TITLE, _CAPTION, svg)

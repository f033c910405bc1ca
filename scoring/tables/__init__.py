"""Rankings and scores as terminal text, CSV, Markdown and LaTeX.

These read the JSON form of a result, so a stored ranking exports without being computed again.
"""

from scoring.tables.rankings import format_rankings
from scoring.tables.scores import format_scores

FORMATS = ("text", "json", "csv", "markdown", "latex")

__all__ = ["FORMATS", "format_rankings", "format_scores"]

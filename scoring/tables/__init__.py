"""Rankings and scores as terminal text, JSON, CSV, Markdown and LaTeX.

Import `rankings` or `scores` itself, so that `deadheat score` starts without `scoring.inference`.
"""

FORMATS = ("text", "json", "csv", "markdown", "latex")

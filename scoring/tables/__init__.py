"""Rankings and scores as terminal text, JSON, CSV, Markdown and LaTeX.

Import the module that you need, so that `deadheat score` starts without `scoring.inference`.
"""

FORMATS = ("text", "json", "csv", "markdown", "latex")

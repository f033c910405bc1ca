"""Rankings and scores as terminal text, CSV, Markdown and LaTeX."""

"""Tables that are rows of cells: what TSV, CSV and sheets share, and how text is cut up."""

"""What the page, the tables and the figure of a ranking share, so that they all say the same.

No module here imports `scoring.inference` when it runs, as `scoring.plots` must start without it.
"""

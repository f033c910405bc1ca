"""How many threads NumPy may use in a process of the site."""

import os


def use_one_for_numpy() -> None:
    """Call this before NumPy is imported. An operator's own setting stays.

    Workers and requests already share the cores, and further threads would wait in a busy loop.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

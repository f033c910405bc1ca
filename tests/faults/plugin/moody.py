"""A metric that does what an output's first line says: `die`, or `wait FILE` until that exists."""

import os
import signal
import time
from pathlib import Path

import scoring


class Moody(scoring.Metric):
    def index(self, references):
        def statistics(output):
            order, _, path = output[0].partition(" ")
            if order == "die":
                os.kill(os.getpid(), signal.SIGKILL)
            if order == "wait":
                Path(f"{path}.reached").touch()
                while not Path(path).exists():
                    time.sleep(0.05)
            return [[a == b, 1] for a, b in zip(output, references[0], strict=True)]

        return statistics

    def score(self, totals):
        return 100 * totals[..., 0] / totals[..., 1]

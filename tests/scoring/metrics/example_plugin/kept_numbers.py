import re

import numpy as np

from scoring import Metric


class KeptNumbers(Metric):
    """The share of segments whose output has just the numbers that its source has."""

    label = "Kept numbers"
    reads_source = True
    reads_reference = False

    def index(self, references, sources):
        wanted = [numbers(source) for source in sources]

        def statistics(output):
            pairs = zip(output, wanted, strict=True)
            return np.array([(numbers(text) == of_source, 1) for text, of_source in pairs])

        return statistics

    def score(self, totals):
        return 100 * totals[..., 0] / totals[..., 1]


def numbers(text):
    return sorted(re.findall(r"\d+", text))

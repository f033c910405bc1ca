import numpy as np

from scoring import Metric


class ExactMatch(Metric):
    label = "Exact match"

    def index(self, references):
        accepted = [{text for text in row if text.strip()} for row in zip(*references, strict=True)]

        def statistics(output):
            return np.array([(text in row, 1) for text, row in zip(output, accepted, strict=True)])

        return statistics

    def score(self, totals):
        return 100 * totals[..., 0] / totals[..., 1]

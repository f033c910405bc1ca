"""How often the interval of a metric's pairwise accuracy holds the true share.

    python -m tests.benchmarks.agreement [TRIALS]

Each trial draws new systems, documents and ratings. The true share is the mean over all trials, and
so is what to expect of other systems like these on other documents.
"""

import sys
from dataclasses import dataclass
from math import sqrt

import numpy as np

from scoring.inference import Method, RankedSystem, Ranking
from scoring.inference.agreement import judge_metrics

SYSTEM_COUNTS = (3, 5, 10, 30, 100)


@dataclass(frozen=True)
class World:
    """All sizes are in standard deviations of the systems' true quality."""

    bias: float = 0.4  # by which the metric misjudges a system on every document
    documents: int = 60
    rated: float = 1.0  # the share of the documents on which a system is rated
    fooled: float = 0.0  # the share of the systems that the metric overrates by far
    variants: int = 1  # how many systems are nearly the same


WORLDS = {
    "a good metric": World(),
    "a near-perfect metric": World(bias=0.05, documents=600),
    "a poor metric": World(bias=3),
    "10 documents": World(documents=10),
    "ratings with gaps": World(rated=0.4),
    "a tenth of the systems fool it": World(bias=0.2, fooled=0.1),
    "systems come in threes": World(variants=3),
}


def as_ranking(scores):
    systems = [
        RankedSystem(str(number), "", score, (score, score), 1, (1, 1))
        for number, score in enumerate(scores.tolist())
    ]
    return Ranking("metric", "Metric", True, "", Method(), 0, systems, [], [], [])


def one_trial(world, systems, generator):
    normal, shape = generator.standard_normal, (systems, world.documents)
    family = np.arange(systems) // world.variants
    quality = normal(systems)[family]
    bias = (world.bias * normal(systems) + 3 * (generator.random(systems) < world.fooled))[family]
    # A document is hard for all systems, and suits some systems more than others.
    on_documents = quality[:, None] + 2 * normal(world.documents) + normal(shape)[family]
    is_rated = generator.random(shape) < world.rated
    is_rated[:, 0] = True
    by_people = np.average(on_documents + 2 * normal(shape), axis=1, weights=is_rated)
    by_metric = (on_documents + normal(shape)).mean(axis=1) + bias
    return judge_metrics(as_ranking(by_people), [as_ranking(by_metric)]).metrics[0]


@dataclass(frozen=True)
class Coverage:
    """Each is a share from 0 to 1."""

    truth: float
    held: float
    width: float
    held_if_pairs_were_independent: float


def measure(world, systems, trials):
    generator = np.random.default_rng([7, systems])
    found = [one_trial(world, systems, generator) for _ in range(trials)]
    shares = np.array([one.accuracy for one in found])
    lows, highs = np.array([one.ci for one in found]).T
    truth = shares.mean()
    binomial_margin = 1.96 * sqrt(truth * (1 - truth) / found[0].pairs)
    return Coverage(
        truth=truth,
        held=np.mean((lows <= truth) & (truth <= highs)),
        width=np.mean(highs - lows),
        held_if_pairs_were_independent=np.mean(abs(shares - truth) <= binomial_margin),
    )


def main(trials=2000):
    print("Each cell has how often the interval held, its mean width, and how often one would have")
    print("held that takes the pairs for independent.\n")
    headings = " | ".join(f"{count} systems" for count in SYSTEM_COUNTS)
    print(f"| {trials:,} trials | True share | {headings} |")
    print("|---|--:|" + "--:|" * len(SYSTEM_COUNTS))
    for name, world in WORLDS.items():
        row = [measure(world, systems, trials) for systems in SYSTEM_COUNTS]
        cells = [
            f"{one.held:.1%}, {one.width:.0%}, {one.held_if_pairs_were_independent:.0%}"
            for one in row
        ]
        print(f"| {name} | {row[-1].truth:.0%} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Made-up text of any size. Every reference word starts with `geheim`, so a leak is easy to see."""

import random

SECRET = "geheim"


def sources(count=120):
    return [f"This is source sentence {n}{' and more' * (n % 7)}." for n in range(1, count + 1)]


def reference(count=120, seed=0):
    rng = random.Random(seed)
    return [
        " ".join(f"{SECRET}{rng.randrange(60)}" for _ in range(6 + 2 * (n % 7)))
        for n in range(1, count + 1)
    ]


def output(errors, seed=0, count=120):
    """The reference with that share of its words wrong."""
    rng = random.Random(seed + 1)
    return [
        " ".join(f"falsch{rng.randrange(60)}" if rng.random() < errors else w for w in line.split())
        for line in reference(count)
    ]


def documents(count=120):
    return [f"{'news' if n < count * 0.8 else 'speech'}\tdoc{n // 3}" for n in range(count)]


def encoded(lines):
    return "".join(f"{line}\n" for line in lines).encode()

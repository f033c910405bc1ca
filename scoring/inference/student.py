"""Student's t is converted to the normal deviate with the same tail, and back, without SciPy.

Wallace's approximation is z = (8 v + 1) / (8 v + 3) * sqrt(v ln(1 + t^2 / v)), for v degrees of
freedom. With infinitely many, z is t.
"""

from math import expm1, isinf, sqrt

import numpy as np

from scoring.inference.field import Floats


def to_normal(t: Floats, freedom: float) -> Floats:
    if isinf(freedom):
        return t
    return _factor(freedom) * np.sqrt(freedom * np.log1p(np.square(t) / freedom))


def from_normal(z: float, freedom: float) -> float:
    if isinf(freedom):
        return z
    return sqrt(freedom * expm1((z / _factor(freedom)) ** 2 / freedom))


def normal_quantile(share: float) -> float:
    from statistics import NormalDist  # At the top, this would slow every command's start by 5 ms.

    return NormalDist().inv_cdf(share)


def _factor(freedom: float) -> float:
    return (8 * freedom + 1) / (8 * freedom + 3)

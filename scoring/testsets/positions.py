"""Which of the available units a plan takes."""

import math

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.testsets.plan import Plan
from scoring.testsets.rows import rows_between
from scoring.wording import counted

# Wherever NumPy would make a temporary array of 8 bytes a row, it gets this many rows at a time.
BLOCK = 1 << 16


def stride(total: int, size: int, offset: int = 0) -> NDArray[np.int64]:
    """Return floor(i * total / size) + offset for each i below `size`.

    The gaps differ by one at most, so the indices spread evenly right to the end.
    """
    return np.arange(size, dtype=np.int64) * total // size + offset


def quotas(counts: list[int], size: int) -> list[int]:
    """Share out `size` in proportion to `counts`, by largest remainders. The earlier wins a tie."""
    total = sum(counts)
    shares = [count * size // total for count in counts]
    remainders = [count * size % total for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda at: -remainders[at])
    left_over = size - sum(shares)
    for at in by_remainder[:left_over]:
        shares[at] += 1
    return shares


def choose(
    available: NDArray[np.bool_], domains: NDArray[np.uint16] | None, plan: Plan
) -> NDArray[np.int64]:
    """Return the ascending indices of `plan.size` available units. There must be that many.

    Both arrays have an item for each unit: whether it may be drawn, and its domain's code.
    """
    total = int(np.count_nonzero(available))
    _check_offset(total, plan)
    if domains is None or not plan.by_domain:
        return _nth_true(available, _ranks(total, plan.size, plan.offset, plan, stream=0))
    counts = tally(domains, available).tolist()
    sizes = quotas(counts, plan.size)
    chosen = []
    for code, (count, size) in enumerate(zip(counts, sizes, strict=True)):
        if not size:
            continue
        offset = _offset_in_domain(plan, total, count, size)
        ranks = _ranks(count, size, offset, plan, stream=code)
        chosen.append(_nth_true(available & (domains == code), ranks))
    return np.sort(np.concatenate(chosen))


def _offset_in_domain(plan: Plan, total: int, count: int, size: int) -> int:
    """Return the offset for drawing `size` units from a domain that has `count` of the `total`."""
    if plan.method == "consecutive":
        # The runs start equally far into each domain.
        return min(plan.offset * count // total, count - size)
    # Rounding can leave a domain with a shorter stride than the corpus has.
    return plan.offset % math.ceil(count / size)


def tally(
    codes: NDArray[np.unsignedinteger], where: NDArray[np.bool_] | None = None
) -> NDArray[np.int64]:
    """Return how often each code occurs, as `bincount` does, but in bounded memory."""
    counts = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    for start in range(0, len(codes), BLOCK):
        block = codes[start : start + BLOCK]
        if where is not None:
            block = block[where[start : start + BLOCK]]
        counts += np.bincount(block, minlength=len(counts))
    return counts


def _check_offset(total: int, plan: Plan) -> None:
    largest = (total - 1) // plan.size if plan.method == "stride" else total - plan.size
    if plan.offset > largest:
        raise InputError(
            f"An offset of {plan.offset:,} runs past the end: for {plan.size:,} of "
            f"{counted(total, plan.unit)} it can be at most {largest:,}."
        )


def _ranks(total: int, size: int, offset: int, plan: Plan, stream: int) -> NDArray[np.int64]:
    """Return `size` ascending numbers below `total`. Each `stream` has its own random numbers."""
    if plan.method == "stride":
        return stride(total, size, offset)
    if plan.method == "consecutive":
        return np.arange(offset, offset + size, dtype=np.int64)
    generator = np.random.default_rng([plan.seed, stream])
    return np.sort(generator.choice(total, size, replace=False))


def _nth_true(mask: NDArray[np.bool_], ranks: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return `flatnonzero(mask)[ranks]` for ascending ranks, in bounded memory."""
    found = []
    before = 0  # This counts the true items in earlier blocks.
    for start in range(0, len(mask), BLOCK):
        here = np.flatnonzero(mask[start : start + BLOCK])
        found.append(here[rows_between(ranks, before, before + len(here))] + start)
        before += len(here)
    return np.concatenate(found)

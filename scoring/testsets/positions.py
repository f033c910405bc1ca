"""Which of the available units a plan takes."""

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.testsets.plan import Plan
from scoring.testsets.wording import counted

BLOCK = 1 << 16  # rows at a time, wherever NumPy would make a temporary of 8 bytes a row


def stride(total: int, size: int, offset: int = 0) -> NDArray[np.int64]:
    """floor(i * total / size) + offset for i < size: gaps differ by one at most, to the end."""
    return np.arange(size, dtype=np.int64) * total // size + offset


def quotas(counts: list[int], size: int) -> list[int]:
    """`size` shared in proportion to `counts` by largest remainders; the earlier wins a tie."""
    shares = [divmod(count * size, sum(counts)) for count in counts]
    result = [whole for whole, _ in shares]
    for at in sorted(range(len(counts)), key=lambda at: -shares[at][1])[: size - sum(result)]:
        result[at] += 1
    return result


def choose(
    available: NDArray[np.bool_], domains: NDArray[np.uint16] | None, plan: Plan
) -> NDArray[np.int64]:
    """Ascending indices of `plan.size` available units; there must be that many."""
    total = int(np.count_nonzero(available))
    _check_offset(total, plan)
    if domains is None or not plan.by_domain:
        return _nth_true(available, _ranks(total, plan.size, plan.offset, plan, 0))
    counts = tally(domains, available).tolist()
    chosen = []
    for code, (count, size) in enumerate(zip(counts, quotas(counts, plan.size), strict=True)):
        if not size:
            continue
        if plan.method == "consecutive":  # start equally far into each domain
            offset = min(plan.offset * count // total, count - size)
        else:  # rounding can leave a domain with a shorter stride than the corpus has
            offset = plan.offset % -(-count // size)
        ranks = _ranks(count, size, offset, plan, code)
        chosen.append(_nth_true(available & (domains == code), ranks))
    return np.sort(np.concatenate(chosen))


def tally(
    codes: NDArray[np.unsignedinteger], where: NDArray[np.bool_] | None = None
) -> NDArray[np.int64]:
    """How often each code occurs: `bincount` in bounded memory."""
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
    if plan.method == "stride":
        return stride(total, size, offset)
    if plan.method == "consecutive":
        return np.arange(offset, offset + size, dtype=np.int64)
    return np.sort(np.random.default_rng([plan.seed, stream]).choice(total, size, replace=False))


def _nth_true(mask: NDArray[np.bool_], ranks: NDArray[np.int64]) -> NDArray[np.int64]:
    """`flatnonzero(mask)[ranks]` for ascending ranks, in bounded memory."""
    found, before = [], 0
    for start in range(0, len(mask), BLOCK):
        here = np.flatnonzero(mask[start : start + BLOCK])
        low, high = ranks.searchsorted([before, before + len(here)])
        found.append(here[ranks[low:high] - before] + start)
        before += len(here)
    return np.concatenate(found)

"""The result of a significance test, as a sentence."""

from scoring.inference import Pair, RatedPair
from scoring.wording import p_value


def verdict(pair: Pair, label: str, decimals: int) -> str:
    """Say in one sentence whether the pair's two systems differ."""
    if isinstance(pair, RatedPair) and pair.segments == 0:
        return f"{pair.a} and {pair.b} were not rated on any common segment."
    ahead, behind = (pair.a, pair.b) if pair.delta >= 0 else (pair.b, pair.a)
    gap = f"{abs(pair.delta):.{decimals}f} {label}"
    if isinstance(pair, RatedPair):
        gap += f" on the {pair.segments:,} segments that both have"
    written = p_value(pair.p)
    p = f"p {written}" if written.startswith("<") else f"p = {written}"
    if pair.significant:
        return f"{ahead} is significantly better than {behind}, by {gap} ({p})."
    if pair.delta == 0:
        return f"{ahead} and {behind} have the same {label}, so they are tied ({p})."
    return (
        f"{ahead} and {behind} are statistically tied: {ahead}'s lead of {gap} may be chance ({p})."
    )

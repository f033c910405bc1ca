"""Making sure that a person has read what a grave change will do."""

import hashlib
from collections.abc import Sequence

from scoring.errors import InputError

# A program says yes or no. A page sends the digest of the consequences that it stated.
Confirmed = bool | str


def digest(consequences: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(consequences).encode()).hexdigest()


def require(consequences: Sequence[str], confirmed: Confirmed) -> None:
    """Refuse a change that is not confirmed, or whose page stated other consequences."""
    if confirmed is False:
        raise InputError(f"{' '.join(consequences)} To go ahead, send “confirm” as true.")
    if confirmed is not True and confirmed != digest(consequences):
        raise InputError(
            "Nothing was changed, because this now does more or less than your page said. "
            "Look it over again."
        )

"""Settings that are addresses. A part that the site would not use is refused, never dropped.

An address may hold a password, so no message quotes one.
"""

from collections.abc import Collection
from urllib.parse import SplitResult, parse_qsl, urlsplit

from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import environment

# One of these characters in a password ends the login early, and starts another part.
_HOW_TO_ESCAPE = "In a password, write / as %2F, ? as %3F, # as %23 and % as %25."


def read(
    name: str, example: str, *, schemes: Collection[str], may_have: Collection[str]
) -> SplitResult | None:
    """Return the variable as an address, or None if it is not set.

    `may_have` names the parts that are allowed: host, login, port, path and query.
    """
    value = environment.text(name)
    if not value:
        return None
    advice = f"Example: {example}"
    if "login" in may_have and "@" in value:
        advice = f"{_HOW_TO_ESCAPE} {advice}"
    unusable = ImproperlyConfigured(f"{name} is not an address that can be used. {advice}")
    try:
        address = urlsplit(value)
        parts = _parts_in(address)
    except ValueError:
        raise unusable from None
    lacks_its_host = address.scheme.startswith(("http", "s3")) and not address.hostname
    if address.scheme not in schemes or lacks_its_host:
        raise unusable
    for part in parts:
        if part not in may_have:
            raise ImproperlyConfigured(f"{name} has a {part}, which the site cannot use. {advice}")
    return address


def _parts_in(address: SplitResult) -> list[str]:
    """Return the names of the parts that an address has. A bad port raises ValueError."""
    is_present = {
        "host": bool(address.hostname),
        "login": address.username is not None,
        "port": address.port is not None,
        "path": address.path not in ("", "/"),
        "query": bool(address.query),
        "fragment": bool(address.fragment),
    }
    return [part for part, present in is_present.items() if present]


def options(name: str, address: SplitResult, known: Collection[str]) -> dict[str, str]:
    """Return the options in the address's query, by their names in lower case."""
    pairs = parse_qsl(address.query, keep_blank_values=True)
    found = {option.lower(): value for option, value in pairs}
    if any(option not in known for option in found):
        raise ImproperlyConfigured(
            f"{name} has an option that the site does not know. "
            f"It knows: {', '.join(known)}. {_HOW_TO_ESCAPE}"
        )
    return found


def switch(name: str, given: dict[str, str], option: str, *, default: bool) -> bool:
    """Return whether an option among those that `options` found is on."""
    if option not in given:
        return default
    value = given[option].lower()
    if value not in ("true", "1", "yes", "false", "0", "no"):
        raise ImproperlyConfigured(f"In {name}, {option} must be true or false.")
    return value in ("true", "1", "yes")


def site() -> SplitResult | None:
    """Return the site's public address. It has no path, as the site needs a host of its own."""
    example = "https://board.example.org"
    return read("DEADHEAT_URL", example, schemes=["http", "https"], may_have=["host", "port"])


def host_name(address: SplitResult) -> str:
    """Return the host as a Host header spells it, with an IPv6 address in brackets."""
    host = str(address.hostname)
    return f"[{host}]" if ":" in host else host

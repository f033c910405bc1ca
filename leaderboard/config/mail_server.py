"""The settings of the mail server in EMAIL_URL, and of the sender."""

from typing import Any
from urllib.parse import SplitResult, unquote

from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import addresses, environment

_EXAMPLE = "smtp+tls://user:password@mail.example.org:587"
_SMTP_PORT = 25
_STARTTLS_PORTS = (_SMTP_PORT, 587)
# On this port, TLS starts with the first byte. Django calls that SSL, and STARTTLS it calls TLS.
_IMPLICIT_TLS_PORT = 465


def django_settings() -> dict[str, Any]:
    """Return the EMAIL_* settings, or none where there is no mail server."""
    address = addresses.read(
        "EMAIL_URL",
        _EXAMPLE,
        schemes=["smtp", "smtps", "smtp+tls", "smtp+ssl"],
        may_have=["host", "login", "port", "query"],
    )
    if address is None:
        return {}
    if bool(address.username) != bool(address.password):
        raise ImproperlyConfigured(
            f"A login in EMAIL_URL needs both a user and a password. Example: {_EXAMPLE}"
        )
    starttls, implicit_tls = _kinds_of_tls(address)
    default_port = _IMPLICIT_TLS_PORT if implicit_tls else _SMTP_PORT
    return {
        "EMAIL_BACKEND": "leaderboard.rules.outbox.KeepingBackend",
        "EMAIL_HOST": address.hostname or "localhost",
        "EMAIL_PORT": address.port or default_port,
        "EMAIL_HOST_USER": unquote(address.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(address.password or ""),
        "EMAIL_USE_TLS": starttls,
        "EMAIL_USE_SSL": implicit_tls,
        "EMAIL_STARTTLS_PORT": _second_choice_port(address),
    }


def _kinds_of_tls(address: SplitResult) -> tuple[bool, bool]:
    """Return whether to use STARTTLS, and whether to use implicit TLS."""
    if address.scheme == "smtps":
        starttls = address.port in _STARTTLS_PORTS
        implicit_tls = not starttls
    else:
        starttls = address.scheme == "smtp+tls"
        implicit_tls = address.scheme == "smtp+ssl"
    options = addresses.options("EMAIL_URL", address, ["email_use_tls", "email_use_ssl"])
    starttls = addresses.switch("EMAIL_URL", options, "email_use_tls", default=starttls)
    implicit_tls = addresses.switch("EMAIL_URL", options, "email_use_ssl", default=implicit_tls)
    if starttls and implicit_tls:
        raise ImproperlyConfigured(
            "EMAIL_URL asks for both kinds of TLS. Leave its options out, and use smtp+tls:// "
            "for STARTTLS or smtp+ssl:// for implicit TLS."
        )
    return starttls, implicit_tls


def _second_choice_port(address: SplitResult) -> int | None:
    """Return where to try STARTTLS if implicit TLS gets no answer.

    Sites use smtps:// for both kinds, and only the well-known ports tell which is meant.
    """
    if address.scheme != "smtps" or address.port in (*_STARTTLS_PORTS, _IMPLICIT_TLS_PORT):
        return None
    return address.port or _SMTP_PORT


def sender() -> str:
    """Return DEADHEAT_EMAIL_FROM, or nothing if it is not set."""
    value = environment.text("DEADHEAT_EMAIL_FROM")
    if value:
        from django.core.mail.message import sanitize_address  # Most starts can do without it.

        try:
            sanitize_address(value, "utf-8")
        except ValueError:
            raise ImproperlyConfigured(
                f"DEADHEAT_EMAIL_FROM is {value!r}; use one address, "
                'such as: "The board" <board@example.org>'
            ) from None
    return value

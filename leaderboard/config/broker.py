"""The settings of Celery's broker: the Redis in REDIS_URL, or else this process's memory."""

import re
import ssl
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import addresses, environment

_EXAMPLE = "redis://localhost:6379/0"
# The options have the names that Kombu and redis-py give them.
_TLS_OPTIONS = (
    "ssl_ca_certs",
    "ssl_ca_path",
    "ssl_ca_data",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_password",
    "ssl_ciphers",
    "ssl_cert_reqs",
    "ssl_check_hostname",
)
_OTHER_OPTIONS = ("userid", "password", "virtual_host", "credential_provider")
_VERIFY_MODES = {
    "required": ssl.CERT_REQUIRED,
    "optional": ssl.CERT_OPTIONAL,
    "none": ssl.CERT_NONE,
}


@dataclass(frozen=True)
class Broker:
    url: str
    tls_options: dict[str, object] | None = None


def read() -> Broker:
    """Return the broker. With TLS, its certificate and its host name are verified."""
    broker = _from_redis_url()
    for name in ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL"):
        if environment.text(name) not in ("", broker.url):
            raise ImproperlyConfigured(
                f"{name} is set, and Celery would use it in place of the site's own settings. "
                "Unset it, and name Redis in REDIS_URL."
            )
    return broker


def _from_redis_url() -> Broker:
    address = addresses.read(
        "REDIS_URL",
        _EXAMPLE,
        schemes=["redis", "rediss"],
        may_have=["host", "login", "port", "path", "query"],
    )
    if address is None:
        return Broker("memory://localhost/")
    if not re.fullmatch(r"/*\d*", address.path):
        raise ImproperlyConfigured(
            f"The path of REDIS_URL must be the number of a database. Example: {_EXAMPLE}"
        )
    options = addresses.options("REDIS_URL", address, _TLS_OPTIONS + _OTHER_OPTIONS)
    for_tls = {name: value for name, value in options.items() if name in _TLS_OPTIONS}
    others = {name: value for name, value in options.items() if name in _OTHER_OPTIONS}
    # If one option for TLS stayed in the address, Kombu would use it in place of all of ours.
    url = f"{address.scheme}://{address.netloc}{address.path}"
    if others:
        url += f"?{urlencode(others)}"
    if address.scheme == "rediss" or for_tls:
        return Broker(url, _verifying(for_tls))
    return Broker(url)


def _verifying(given: dict[str, str]) -> dict[str, object]:
    """Return the options for TLS, with each check turned on that `given` does not turn off.

    Kombu's default is to check nothing, and before version 6 redis-py's is to take any host name.
    """
    mode = given.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if mode not in _VERIFY_MODES:
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs must be required or none.")
    checks_name = addresses.switch("REDIS_URL", given, "ssl_check_hostname", default=True)
    if "ssl_ca_certs" in given:
        _check_authority(given["ssl_ca_certs"])
    return {
        **given,
        "ssl_cert_reqs": _VERIFY_MODES[mode],
        "ssl_check_hostname": checks_name and mode != "none",
    }


def _check_authority(file: str) -> None:
    """Stop the start if the CA's file cannot be used, as Redis's own error would not name it."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot read the certificates in {file}, which REDIS_URL names: {error.strerror}."
        ) from None

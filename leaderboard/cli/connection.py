"""The way from a command to a site: directly, or through the proxy that the environment names.

httpx would set up every proxy of the environment, and fail at any setting that it cannot parse,
such as `NO_PROXY=[::1]`. Here only the settings that concern the one site count.
"""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx
import socksio

from scoring.errors import InputError

_DEFAULT_PORTS = {"http": 80, "https": 443}


def transport_to(url: str) -> httpx.HTTPTransport:
    """Return the transport for requests to the site at `url`."""
    try:
        site = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise InputError(f"{url} is not an address: {error}. Correct --url.") from None
    settings = getproxies()
    scheme = site.scheme if site.scheme in settings else "all"
    exemptions = settings.get("no", "").split(",")
    try:
        if scheme not in settings or any(is_exempt(site, entry.strip()) for entry in exemptions):
            return httpx.HTTPTransport()
        return _ProxyTransport(f"{scheme.upper()}_PROXY", settings[scheme])
    except OSError as error:
        raise InputError(
            f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be loaded: {error.strerror}."
        ) from None


def is_exempt(site: httpx.URL, entry: str) -> bool:
    """Return whether one entry of NO_PROXY covers the site. One that makes no sense covers none."""
    if entry == "*":
        return True
    with suppress(ValueError):  # One of the two is a name, or the entry has more than an address.
        return ip_address(site.host) in ip_network(entry, strict=False)
    try:
        named = urlsplit(entry if "://" in entry else f"//{entry}")
        has_same_port = named.port in (None, site.port or _DEFAULT_PORTS.get(site.scheme))
    except ValueError:
        return False
    has_same_scheme = named.scheme in ("", "all", site.scheme)
    host = (named.hostname or "").removeprefix("*")
    is_below_host = site.host.endswith(f".{host.removeprefix('.')}")
    return bool(host) and has_same_scheme and has_same_port and (site.host == host or is_below_host)


class _ProxyTransport(httpx.HTTPTransport):
    """A transport whose errors name the proxy's variable. Its value may hold a password."""

    def __init__(self, variable: str, address: str) -> None:
        self._variable = variable
        try:
            proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
        except (ValueError, httpx.InvalidURL):
            proxy = None
        if proxy is None or not proxy.url.host:
            raise InputError(
                f"{variable} is not an address such as http://host:3128 or socks5://host:1080. "
                "Correct it, or list the site in NO_PROXY."
            )
        super().__init__(proxy=proxy)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return super().handle_request(request)
        # httpx lets the last two through: a reply that is not SOCKS, and a name with an empty part.
        except (httpx.TransportError, socksio.SOCKSError, UnicodeError) as error:
            cause = str(error).removesuffix(".")
            raise httpx.ProxyError(f"{cause} (through the proxy in {self._variable})") from error

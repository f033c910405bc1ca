"""How often one network may send the forms that need no account.

django-allauth has such limits too, but they are turned off. It refuses whoever waits a second for
its lock on a count, which happens far below any limit when a class signs up at the same moment.
"""

import ipaddress

from allauth.account.adapter import get_adapter
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from leaderboard.accounts import ratelimit

LIMITED_ROUTES = {
    "account_signup",
    "account_login",
    "account_reset_password",
    "account_reset_password_from_key",
}


class NetworkLimits(MiddlewareMixin):
    """Counts each of those forms apart, and answers with a page when one is sent too often."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        if request.method != "POST" or route not in LIMITED_ROUTES:
            return None
        ratelimit.forget_expired()
        try:
            ratelimit.spend("account_form", f"{route}:{_network_of(request)}")
        except ratelimit.TooOftenError as error:
            response = render(request, "429.html", status=429)
            response["Retry-After"] = error.seconds
            return response
        return None


def _network_of(request: HttpRequest) -> str:
    """Return the sender's IPv4 address, or for IPv6 the /64, all of which one machine may use."""
    address = ipaddress.ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), 64), strict=False))

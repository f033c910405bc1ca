"""The pages on which a person corrects what they typed at sign-up: addresses and username."""

from typing import Any, cast

from allauth.account.views import EmailView
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from leaderboard.accounts import addresses, confirmations, usernames
from leaderboard.accounts.confirmations import Delivery
from leaderboard.models import User
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.usernames import OwnUsernameForm
from leaderboard.web.views.base import posted, sign_in_first


@never_cache
@sign_in_first
def username(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = OwnUsernameForm(posted(request), initial={"username": user.username})
    if form.is_valid():
        name = form.cleaned_data["username"]
        with refusals(form, "username"):
            when = "now" if usernames.change(user, name) else "already"
            messages.success(request, f"Your username is {when} “{name}”.")
            return redirect("account")
    return render(request, "account/username.html", {"form": form})


class AddressesView(EmailView):  # type: ignore[misc]
    """allauth's page of addresses, which by itself holds a link back without saying so."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        email = request.POST.get("email", "").lower()
        if "action_send" in request.POST and email in addresses.of(cast(User, request.user)):
            self._tell_if_too_soon(email)
        response: HttpResponse = super().post(request, *args, **kwargs)
        return response

    def form_valid(self, form: BaseForm) -> HttpResponse:
        self._tell_if_too_soon(form.cleaned_data["email"])
        response: HttpResponse = super().form_valid(form)
        return response

    def _tell_if_too_soon(self, email: str) -> None:
        if confirmations.is_too_soon(self.request, email):
            Delivery.TOO_SOON.tell(self.request, email)

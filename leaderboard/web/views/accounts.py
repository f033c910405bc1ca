"""One's own account: API tokens, and deleting it. django-allauth has the rest."""

from typing import cast

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from leaderboard.accounts import deletion, tokens
from leaderboard.models import User
from leaderboard.web.forms.accounts import DeleteAccountForm, TokenForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.views.base import number, posted, sign_in_first


@never_cache
@sign_in_first
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    token = None
    form = TokenForm(posted(request, "token"))
    delete_form = DeleteAccountForm(posted(request, "delete"), user)
    if form.is_valid():
        with refusals(form):
            # There is no redirect, as this reply is the only one that can show the token.
            token = tokens.issue(user, **form.cleaned_data)
            form = TokenForm()
    if data := posted(request, "revoke"):
        user.api_tokens.filter(pk=number(data.get("token")) or 0).delete()
        messages.success(request, "The token no longer works.")
        return redirect("account")
    if delete_form.is_valid():
        with refusals(delete_form):
            deletion.delete(User.objects.get(pk=user.pk))
            auth.logout(request)
            messages.success(request, deletion.DONE)
            return redirect("home")
    context = {"form": form, "delete_form": delete_form, "token": token}
    context["why_not_deletable"] = deletion.why_not(user)
    return render(request, "account/own.html", context)

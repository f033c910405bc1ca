"""One's own account: API tokens, and deleting it. django-allauth has the rest."""

from typing import cast

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from leaderboard.accounts import deletion, tokens
from leaderboard.models import User
from leaderboard.web.forms.accounts import DeleteAccountForm, TokenForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.views.base import number, posted


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, token = cast(User, request.user), None
    form = TokenForm(posted(request, "token"))
    delete = DeleteAccountForm(posted(request, "delete"), user)
    if form.is_valid():
        with refusals(form):
            token, form = tokens.issue(user, form.cleaned_data["name"]), TokenForm()
    if data := posted(request, "revoke"):
        user.api_tokens.filter(pk=number(data.get("token")) or 0).delete()
        messages.success(request, "The token no longer works.")
        return redirect("account")
    if delete.is_valid():
        with refusals(delete):
            deletion.delete(User.objects.get(pk=user.pk))
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(request, "account/own.html", {"form": form, "delete": delete, "token": token})

"""The forms on a person's own page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.accounts import ratelimit, tokens
from leaderboard.models import ApiToken, User
from leaderboard.web.forms.fields import from_model


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    form_key = forms.CharField(
        widget=forms.HiddenInput, required=False, min_length=32, initial=tokens.new_form_key
    )

    class Meta:
        model = ApiToken
        fields = ["name"]
        formfield_callback = from_model
        labels = {"name": "Name of a new token"}
        help_texts = {"name": "Such as laptop."}


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        ratelimit.spend("password", self.user.pk)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")

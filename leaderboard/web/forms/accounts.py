from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from leaderboard.accounts import ratelimit
from leaderboard.models import User
from leaderboard.web.forms import fields


class TokenForm(forms.Form):
    name = fields.Line(label="Name of a new token", max_length=100, help_text="Such as laptop.")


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

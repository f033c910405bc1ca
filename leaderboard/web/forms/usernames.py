"""The form on which a person changes their username."""

from django import forms

from leaderboard.accounts.adapter import USERNAME_RULE
from leaderboard.models import User
from leaderboard.models.validators import max_length_of


class OwnUsernameForm(forms.Form):
    username = forms.CharField(
        max_length=max_length_of(User, "username"),
        help_text=USERNAME_RULE,
        widget=forms.TextInput({"autocomplete": "username"}),
    )

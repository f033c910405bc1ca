"""The admin's forms for accounts, which refuse what signing up refuses."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.core.exceptions import ValidationError

from leaderboard.accounts import addresses
from leaderboard.accounts.adapter import USERNAME_RULE, USERNAME_VALIDATORS
from leaderboard.models import User


class UsernameForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = USERNAME_RULE

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if username == self.instance.username:
            return username
        for validate in USERNAME_VALIDATORS:
            validate(username)
        if other := User.objects.named(username).exclude(pk=self.instance.pk).first():
            raise ValidationError(f"The account “{other}” already exists.")
        return username


class AddAccountForm(UsernameForm, auth_forms.AdminUserCreationForm):  # type: ignore[type-arg]
    pass


class ChangeAccountForm(UsernameForm, auth_forms.UserChangeForm):  # type: ignore[type-arg]
    class Meta(auth_forms.UserChangeForm.Meta):
        help_texts = {
            "email": "A new address replaces all those below, and the links that they were sent "
            "stop working. The password and the API tokens stay."
        }

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        is_new = email not in ("", self.instance.email)
        if is_new and (other := addresses.other_holder(email, self.instance)):
            raise ValidationError(
                f"The account “{other}” has this address. Take it from that account first."
            )
        return email


class SetAccountPasswordForm(auth_forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    user: User

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Django shows this field only for an account that has a password.
        if choice := self.fields.get("usable_password"):
            choice.help_text = (
                "Changing or disabling the password revokes the account's API tokens "
                "and its scorer tokens."
            )

    def save(self, commit: bool = True) -> User:
        super().save(commit)
        if not self.user.has_usable_password():
            # Django does not count this as a new password, so `User.save` has kept the tokens.
            self.user.revoke_tokens()
        return self.user

"""People, their API tokens, and how often they have done things."""

from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models, transaction
from django.utils import timezone

from leaderboard.models.names import fold_name


class AccountManager(UserManager["User"]):
    use_in_migrations = False

    def named(self, name: str) -> models.QuerySet["User"]:
        """Return the accounts that have this name in any spelling, oldest first."""
        return self.filter(folded_username=fold_name(name)).order_by("pk")

    def meant_by(self, name: str) -> list["User"]:
        """Return the account that is spelled exactly so, or else all those with this name."""
        users = list(self.named(name))
        spelled_so = [user for user in users if user.username == name]
        return spelled_so or users

    def get_by_natural_key(self, username: str | None) -> "User":
        """Return an account with this name. `createsuperuser` asks this before it takes one."""
        users = self.meant_by(username or "")
        if not users:
            raise self.model.DoesNotExist
        return users[0]


class User(AbstractUser):
    is_organizer = models.BooleanField(default=False, help_text="May create tasks.")
    folded_username = models.TextField(editable=False)
    # A site's older accounts may have names that fold alike, such as "Élodie" and "élodie". They
    # are numbered from 0. Every new name has 0, so of two sign-ups at once only one can take it.
    namesake_number = models.PositiveIntegerField(default=0, editable=False)

    objects: ClassVar[AccountManager] = AccountManager()

    # Django keeps a new password here until it is saved. It leaves this empty when a sign-in only
    # stores a stronger hash of the same password.
    _password: str | None

    class Meta:
        verbose_name = "user"
        verbose_name_plural = "users"
        constraints = [
            models.UniqueConstraint(
                fields=["folded_username", "namesake_number"], name="one_account_a_name"
            )
        ]

    def save(self, **options: Any) -> None:
        """Save the account. A new password revokes its tokens, whoever has set it."""
        self.email = self.email.lower()  # allauth finds an address only in lower case.
        folded = fold_name(self.username)
        if folded != self.folded_username:
            self.folded_username = folded
            self.namesake_number = 0
        fields = options.get("update_fields")
        if fields and "username" in fields:
            options["update_fields"] = [*fields, "folded_username", "namesake_number"]
        has_new_password = self._password is not None
        with transaction.atomic():
            super().save(**options)
            if has_new_password:
                self.revoke_tokens()

    def revoke_tokens(self) -> None:
        self.api_tokens.all().delete()
        self.scorer_tokens.all().delete()


class BaseToken(models.Model):
    """A token for the API. Only its hash is kept, so a copy of the database signs nobody in."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class ApiToken(BaseToken):
    """A token that can do all that its account can."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")


class RateWindow(models.Model):
    """A count of recent uses. It is kept in the database, so that all processes share it."""

    key = models.CharField(max_length=200, unique=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class SentForm(models.Model):
    """A form that a person has just sent, by which the site knows it if it comes once more."""

    user = models.ForeignKey(User, models.CASCADE, related_name="sent_forms")
    # This is a keyed digest of the page that the form was on, and of all that it held.
    digest = models.CharField(max_length=64, unique=True)
    # This is the address to which the form has led. It is empty while the site works on the form.
    led_to = models.TextField(blank=True)
    # These are the messages for that next page, each as its level and its text.
    messages = models.JSONField(default=list)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"form sent by {self.user}"

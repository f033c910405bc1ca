"""An account's email addresses, each of which can sign in and reset the password.

django-allauth keeps a row for each address, and `User.email` repeats the primary one. It accepts
an address from either place, so the two must change together.
"""

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q

from leaderboard.models import User


def of(user: User) -> list[str]:
    """Return all of the account's addresses, in alphabetical order."""
    rows = EmailAddress.objects.filter(user=user).values_list("email", flat=True)
    return sorted({user.email, *rows} - {""})


def other_holder(email: str, user: User) -> User | None:
    """Return an account other than `user` that has this lower-case address, verified or not."""
    holders = User.objects.filter(Q(email=email) | Q(emailaddress__email=email))
    return holders.exclude(pk=user.pk).first()


@transaction.atomic
def keep_only_current(user: User) -> None:
    """Make `user.email` the account's only address, or leave it none if that is empty.

    The links that were already sent stop working. A reset link is signed together with all of the
    account's addresses, and a verification link names a row that is deleted here.
    """
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
    if user.email:
        EmailAddress.objects.update_or_create(
            user=user, email=user.email, defaults={"primary": True}
        )

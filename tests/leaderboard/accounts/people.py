"""What people do with their accounts, through the site's forms."""

import re

from django.core import mail
from django.test import Client

from leaderboard.models import User
from tests.forms import PASSWORD

NEW_PASSWORD = "another passphrase"
NEW_PASSWORD_TWICE = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def sign_up(name, email=None):
    fields = {"username": name, "email": email or f"{name}@example.org"}
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    return Client().post("/accounts/signup/", fields | passwords)


def sign_in(login, password=PASSWORD, **options):
    return Client().post("/accounts/login/", {"login": login, "password": password}, **options)


def signed_in_as(login, password=PASSWORD, **options):
    """Return the username that the sign-in leads to, or None if it is refused."""
    return sign_in(login, password, **options).wsgi_request.user.username or None


def client_of(name):
    client = Client()
    client.force_login(User.objects.get(username=name))
    return client


def reset_links(email):
    """Ask for a password reset, and return the links that are sent."""
    mail.outbox.clear()
    Client().post("/accounts/password/reset/", {"email": email})
    return [re.search(r"http://\S+/key/\S+", message.body)[0] for message in mail.outbox]


def reset_password(link):
    """Choose NEW_PASSWORD by a reset link, and return the page that follows."""
    client = Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], NEW_PASSWORD_TWICE, follow=True)


def change_in_admin(admin_client, name, **changes):
    user = User.objects.get(username=name)
    fields = {"username": user.username, "email": user.email, "is_active": "on"}
    return admin_client.post(f"/admin/leaderboard/user/{user.pk}/change/", fields | changes)

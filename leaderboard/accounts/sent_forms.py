"""A form that comes twice, as after a double click, is acted on once and answered alike.

Django masks the CSRF token anew for each page that it renders. So a form that holds the same
token and the same values as the person's last one is that very form, and not a second wish.
"""

import json
import time
from contextlib import suppress
from datetime import timedelta

from django.contrib import messages
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from leaderboard.accounts import deletion
from leaderboard.config import upload_digests
from leaderboard.models import SentForm, User

CAME_TWICE = "The form was sent twice, and acted on once."
# After this long the same form counts as a new wish, as others may have changed things since.
REMEMBERED_FOR = timedelta(minutes=1)
# A form waits this long for its twin, whose process may have died. Then it goes ahead by itself.
WAIT_SECONDS = 30
_PAUSE_SECONDS = 0.1
_OWN_ROW = "deadheat.sent_form"


class OnlyOnce(MiddlewareMixin):
    """Leads a repeated form to the page that it led to the first time, with the same messages."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if not _is_form_of_a_page(request) or not isinstance(request.user, User):
            return None
        try:
            sent = _claim_or_await(request.user, _digest(request))
        except User.DoesNotExist:  # The twin has deleted the account, and its own row with it.
            messages.success(request, deletion.DONE)
            return redirect("home")
        if sent.led_to:
            return _answer_again(request, sent)
        request.META[_OWN_ROW] = sent.pk
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if _OWN_ROW in request.META:
            with suppress(DatabaseError):  # The reply must still say what has become of the form.
                _note_outcome(request, response)
        return response


def _is_form_of_a_page(request: HttpRequest) -> bool:
    """Return whether it is a page's form whose reply opens a page, unlike that of "Check only"."""
    if request.method != "POST" or request.path_info.startswith("/api/"):
        return False
    return "csrfmiddlewaretoken" in request.POST and "HX-Request" not in request.headers


def _digest(request: HttpRequest) -> str:
    """Return a digest of the whole form. It is keyed, as the form may hold a password."""
    files = [
        (field, upload.name, upload_digests.of_content(upload))
        for field, uploads in request.FILES.lists()
        for upload in uploads
    ]
    form = [request.user.pk, request.get_full_path(), list(request.POST.lists()), files]
    return salted_hmac(__name__, json.dumps(form), algorithm="sha256").hexdigest()


def _claim_or_await(user: User, digest: str) -> SentForm:
    """Return the row of a twin that has succeeded, or else a row for this request to fill in."""
    give_up_at = time.monotonic() + WAIT_SECONDS
    while True:
        sent, is_new = _claim(user, digest)
        at_work = SentForm.objects.filter(pk=sent.pk, led_to="")
        if is_new or sent.led_to or time.monotonic() >= give_up_at:
            return sent
        while at_work.exists() and time.monotonic() < give_up_at:
            time.sleep(_PAUSE_SECONDS)


@transaction.atomic
def _claim(user: User, digest: str) -> tuple[SentForm, bool]:
    """Return the form's row, and whether it is new. The person's earlier forms are forgotten.

    This form may undo what an earlier one did. If that one then comes again, it is meant anew.
    """
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    user.sent_forms.exclude(digest=digest).exclude(led_to="").delete()
    user.sent_forms.filter(updated_at__lt=timezone.now() - REMEMBERED_FOR).delete()
    return user.sent_forms.get_or_create(digest=digest)


def _note_outcome(request: HttpRequest, response: HttpResponse) -> None:
    """Remember a form that has succeeded. One that was refused is judged anew if it comes again."""
    row = SentForm.objects.filter(pk=request.META[_OWN_ROW])
    said = _waiting_messages(request) if response.status_code == 302 else []
    if response.status_code != 302 or any(level == messages.ERROR for level, _ in said):
        row.delete()
    else:
        row.update(led_to=response["Location"], messages=said, updated_at=timezone.now())


def _answer_again(request: HttpRequest, sent: SentForm) -> HttpResponse:
    """Repeat the first reply, which a browser throws away when the second form leaves."""
    waiting = _waiting_messages(request)
    for level, text in [*sent.messages, (messages.INFO, CAME_TWICE)]:
        if (level, text) not in waiting:
            messages.add_message(request, level, text)
    return HttpResponseRedirect(sent.led_to)


def _waiting_messages(request: HttpRequest) -> list[tuple[int, str]]:
    """Return the level and the text of each message for the next page, and leave them there."""
    storage = messages.get_messages(request)
    waiting = [(message.level, str(message)) for message in storage]
    storage.used = False  # type: ignore[union-attr]
    return waiting

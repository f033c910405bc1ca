"""Writing to a task's organizers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.participating import contacting
from leaderboard.rules import outbox
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import MessageForm
from leaderboard.web.views.base import for_accounts, posted, render_page


@for_accounts
def write(request: HttpRequest, role: Role) -> HttpResponse:
    form = MessageForm(posted(request))
    if form.is_valid():
        with refusals(form):
            if contacting.write(role, form.cleaned_data["text"]):
                text = f"Your message is queued for sending. {outbox.note_on_delay()}"
                messages.success(request, text.strip())
            else:
                messages.info(request, "You have just sent this message, so it is not sent again.")
            return redirect(role.task)
    refusal = "" if form.is_bound else contacting.why_no_message(role.task)
    return render_page(request, role, "tasks/contact.html", form=form, refusal=refusal)

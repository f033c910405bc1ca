"""What a mail server's refusal is about: the recipient, one message, or the connection."""

import re
import smtplib
from dataclasses import dataclass

_PERMANENT = range(500, 600)
_CLOSING = 421

# RFC 3463 and RFC 7505 have these statuses for a mailbox or domain that is unknown, misspelt,
# moved, disabled or full.
_STATUSES_OF_A_RECIPIENT = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1", "5.2.2"}
# Some servers give no such status. A bare 550 may as well mean that the site may not relay.
_WORDS_OF_A_RECIPIENT = re.compile(
    r"(no such|unknown|invalid) (user|mailbox|recipient)"
    r"|(user|mailbox|recipient) (unknown|not found|does not exist)"
    r"|unroute?able address"
)


@dataclass(frozen=True)
class _Reply:
    code: int
    text: str


def is_about_recipient(error: OSError) -> bool:
    """Return whether the server says that the recipient's own address takes no mail.

    Servers also wait for the recipient to refuse the site's login or its sender, so the reply
    must say so itself. In doubt the answer is no, which loses no message.
    """
    reply = _reply_in(error)
    if not isinstance(error, smtplib.SMTPRecipientsRefused) or reply is None:
        return False
    words = [word for word in reply.text.lower().split() if "@" not in word]
    text = " ".join(words)
    if reply.code not in _PERMANENT or "sender" in text:
        return False
    has_status = any(word in _STATUSES_OF_A_RECIPIENT for word in words)
    return has_status or bool(_WORDS_OF_A_RECIPIENT.search(text))


def is_about_one_message(error: OSError) -> bool:
    """Return whether the server may still take other messages on this connection."""
    refuses_message = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    return refuses_message and not ends_connection(error)


def ends_connection(error: OSError) -> bool:
    reply = _reply_in(error)
    return reply is None or reply.code == _CLOSING


def describe(error: OSError) -> str:
    """Return the server's reply, or else what went wrong with the connection."""
    if reply := _reply_in(error):
        return f"{reply.code} {reply.text}"
    return str(error) or type(error).__name__


def _reply_in(error: OSError) -> _Reply | None:
    text: bytes | str
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(error.recipients.values()))  # Each message has one recipient.
    elif isinstance(error, smtplib.SMTPResponseException):
        code, text = error.smtp_code, error.smtp_error
    else:
        return None
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    return _Reply(code, " ".join(text.split()))

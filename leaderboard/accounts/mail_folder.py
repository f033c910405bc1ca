"""Where account email goes on a site that has no mail server."""

import logging
from collections.abc import Sequence

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import filebased

logger = logging.getLogger(__name__)


class FolderBackend(filebased.EmailBackend):
    """Keeps mail in the data folder. The log says where, and never holds a link itself."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            logger.warning(
                "EMAIL_URL is not set, so a message for %s is saved in %s",
                ", ".join(message.recipients()),
                settings.EMAIL_FILE_PATH,
            )
        return super().send_messages(email_messages)

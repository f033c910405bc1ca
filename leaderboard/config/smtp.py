"""Django's SMTP backend, with what it lacks for the addresses that EMAIL_URL allows."""

import base64
import smtplib
import ssl

from django.conf import settings
from django.core.mail.backends import smtp

_LOGGED_IN = 235  # This is the reply to a login that is accepted.


class _Client(smtplib.SMTP):
    def login(
        self, user: str, password: str, *, initial_response_ok: bool = True
    ) -> tuple[int, bytes]:
        """Log in, also with letters outside ASCII, which SMTP allows and smtplib does not."""
        if user.isascii() and password.isascii():
            return super().login(user, password, initial_response_ok=initial_response_ok)
        self.ehlo_or_helo_if_needed()
        credentials = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
        code, reply = self.docmd("AUTH", f"PLAIN {credentials}")
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply


class _ImplicitTLSClient(_Client, smtplib.SMTP_SSL):
    pass


class SMTPBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _ImplicitTLSClient if self.use_ssl else _Client

    def open(self) -> bool | None:
        """Connect. For smtps://, try STARTTLS if the server does not speak implicit TLS.

        Both ways verify the certificate, and neither goes on without encryption.
        """
        try:
            return super().open()
        except (ssl.SSLCertVerificationError, smtplib.SMTPException):
            raise  # The server has answered, so this is the right way to reach it.
        except OSError:
            if not (self.use_ssl and settings.EMAIL_STARTTLS_PORT):
                raise
        self.use_ssl, self.use_tls, self.port = False, True, settings.EMAIL_STARTTLS_PORT
        return super().open()

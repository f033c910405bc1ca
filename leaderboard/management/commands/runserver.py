from django.conf import settings
from django.contrib.staticfiles.management.commands import runserver

from leaderboard.operations import first_operator
from leaderboard.worker import embedded


class Command(runserver.Command):
    """Django's development server, with the workers that `deadheat serve` has."""

    addr: str

    def on_bind(self, server_port: int) -> None:
        super().on_bind(server_port)
        if not settings.REDIS_URL:
            embedded.start()
        for note in first_operator.start_notes(f"{self.protocol}://{self.addr}:{server_port}"):
            self.stdout.write(note)

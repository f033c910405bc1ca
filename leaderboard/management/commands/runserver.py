from django.conf import settings
from django.contrib.staticfiles.management.commands import runserver

from leaderboard import setup
from leaderboard.jobs import embedded


class Command(runserver.Command):
    """Django's development server, with the workers that `deadheat serve` has."""

    addr: str

    def on_bind(self, server_port: int) -> None:
        super().on_bind(server_port)
        if not settings.REDIS_URL:
            embedded.start()
        for note in setup.start_notes(f"{self.protocol}://{self.addr}:{server_port}"):
            self.stdout.write(note)

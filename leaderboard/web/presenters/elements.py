"""The small things that many pages are made of. Each has its template in `parts/`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.http import QueryDict

from leaderboard.jobs import health
from leaderboard.models import Job
from leaderboard.rules.access import Role

_FAILED = "This could not be finished. The organizers can see why and try again."


@dataclass(frozen=True)
class Link:
    text: str
    url: str
    current: bool = False  # it is the chosen one of a row of tabs or of a switch
    note: str = ""  # in small print after the text of a tab


@dataclass(frozen=True)
class Switch:
    """Links of which one is chosen. Only screen readers tell the label."""

    label: str
    links: list[Link]


@dataclass(frozen=True)
class Tag:
    text: str
    style: str = ""  # a class that base.css gives a colour


@dataclass(frozen=True)
class Notice:
    """A sentence or two in a coloured box, perhaps with a link at the end."""

    text: str
    level: Literal["", "success", "warning", "error"] = ""
    link: Link | None = None


@dataclass(frozen=True)
class JobStatus:
    """How far a job has come, or why it failed. With no job or a finished one, nothing shows."""

    role: Role
    job: Job | None
    doing: str  # such as "Reading the corpus"

    @property
    def unfinished(self) -> bool:
        return self.job is not None and self.job.unfinished

    @property
    def failed(self) -> bool:
        return self.job is not None and self.job.failed

    @property
    def error(self) -> str:
        """Return why the job failed. That may quote a reference, so only organizers are told."""
        return self.job.error if self.job and self.role.organizes else _FAILED

    @cached_property
    def why_stalled(self) -> str:
        return health.why_stalled([self.job]) if self.job else ""


def with_params(params: QueryDict, **changes: str | None) -> str:
    """Return the query string with these changes, where None takes a parameter out.

    It does what `{% querystring %}` does in a template.
    """
    changed = params.copy()
    for name, value in changes.items():
        if value is None:
            changed.pop(name, None)
        else:
            changed[name] = value
    # A bare "?" is needed to get rid of the last parameter, as an empty link keeps them all.
    return f"?{changed.urlencode()}" if changed or params else ""


def params_except(params: QueryDict, own_fields: Collection[str]) -> list[tuple[str, str]]:
    """Return the parameters that a GET form with these fields must send again to keep them."""
    kept = [name for name in params if name not in own_fields]
    return [(name, value) for name in kept for value in params.getlist(name)]

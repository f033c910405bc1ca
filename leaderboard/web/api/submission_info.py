"""What the API says about a submission."""

from typing import Self

from ninja import Schema
from pydantic import AwareDatetime, Field

from leaderboard.models import Submission
from leaderboard.models.questions import AnswerValue
from leaderboard.participating import answers
from leaderboard.participating.answers import Answers
from leaderboard.results import status
from leaderboard.rules.access import Role

ABOUT_READING = "Which columns of the file were read. It is empty if there was nothing to choose."


class OutcomeInfo(Schema):
    """The numbers are null until it is ranked, and while the task hides scores."""

    metric: str
    state: status.EntryState
    score: float | None = None
    ci: list[float] | None = None
    rank: list[int] | None = None
    group: int | None = None
    systems: int = Field(description="How many are ranked.")

    @classmethod
    def of(cls, outcome: status.Outcome) -> Self:
        place = outcome.place
        return cls(
            metric=outcome.measure.name,
            state=outcome.state,
            score=place.score if place else None,
            ci=list(place.ci) if place else None,
            rank=list(place.rank) if place else None,
            group=place.group if place else None,
            systems=outcome.systems,
        )


class SubmissionInfo(Schema):
    id: int
    system: int = Field(description="The id of the system that it belongs to.")
    name: str
    description: str
    team: str
    track: str
    received_at: AwareDatetime
    state: status.EntryState
    settled: bool = Field(description="Poll until this is true.")
    primary: bool
    team_primary: int | None = Field(
        description="The id of its team's primary entry for this test set, in its track if there "
        "is one in each. Null if the team has none, and for a baseline."
    )
    slot_given_back: bool = Field(description="The organizers let it count for no quota.")
    after_results: bool = Field(description="It came to a standing board, and is not official.")
    rated_only: bool = Field(description="No metric scores it. Only uploaded scores rank it.")
    has_text: bool = Field(description="Only an entry that is only rated can lack one.")
    answers: dict[str, AnswerValue] = Field(description="Its system's, private ones too.")
    warnings: list[str]
    reading: str = Field(description=ABOUT_READING)
    flag: str = Field(
        description="For organizers: says so if the output is mostly empty or equals a reference."
    )
    notes: list[str] = Field(
        description="Why it waits, has failed or is out of the running. In the reply to a "
        "change of its standing, the last one says what was done."
    )
    results: list[OutcomeInfo] = Field(description="The official metric first.")
    path: str = Field(description="The address of its page.")

    @classmethod
    def of(cls, standing: status.Standing, given: Answers | None = None) -> Self:
        """Describe the submission. `given` saves the query for its system's answers."""
        submission = standing.submission
        why_it_waits = "" if standing.settled else standing.why_stalled
        notes = [why_it_waits, *standing.errors, submission.disqualified_for, standing.why_declined]
        notes += standing.scorer_notes
        return cls(
            id=submission.pk,
            system=submission.system_id,
            name=submission.name,
            description=submission.description,
            team=submission.team.name,
            track=submission.track,
            received_at=submission.received_at,
            state=standing.state,
            settled=standing.settled,
            primary=standing.primary,
            team_primary=standing.team_primary,
            slot_given_back=submission.slot_given_back,
            after_results=submission.after_results,
            rated_only=submission.rated_only,
            has_text=submission.has_output,
            answers=answers.of(submission.system) if given is None else given,
            warnings=submission.warnings,
            reading=submission.reading,
            flag=standing.flag,
            notes=[note for note in notes if note],
            results=[OutcomeInfo.of(outcome) for outcome in standing.outcomes],
            path=submission.get_absolute_url(),
        )

    @classmethod
    def seen_by(cls, role: Role, submission: Submission) -> Self:
        return cls.of(status.standing(role, submission))

    @classmethod
    def after(cls, role: Role, submission: Submission, done: str) -> Self:
        """Describe the submission after a change, with a note on what was `done`."""
        info = cls.seen_by(role, submission)
        info.notes.append(done)
        return info

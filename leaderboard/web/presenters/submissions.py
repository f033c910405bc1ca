"""The page for submitting, the page of one submission, and the table of several."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.core.paginator import Page
from django.forms import BaseForm
from django.http import QueryDict
from django.urls import reverse

from leaderboard.models import Submission, TestSet
from leaderboard.organizing import rated_entries
from leaderboard.participating.editing import one_entry
from leaderboard.participating.wanted_output import documents_of
from leaderboard.results import status
from leaderboard.results.status import EntryState, Outcome, Standing
from leaderboard.rules import quotas, schedule
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.presenters import (
    entry_actions,
    held_pages,
    phase_parts,
    resegmentation,
    scope_notices,
    submit_offers,
    system_editing,
    task_parts,
)
from leaderboard.web.presenters.elements import Link, Notice, Tag
from leaderboard.web.presenters.entry_actions import EntryActions
from leaderboard.web.presenters.long_lists import named_page
from scoring.formats import SystemOutput
from scoring.formats.checks import gravity
from scoring.wording import counted


@dataclass(frozen=True)
class SubmissionRow:
    submission: Submission
    standing: Standing
    tags: list[Tag]
    official: Outcome


@dataclass(frozen=True)
class SubmitPage:
    notices: list[Notice]
    shows_form: bool
    can_submit: bool  # Otherwise the form can only check a file.
    files: list[Link]
    wanted: resegmentation.WantedForm | None  # if outputs come in their own segments
    upload_url: str  # of the page for all test sets at once, if the phase has several
    quota_left: str
    heading: str  # of the rows
    rows: list[SubmissionRow]
    paging: "Page[Submission]"
    scoring: bool  # unlike `live`, this offers no reload of the whole page, which holds a form


@dataclass(frozen=True)
class CheckResult:
    """What "Check only" shows below the form, apart from errors."""

    notices: list[Notice] = field(default_factory=list)
    offers_columns: bool = False
    unfolds_columns: bool = False
    chooser: object = None  # the preview and the forms, which only the template uses
    checked_file: str = ""  # This ties a choice to the file.


@dataclass(frozen=True)
class SubmissionPage:
    submission: Submission
    standing: Standing
    is_primary: bool
    questions: list[Notice]  # that its system has yet to answer
    edit_links: list[Link]
    troubles: list[Notice]
    remarks: list[Notice]  # on the scores, or on why there are none
    is_ranked: bool
    submit_url: str  # for another entry, unless that could only be refused
    actions: EntryActions
    cut: resegmentation.CutView | None
    live: bool


def rows(role: Role, test_set: TestSet, submissions: Sequence[Submission]) -> list[SubmissionRow]:
    return [
        SubmissionRow(standing.submission, standing, _tags(standing), standing.outcomes[0])
        for standing in status.standings(role, test_set, submissions)
    ]


def _tags(standing: Standing) -> list[Tag]:
    tags = []
    if _is_teams_primary(standing):
        tags.append(Tag("primary", "open"))
    if standing.submission.derived:
        tags.append(Tag("derived"))
    if standing.submission.rated_only:
        tags.append(Tag("only rated"))
    if standing.submission.after_results:
        tags.append(Tag("after the results"))
    if standing.submission.track:
        tags.append(Tag(standing.submission.track))
    if standing.submission.slot_given_back:
        tags.append(Tag("slot given back"))
    if standing.flag:
        tags.append(Tag("flagged", "failed"))
    return tags


def _is_teams_primary(standing: Standing) -> bool:
    return standing.primary and not standing.submission.team.of_organizers


def submit_page(
    role: PhaseRole, test_set: TestSet, at: datetime, params: QueryDict, *, was_sent: bool
) -> SubmitPage:
    """Return the page. A form that `was_sent` always shows, as it holds the refusal."""
    paging: Page[Submission] = named_page(role.own_submissions(test_set), "entries", params)
    own_rows = rows(role, test_set, list(paging))
    allowance = None if role.organizes else quotas.allowance(test_set, role.team, at)
    is_open = not role.why_no_entries(at)
    can_submit = is_open and not (allowance and allowance.refusal)
    shows_form = was_sent or not role.why_no_source
    has_siblings = role.phase.test_sets.count() > 1
    return SubmitPage(
        notices=before_submitting(role, allowance, at) + held_pages.reminders(role, test_set),
        shows_form=shows_form,
        can_submit=can_submit,
        files=task_parts.file_links(role, test_set) if shows_form else [],
        wanted=resegmentation.wanted_form(test_set) if not role.why_no_source else None,
        upload_url=phase_parts.url("upload", role.phase) if has_siblings and can_submit else "",
        quota_left=allowance.in_words if allowance and is_open else "",
        heading="Baselines" if role.organizes else "Your team's submissions",
        rows=own_rows,
        paging=paging,
        scoring=not all(row.standing.settled for row in own_rows),
    )


def before_submitting(
    role: PhaseRole, allowance: quotas.Allowance | None, at: datetime
) -> list[Notice]:
    """Return why the visitor cannot submit, or else what is special about their entries."""
    if reason := role.why_no_entries(at):
        can_register = role.team is None and schedule.stage(role.phase) == "open"
        team_page_helps = can_register or reason == role.why_unregistered
        return [Notice(reason, "warning", task_parts.team_link(role) if team_page_helps else None)]
    if allowance and allowance.refusal:
        return [Notice(allowance.refusal, "warning")]
    notices = []
    if role.organizes:
        notices.append(Notice("You organize this task, so what you submit is a baseline."))
    if schedule.is_standing(role.phase, at):
        text = "The results are out. An entry now is scored and marked, but it is not official."
        notices.append(Notice(text))
    return notices


def check_passed(output: SystemOutput) -> list[Notice]:
    """Return what "Check only" says of a file that could be submitted."""
    noun = "document" if documents_of(output) else "segment"
    fits = f"The file fits: {counted(len(output.segments), noun)}"
    if not output.warnings:
        fits += ", and nothing looks wrong"
    remarks = [Notice(output.reading)] if output.reading else []
    remarks += held_pages.graded_notices(output.warnings)
    if gravity.grave(output.warnings):
        doubt = "but it may be the wrong one. It has not been submitted."
        return [Notice(f"{fits}, {doubt}", "warning"), *remarks]
    return [Notice(f"{fits}. It has not been submitted.", "success"), *remarks]


def check_errors(form: BaseForm) -> list[Notice]:
    """Return the form's errors, for a check whose answer is shown without the form."""
    notices = []
    for name, errors in form.errors.items():
        if name == "file" and not form.files:
            notices.append(Notice("Choose a file first.", "error"))
        else:
            notices += [Notice(str(error), "error") for error in errors]
    return notices


def submission_page(role: PhaseRole, submission: Submission, at: datetime) -> SubmissionPage:
    standing = status.standing(role, submission)
    is_own = role.owns(submission.team)
    submit_url = reverse("submit", args=[role.task.slug, submission.test_set.slug])
    can_submit = is_own and not submit_offers.why_not(role, submission.test_set, at)
    is_asked = is_own and submission.active and not submission.derived
    return SubmissionPage(
        submission=submission,
        standing=standing,
        is_primary=_is_teams_primary(standing),
        questions=system_editing.unanswered(role, submission.system) if is_asked else [],
        edit_links=_edit_links(role, submission),
        troubles=_troubles(standing),
        remarks=_on_being_rated(role, standing) + _remarks(role, standing.state),
        is_ranked=standing.state == EntryState.RANKED,
        submit_url=submit_url if can_submit and not submission.rated_only else "",
        actions=entry_actions.present(role, submission, at),
        cut=resegmentation.cut_view(role, submission),
        live=not standing.settled or any(outcome.has_scorer for outcome in standing.outcomes),
    )


def _edit_links(role: PhaseRole, submission: Submission) -> list[Link]:
    if submission.derived:
        return []
    links = [Link("Edit the system", submission.system.get_absolute_url())]
    arguments = [role.task.slug, submission.test_set.slug, submission.pk]
    if not one_entry.is_alone(submission):
        links.append(Link("Edit only this entry", reverse("edit-submission", args=arguments)))
    if not rated_entries.why_output_is_fixed(submission):
        text = "Replace or remove its text" if submission.has_output else "Give it a text"
        links.append(Link(text, reverse("rated-text", args=arguments)))
    return links


def _troubles(standing: Standing) -> list[Notice]:
    notices = []
    if not standing.settled and (reason := standing.why_stalled):
        notices.append(Notice(reason, "warning"))
    if standing.why_declined:
        notices.append(Notice(standing.why_declined, "warning"))
    if standing.submission.slot_given_back:
        notices.append(Notice("The organizers have given its slot back, so it uses no quota."))
    if standing.flag:
        notices.append(Notice(f"{standing.flag} Only organizers see this.", "warning"))
    notices += map(Notice, standing.scorer_notes)
    # An entry that a scorer has failed keeps its slot, as the team has seen its other scores.
    is_free = standing.state == EntryState.FAILED and any(job.failed for job in standing.jobs)
    ending = " It uses no quota." if is_free else ""
    return notices + [Notice(error + ending, "error") for error in standing.errors]


def _on_being_rated(role: PhaseRole, standing: Standing) -> list[Notice]:
    entry = standing.submission
    if not entry.rated_only:
        return []
    if entry.rounds.exists():
        return [Notice("It is only rated: no metric scores it, and people's ratings rank it.")]
    text = "It is only rated: no metric scores it, and it is ranked by the scores that you upload."
    url = reverse("outside-scores", args=[role.task.slug, entry.test_set.slug])
    return [Notice(text, link=Link("Upload scores", url))]


def _remarks(role: PhaseRole, state: EntryState) -> list[Notice]:
    if state == EntryState.RECEIVED:
        return [Notice("It will be scored when the organizers add the references.")]
    scores_are_hidden = state == EntryState.SCORED and role.default_part is None
    if scores_are_hidden or state == EntryState.RANKED:
        return scope_notices.secrecy(role, role.default_part)
    return []

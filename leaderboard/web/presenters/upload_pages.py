"""The page for sending outputs for several test sets, and the page that reviews them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.urls import reverse

from leaderboard.models import HeldUpload, Phase, Submission, TestSet
from leaderboard.models.names import fold_name
from leaderboard.participating import submitting
from leaderboard.participating.submitting import Receipt
from leaderboard.participating.uploading import columns, holding, sending
from leaderboard.participating.uploading.plan import Placement, UploadPlan
from leaderboard.rules import phase_names, quotas, schedule, slugs
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.presenters import held_pages, phase_parts, submissions, submit_offers
from leaderboard.web.presenters.elements import Link, Notice, Tag
from scoring.formats.checks import gravity
from scoring.formats.common.messages import shown
from scoring.wording import counted, listed


@dataclass(frozen=True)
class UploadPage:
    notices: list[Notice]
    shows_form: bool
    slugs: list[str]  # of the phase's test sets
    links: list[Link]
    review_minutes: int  # or 0, if no deadline holds for the visitor


@dataclass(frozen=True)
class ReviewRow:
    label: str
    choice: str  # markup
    state: Tag
    test_set: TestSet | None
    fault: str
    grave: list[str]  # warnings
    remarks: list[str]
    reading: str
    columns_of: int | None  # the number of its file, if that has columns to choose


@dataclass(frozen=True)
class MissingTestSet:
    test_set: TestSet
    has_earlier_entry: bool


@dataclass(frozen=True)
class ReviewPage:
    summary: str
    notices: list[Notice]
    rows: list[ReviewRow]
    missing: list[MissingTestSet]
    kept_hours: int
    form_url: str
    shown_choice: str

    @property
    def has_columns(self) -> bool:
        return any(row.columns_of for row in self.rows)


def task_links(role: PhaseRole, test_sets: Sequence[TestSet], at: datetime) -> list[Link]:
    """Return the links that serve all of a phase's test sets at once, if it has several."""
    if len(test_sets) < 2:
        return []
    links = source_links(role, test_sets)
    if not submit_offers.why_none(role, test_sets, at):
        links.insert(0, Link("Submit to all test sets", phase_parts.url("upload", role.phase)))
    return links


def source_links(role: PhaseRole, test_sets: Sequence[TestSet]) -> list[Link]:
    if role.why_no_source or not test_sets:
        return []

    def url(**params: str) -> str:
        if phase_names.has_several(role.task):
            params["phase"] = role.phase.slug
        path = reverse("sources", args=[role.task.slug])
        return f"{path}?{urlencode(params)}" if params else path

    links = [Link("All sources", url())]
    if any("text" in test_set.source_formats[1:] for test_set in test_sets):
        links.append(Link("All sources as plain text", url(format="text")))
    if any(test_set.has_example for test_set in test_sets):
        links.append(Link("Sample archive", phase_parts.url("samples", role.phase)))
    return links


def unconfirmed(role: Role) -> list[Notice]:
    """Remind a visitor who has left the review, and may think that the upload counts."""
    return held_pages.reminders(role)


def upload_page(role: PhaseRole, at: datetime, *, was_sent: bool) -> UploadPage:
    """Return the page. A form that `was_sent` always shows, as it holds the refusal."""
    test_sets = list(role.phase.test_sets.all())
    notices = submissions.before_submitting(role, None, at)
    if not test_sets:
        notices.append(Notice("There is no test set at the moment."))
    refusal = role.why_no_entries(at)
    if not refusal and (refusal := submit_offers.why_none(role, test_sets, at)):
        notices.append(Notice(refusal, "warning"))
    notices += unconfirmed(role)
    has_deadline = role.phase.deadline and not schedule.is_standing(role.phase, at)
    return UploadPage(
        notices=notices,
        shows_form=was_sent or (bool(test_sets) and not refusal),
        slugs=[test_set.slug for test_set in test_sets],
        links=source_links(role, test_sets),
        review_minutes=holding.REVIEW_MINUTES if has_deadline and not role.organizes else 0,
    )


def review_page(
    plan: UploadPlan,
    held: HeldUpload,
    details: sending.UploadDetails,
    choice_for: Callable[[Placement], str],
) -> ReviewPage:
    role, at = plan.choices.role, plan.choices.at
    repeats: dict[TestSet, Submission] = {}
    used_up: dict[TestSet, str] = {}
    if team := role.team:
        new = sending.new_entries(plan, details)
        repeats = submitting.repeated(team, new, at)
        changed = [entry.test_set for entry in new if entry.test_set not in repeats]
        used_up = quotas.refusals(changed, team, at)
    rows = [
        _row(plan, one, choice_for(one), one.test_set in repeats, used_up)
        for one in plan.placements
    ]
    phases = list(dict.fromkeys(one.test_set.phase for one in plan.placements if one.test_set))
    entered = _entered_by(role, details.name)
    return ReviewPage(
        summary=_summary(plan, rows, phases),
        notices=[notice for phase in phases for notice in _about_phase(role, held, phase, at)],
        rows=sorted(rows, key=lambda row: (not row.fault, not row.grave)),
        missing=[MissingTestSet(one, one.pk in entered) for one in plan.missing],
        kept_hours=holding.KEPT_HOURS,
        form_url=form_url(held),
        shown_choice=columns.mark_of_choices(held),
    )


def columns_page(
    plan: UploadPlan, held: HeldUpload, placement: Placement
) -> held_pages.ColumnsPage:
    role, at = plan.choices.role, plan.choices.at
    phases = [placement.test_set.phase] if placement.test_set else plan.choices.open_phases
    return held_pages.ColumnsPage(
        held=held,
        file_name=shown(placement.portion.file.name, 300),
        notices=[notice for phase in phases for notice in _about_phase(role, held, phase, at)],
        can_go_back=True,
    )


def form_url(held: HeldUpload) -> str:
    """Return the address of the form that an upload came from, with the phase that it was for."""
    if held.test_set:
        return reverse("submit", args=[held.task.slug, held.test_set.slug])
    phase = slugs.find(held.task.phases.all(), held.typed.get("phase", ""))
    return phase_parts.url("upload", phase) if phase else reverse("upload", args=[held.task.slug])


def _row(
    plan: UploadPlan,
    placement: Placement,
    choice: str,
    is_repeat: bool,
    used_up: dict[TestSet, str],
) -> ReviewRow:
    test_set, grave = placement.test_set, gravity.grave(placement.warnings)
    remarks = [warning for warning in placement.warnings if warning not in grave]
    fault = placement.fault or (used_up.get(test_set, "") if test_set else "")
    if fault:
        state = Tag("Needs a change", "failed")
    elif placement.why_left_out:
        state, remarks = Tag("Left out"), [placement.why_left_out]
    elif is_repeat:
        state = Tag("Unchanged")
        remarks = ["It repeats your team's last entry, so it uses no quota.", *remarks]
    elif grave:
        state = Tag("Grave warning", "failed")
    elif remarks:
        state = Tag(counted(len(remarks), "warning"), "pending")
    else:
        state = Tag("Fits", "open")
    return ReviewRow(
        label=placement.portion.label,
        choice=choice,
        state=state,
        test_set=test_set,
        fault=fault,
        grave=grave,
        remarks=remarks,
        reading=placement.reading,
        columns_of=plan.number_of(placement) if placement.has_columns else None,
    )


def _summary(plan: UploadPlan, rows: Sequence[ReviewRow], phases: Sequence[Phase]) -> str:
    ready = sum(bool(row.test_set) and not row.fault for row in rows)
    total = len({row.test_set for row in rows if row.test_set}) + len(plan.missing)
    where = phase_names.within(phases[0]) if len(phases) == 1 else ""
    sentences = [f"Outputs are ready for {ready} of {counted(total, 'test set')}{where}."]
    if faulty := sum(bool(row.fault) for row in rows):
        sentences.append(f"Change or leave out {counted(faulty, 'file')}.")
    if doubted := sum(bool(row.grave) and not row.fault for row in rows):
        sentences.append(f"{counted(doubted, 'file')} may be wrong: see the grave warnings.")
    return " ".join(sentences)


def _about_phase(role: Role, held: HeldUpload, phase: Phase, at: datetime) -> list[Notice]:
    """Say that the entries would not be official, or by when they must be confirmed."""
    where = phase_names.within(phase)
    if schedule.is_standing(phase, at):
        return [Notice(f"The results{where} are out, so these entries will not be official.")]
    limit = None if role.organizes else holding.confirm_by(role, held, phase)
    if limit is None or limit > held.received_at + timedelta(hours=holding.KEPT_HOURS):
        return []
    by = held_pages.last_whole_minute(limit, role.task)
    return [Notice(f"To meet the deadline{where}, submit these files by {by}.", "warning")]


def _entered_by(role: Role, name: str) -> set[int]:
    """Return the ids of the test sets in which the visitor's system of that name has an entry."""
    teams = role.task.teams.filter(of_organizers=True) if role.organizes else role.teams
    active = Submission.objects.filter(Submission.ACTIVE)
    own = active.filter(team__in=teams, system__folded_name=fold_name(name))
    return set(own.values_list("test_set", flat=True))


def accepted(receipts: Sequence[Receipt]) -> str:
    """Return what the next page says of an upload that has been accepted."""
    new = [one.submission.test_set.slug for one in receipts if not one.is_repeat]
    same = [one.submission.test_set.slug for one in receipts if one.is_repeat]
    sentences = []
    if new:
        name = next(one.submission.name for one in receipts if not one.is_repeat)
        sentences.append(f"“{name}” is submitted to {counted(len(new), 'test set')}.")
    if same:
        sentences.append(f"Nothing has changed for {listed(same)}, so no quota is used there.")
    return " ".join(sentences)

"""What the pages say about a round before it opens, be it a new one or a tie-break."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from leaderboard.models import Part, Round, Submission, TestSet, Version
from leaderboard.organizing.rounds import drawing, estimates, exposure, tie_breaks
from leaderboard.organizing.rounds.estimates import RoundEstimate
from leaderboard.organizing.rounds.planning import RoundPlan
from leaderboard.results import labels
from leaderboard.rules import splits
from leaderboard.rules.access import PhaseRole
from scoring.errors import InputError
from scoring.rating.significance import fewest_units
from scoring.wording import counted, listed


@dataclass(frozen=True)
class PlanSummary:
    systems: list[str]
    size: str  # such as "3 systems on 201 segments of 40 documents, with 2 raters"
    estimate: RoundEstimate
    remarks: list[str]
    secrets: list[str]


@dataclass(frozen=True)
class TieBreakOffer:
    """The tie-break by one criterion. It has a summary if it can be opened, and else a reason."""

    number: int  # of the criterion, counted from 1
    criterion: str
    tied: list[str] = field(default_factory=list)
    tied_ids: str = ""
    is_behind_a_reference: bool = False
    summary: PlanSummary | None = None
    why_none: str = ""
    is_awaited: bool = False


@dataclass(frozen=True)
class TieBreakPart:
    """A closed round has its one tie-break, or else an offer for each criterion."""

    existing: Round | None
    offers: list[TieBreakOffer]

    @property
    def is_awaited(self) -> bool:
        return any(offer.is_awaited for offer in self.offers)


def names_of(role: PhaseRole, submissions: Iterable[Submission]) -> list[str]:
    """Return the full name of each of these entries, which tells it from the others."""
    return [label.full_name for label in labels.of_entries(role, list(submissions), {}).values()]


def summary(role: PhaseRole, plan: RoundPlan) -> PlanSummary:
    request = plan.request
    systems = sorted(names_of(role, plan.submissions), key=str.casefold)
    if plan.new_reference:
        systems.append("the human reference")
    estimate = estimates.estimate(request.round, plan.passages)
    text = counted(estimate.segments, "segment")
    if estimate.documents:
        text += f" of {counted(estimate.documents, 'document')}"
    raters = counted(request.rater_count, "rater")
    return PlanSummary(
        systems=systems,
        size=f"{counted(plan.system_count, 'system')} on {text}, with {raters}",
        estimate=estimate,
        remarks=[
            *_remarks_on_the_work(request.round),
            *_remarks_on_the_text(request.test_set),
            *_remarks_on_the_plan(plan),
        ],
        secrets=exposure.secrets_shown(plan),
    )


def tie_break_part(role: PhaseRole, round_: Round) -> TieBreakPart:
    if existing := round_.tie_breaks.first():
        return TieBreakPart(existing, [])
    return TieBreakPart(None, [_offer(role, round_, at) for at in range(len(round_.criteria))])


def _offer(role: PhaseRole, round_: Round, criterion: int) -> TieBreakOffer:
    lead = tie_breaks.lead_of(round_, criterion)
    try:
        planned, why_none = summary(role, tie_breaks.plan_for(round_, lead)), ""
    except InputError as error:
        planned, why_none = None, str(error)
    return TieBreakOffer(
        number=criterion + 1,
        criterion=round_.criteria[criterion].name,
        tied=names_of(role, lead.tied),
        tied_ids=" ".join(str(entry.pk) for entry in lead.tied),
        is_behind_a_reference=lead.is_behind_a_reference,
        summary=planned,
        why_none=why_none,
        is_awaited=lead.is_awaited,
    )


def _remarks_on_the_work(round_: Round) -> list[str]:
    """Tell of the settings that the form keeps folded, if they change what raters do."""
    duties = []
    if names := [f"“{criterion.name}”" for criterion in round_.criteria if criterion.name]:
        duties.append(f"score {listed(names, most=len(names))}")
    if round_.marks_errors:
        duties.append("mark errors")
    return [f"Raters {', and '.join(duties)}."] if duties else []


def _remarks_on_the_text(test_set: TestSet) -> list[str]:
    phase, remarks = test_set.phase, []
    if drawing.part_to_rate(phase) == Part.HIDDEN:
        remarks.append("It draws from the hidden part, which decides the official ranking.")
    elif splits.final_part(phase) == Part.HIDDEN:
        remarks.append(
            "Teams can still submit, so it draws from the public and the hidden part alike. Only "
            f"the hidden part, about {100 - phase.public_percent}% of it, counts in the end."
        )
    if test_set.version.source_kind == Version.SourceKind.NONE:
        remarks.append("The test set has no source, so raters see only the outputs.")
    return remarks


def _remarks_on_the_plan(plan: RoundPlan) -> list[str]:
    request, remarks = plan.request, []
    if plan.available < request.segments:
        remarks.append(
            f"It takes all {len(plan.positions):,} of the segments that it can draw from, which "
            f"are fewer than the {request.segments:,} that were asked for."
        )
    left = drawing.count_unused(request.test_set.version, plan.positions)
    if left < fewest_units(request.test_set.method.alpha):
        remarks.append("It leaves too little of the test set unused for a later tie-break.")
    if not request.rater_count:
        remarks.append("Each rater was left out or has lost their link. Add others on its page.")
    elif request.rater_count > len(plan.passages):
        remarks.append(f"It has work for only {counted(len(plan.passages), 'rater')}.")
    if all(len(set(map(tuple, passage.outputs.values()))) == 1 for passage in plan.passages):
        remarks.append("The systems have the very same text here, so they are bound to tie.")
    if plan.new_reference:
        remarks.append("The reference joins the baselines as an entry that is only rated.")
    return remarks

"""The buttons on an entry's page, each with what would follow from it."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from leaderboard.evaluation import screening
from leaderboard.models import Submission
from leaderboard.organizing import baseline_deletion, rated_entries, slots
from leaderboard.participating.entry_changes import choosing, returning, steps
from leaderboard.participating.entry_changes.steps import joined
from leaderboard.rules import quotas, schedule
from leaderboard.rules.access import PhaseRole
from leaderboard.rules.succession import TeamsEntries

_IN_THE_LOG = "The log records it, and the team sees it on this page."


@dataclass(frozen=True)
class EntryAction:
    """A button and its consequence. Without a button, the text says why it cannot be done."""

    text: str
    button: str = ""
    url: str = ""
    action: str = ""
    style: str = "quiet"
    fold: str = ""  # the title of the fold that holds it, if it is seldom needed
    is_advised: bool = False  # Its fold then starts open.


@dataclass(frozen=True)
class EntryActions:
    buttons: list[EntryAction]
    caution: str  # on what holds for all that an organizer does to a team's entry now
    disqualifying: EntryAction | None  # It has a form for the reason.


def present(role: PhaseRole, entry: Submission, at: datetime) -> EntryActions:
    if reason := steps.why_fixed(role, entry, at):
        return EntryActions([EntryAction(reason)], "", None)
    maker = _ActionMaker(role, entry)
    buttons = [
        maker.choosing(),
        maker.undoing_withdrawal() if entry.withdrawn else maker.withdrawing(),
    ]
    caution, disqualifying = "", None
    if maker.is_judge:
        buttons += [maker.reinstating(), maker.slot()]
        caution, disqualifying = _caution(role, entry, at), maker.disqualifying()
    elif role.organizes:
        buttons += [maker.reinstating(), maker.rating(), maker.deleting()]
    offered = sorted(filter(None, buttons), key=lambda button: bool(button.fold))
    return EntryActions(offered, caution, disqualifying)


def _caution(role: PhaseRole, entry: Submission, at: datetime) -> str:
    phase = role.phase
    is_over = schedule.revealed(phase, at) or schedule.why_closed(phase, entry.team, at)
    if not is_over or entry.after_results:
        return ""
    findings = "Published findings stay as they are." if phase.publications.exists() else ""
    return joined(
        "The team can no longer change this entry. What you change here can move other teams in "
        "the ranking, and is logged.",
        findings,
    )


class _ActionMaker:
    """Words the actions on one entry. Each method returns None if its action does not apply."""

    def __init__(self, role: PhaseRole, entry: Submission) -> None:
        self._role, self._entry = role, entry
        self._teams_entries = TeamsEntries(entry)
        self.is_judge = not role.owns(entry.team)

    def choosing(self) -> EntryAction | None:
        entry, url = self._entry, self._url("make-primary")
        if choosing.why_not_primary(entry):
            return None
        if entry.chosen:
            text = "It is chosen as the primary entry, so a later upload does not take its place."
            if then := self._then(chosen=False):
                text += f" If you undo the choice, {then[0].lower()}{then[1:]}"
            return EntryAction(text, "Undo the choice", url, "undo")
        text = "Choosing it makes it primary, and keeps a later upload from taking its place."
        if self._teams_entries.is_primary:
            text = "It is primary already. Choosing it keeps a later upload from taking its place."
        if reach := choosing.reach(entry):
            text += f" The choice holds {reach}."
        return EntryAction(text, "Choose as the primary system", url)

    def withdrawing(self) -> EntryAction:
        entry = self._entry
        has_quota = quotas.has_quota(self._role.phase) and not entry.team.of_organizers
        text = joined(
            "Withdrawing takes it out of the ranking." if entry.active else "",
            self._then(withdrawn=True),
            "It gives no quota back." if has_quota else "",
            self._on_undoing(),
        )
        if self.is_judge:
            url, fold = self._url("withdraw"), "Withdraw for the team"
            return EntryAction(text, "Withdraw this entry", url, style="danger", fold=fold)
        return EntryAction(text, "Withdraw", self._url("withdraw"), style="danger")

    def undoing_withdrawal(self) -> EntryAction:
        if reason := returning.why_not(self._entry):
            return EntryAction(reason)
        text = self._on_returning("withdrawn", False)
        return EntryAction(text, "Undo the withdrawal", self._url("withdraw"), "undo")

    def disqualifying(self) -> EntryAction:
        url = self._url("disqualify")
        if self._entry.disqualified_for:
            text = "The entry stays disqualified."
            return EntryAction(text, "Save the reason", url, fold="Correct the reason")
        text = joined(
            "Disqualifying keeps it out of the ranking until an organizer reinstates it.",
            self._then(disqualified_for="any reason"),
        )
        return EntryAction(text, "Disqualify this entry", url, style="danger", fold="Disqualify")

    def reinstating(self) -> EntryAction | None:
        entry = self._entry
        if not entry.disqualified_for:
            return None
        if not entry.withdrawn and (reason := returning.why_not(entry)):
            return EntryAction(reason)
        text = self._on_returning("disqualified_for", "")
        return EntryAction(text, "Reinstate", self._url("disqualify"), "reinstate")

    def slot(self) -> EntryAction | None:
        url = self._url("slot")
        if self._entry.slot_given_back:
            text = "The entry will count for the team's quota again. Later entries stay."
            text = joined(text, _IN_THE_LOG)
            return EntryAction(text, "Count it again", url, "undo", fold="Quota")
        if slots.why_no_slot(self._entry):
            return None
        text = (
            "The entry will count for neither the total quota nor that of its day. That does not "
            "withdraw it, and the ranking still counts it among the team's entries."
        )
        return EntryAction(joined(text, _IN_THE_LOG), "Give the slot back", url, fold="Quota")

    def rating(self) -> EntryAction | None:
        entry, url, fold = self._entry, self._url("rated-only"), "Scored or only rated"
        if rated_entries.why_always_scored(entry) or not entry.has_output:
            return None
        if entry.rated_only:
            text = "It will be scored and ranked like any baseline. A reference would come first."
            return EntryAction(text, "Let the metrics score it", url, "undo", fold=fold)
        sentences = [
            "A human translation should be only rated. No metric scores it then, and it is ranked "
            "by the scores that you upload. You can undo it."
        ]
        if baseline_deletion.made_from(entry).exists():
            sentences.append("The consensus may hold its lines, and is deleted.")
        text, is_flagged = joined(*sentences), entry in screening.flags(entry.test_set)
        return EntryAction(text, "Mark as only rated", url, fold=fold, is_advised=is_flagged)

    def deleting(self) -> EntryAction:
        entry = self._entry
        if reason := baseline_deletion.why_kept(entry):
            return EntryAction(reason, fold="Delete")
        sentences = ["This deletes the baseline with its text and all of its scores."]
        if baseline_deletion.shares_its_file(entry):
            sentences.append("Its file stays, for organizers only, until its other entries go too.")
        if baseline_deletion.made_from(entry).exists():
            sentences.append("The consensus may hold its lines, and is deleted too.")
        text = joined(*sentences, "That cannot be undone.")
        url = self._url("delete-baseline")
        return EntryAction(
            text, "Delete this baseline for good", url, style="danger", fold="Delete"
        )

    def _on_undoing(self) -> str:
        if self.is_judge:
            return "The team can undo it for as long as it can change its entries, and you can too."
        if self._role.organizes:
            return "You can undo it."
        return "You can undo it for as long as you can change your entries."

    def _on_returning(self, field: str, value: object) -> str:
        entry = self._entry
        if obstacle := returning.what_keeps_it_out(entry, besides=field):
            return obstacle
        values = returning.adjusted(entry, {field: value})
        return joined("It will be back in the running.", self._then(**values))

    def _then(self, **values: object) -> str:
        return self._teams_entries.supposing(values).foretold

    def _url(self, route: str) -> str:
        entry = self._entry
        return reverse(route, args=[self._role.task.slug, entry.test_set.slug, entry.pk])

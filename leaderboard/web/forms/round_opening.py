"""The form that opens a round of human rating."""

from dataclasses import dataclass
from typing import Any

from django import forms

from leaderboard.models import Rater, Round, Submission, TestSet
from leaderboard.organizing.rounds import choosing, metric_labels, requests
from leaderboard.organizing.rounds.raters import MOST_RATERS
from leaderboard.organizing.rounds.requests import RoundRequest
from leaderboard.rating import links
from leaderboard.results import labels
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import Section, section
from leaderboard.web.forms.round_details import RoundDetailsForm, field_of_round
from leaderboard.web.forms.round_raters import LinkMakingForm

_PRIMARY, _TIED, _BY_HAND = "primary", "tied", "by-hand"
_GONE = "That choice is no longer there. Choose again."


@dataclass(frozen=True)
class _SystemChoice:
    label: str
    submissions: list[Submission]


def _ticks(**options: Any) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        error_messages={"invalid_choice": "One that you ticked can no longer be chosen."},
        **options,
    )


class NewRoundForm(LinkMakingForm, RoundDetailsForm):
    """It saves nothing. Its fields have the names by which `requests.check` refuses values."""

    systems = forms.ChoiceField(widget=forms.RadioSelect, error_messages={"invalid_choice": _GONE})
    submissions = _ticks(label="Systems to rate")
    reference = forms.TypedChoiceField(
        label="Human reference",
        coerce=int,
        empty_value=None,
        required=False,
        help_text="Raters score it blind, as one more output.",
    )
    segments = forms.IntegerField(
        initial=requests.USUAL_SEGMENTS,
        min_value=1,
        max_value=requests.MOST_SEGMENTS,
        help_text="Every system is rated on the same ones.",
    )
    raters = forms.IntegerField(
        min_value=0,
        max_value=MOST_RATERS,
        help_text="They share the work. Each gets a link, and needs no account.",
    )
    earlier_raters = _ticks(
        label="Raters of other rounds", help_text="They keep the links that they have."
    )
    marks_errors = field_of_round("marks_errors")
    spoiled_percent = field_of_round("spoiled_percent")

    def __init__(self, data: Any, role: PhaseRole, test_set: TestSet) -> None:
        self._test_set = test_set
        self._candidates = {entry.pk: entry for entry in choosing.candidates(test_set)}
        self._system_choices = _system_choices(test_set)
        self._raters: dict[int, Rater] = links.holders_in(test_set.task).in_bulk()
        initial = {
            "name": metric_labels.free_name(Round(test_set=test_set), metric_labels.USUAL_NAME),
            "systems": _PRIMARY,
            "raters": requests.USUAL_RATERS,
        }
        super().__init__(data, initial=initial)
        self._offer_systems(role)
        self._offer_references()
        self._offer_raters()

    @property
    def sections(self) -> list[Section]:
        more = "criteria marks_errors spoiled_percent instructions"
        return [
            section(self, "", "name systems submissions reference segments raters earlier_raters"),
            section(self, "Criteria, error marks and instructions", more, folded=True),
        ]

    def add_error(self, field: str | None, error: Any) -> None:
        """Show a fault of the systems beside their choice, unless they were ticked by hand."""
        if field == "submissions" and self.data.get("systems") != _BY_HAND:
            field = "systems"
        super().add_error(field, error)

    def request(self) -> RoundRequest:
        """Return what a valid form asks for."""
        values = self.cleaned_data
        round_ = Round(
            test_set=self._test_set,
            name=values["name"],
            instructions=values["instructions"],
            criteria_fields=values["criteria"],
            marks_errors=values["marks_errors"],
            spoiled_percent=values["spoiled_percent"],
        )
        if values["systems"] == _BY_HAND:
            submissions = [self._candidates[pk] for pk in dict.fromkeys(values["submissions"])]
        else:
            submissions = self._system_choices[values["systems"]].submissions
        earlier = dict.fromkeys(values.get("earlier_raters", []))
        return RoundRequest(
            round_,
            submissions,
            values["segments"],
            new_raters=values["raters"],
            earlier_raters=[self._raters[pk] for pk in earlier],
            reference=values.get("reference"),
            form_key=values["form_key"],
        )

    def _offer_systems(self, role: PhaseRole) -> None:
        groups = [
            (value, f"{choice.label} ({len(choice.submissions):,})")
            for value, choice in self._system_choices.items()
        ]
        self._offer("systems", [*groups, (_BY_HAND, "Choose by hand")])
        named = labels.of_entries(role, list(self._candidates.values()), {})
        names = [(pk, label.full_name) for pk, label in named.items()]
        self._offer("submissions", sorted(names, key=lambda pair: pair[1].casefold()))

    def _offer_references(self) -> None:
        count = self._test_set.version.reference_count
        numbered = [(number, f"Rate reference {number} too") for number in range(1, count + 1)]
        if count == 0:
            del self.fields["reference"]
        else:
            offers = numbered if count > 1 else [(1, "Rate the reference too")]
            self._offer("reference", [("", "None"), *offers])

    def _offer_raters(self) -> None:
        if self._raters:
            self.fields["raters"].label = "New raters"
            self._offer("earlier_raters", [(pk, rater.name) for pk, rater in self._raters.items()])
        else:
            del self.fields["earlier_raters"]

    def _offer(self, name: str, choices: Any) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]


def _system_choices(test_set: TestSet) -> dict[str, _SystemChoice]:
    """Return the choices that take one click, by their values in the form."""
    primaries = choosing.primaries(test_set)
    choices = {_PRIMARY: _SystemChoice("All primary entries and baselines", primaries)}
    for track in test_set.task.tracks:
        if in_track := choosing.in_track(primaries, track):
            choices[f"track:{track}"] = _SystemChoice(f"Those of the track “{track}”", in_track)
    if tied := choosing.officially_tied(test_set):
        metric = test_set.shown_version.measures[0].label
        choices[_TIED] = _SystemChoice(f"Those tied for first by {metric}", tied)
    return choices

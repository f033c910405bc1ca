"""The questions of the preview of scores. What the files settle is folded away."""

from dataclasses import replace
from typing import Any

from django import forms

from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.models import Submission, TestSet
from leaderboard.organizing.outside_scores import LONGEST_LABEL
from leaderboard.organizing.outside_scores.answers import ADD, LEAVE_OUT, MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.effects import TestSetEffect
from leaderboard.organizing.outside_scores.matching import LONGEST_NAME, NamedSystem
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.organizing.outside_scores.routing import PairRoute
from leaderboard.web.forms import fields
from leaderboard.web.forms.outside import BY_PEOPLE, DIRECTIONS
from leaderboard.web.forms.rendering import Section
from scoring.wording import counted, listed

# Django takes 1,000 fields in a form. Further names follow the choice for all.
MOST_NAMES = 200
_FEW_NAMES = 3
# No slug has a space.
_NO_TEST_SET = "leave out"

_ASKED, _NAMES, _MORE = "", "Choose for each name", "More choices"


def field_name(question: str, *about: str) -> str:
    """Return a name that stays the same whatever else the preview asks."""
    return f"{question}-{fingerprint(*about)[:10]}"


class ScoreAnswersForm(forms.Form):
    """No field is required, as the plan says what is still open once it has the answers."""

    def __init__(self, data: Any, plan: ScoresPlan) -> None:
        super().__init__(data)
        self._plan = plan
        self._placed: dict[str, list[str]] = {_ASKED: [], _NAMES: [], _MORE: []}
        for route in plan.routes:
            self._ask_about_pair(route)
            self._ask_about_numbering(route)
        for metric in plan.files.metrics:
            self._ask_about_metric(metric)
        self._ask_about_names()
        self._ask_about_all()

    @property
    def sections(self) -> list[Section]:
        return [
            Section(title, [self[name] for name in names], folded=bool(title))
            for title, names in self._placed.items()
            if names
        ]

    def answers(self) -> ScoreAnswers:
        """Return the earlier answers, with those of the form in their place."""
        plan, given = self._plan, self.cleaned_data
        earlier = plan.answers
        test_sets, first_segments = dict(earlier.test_sets), dict(earlier.first_segments)
        for pair in (route.lang_pair for route in plan.routes):
            slug_field = field_name("test-set", pair)
            if slug_field in self.changed_data and (slug := given[slug_field]):
                test_sets[pair] = None if slug == _NO_TEST_SET else slug
            first_segments.pop(pair, None)
            if first := given.get(field_name("first", pair)):
                first_segments[pair] = int(first)
        entries = {slug: dict(own) for slug, own in earlier.entries.items()}
        for effect, system in self._doubtful[:MOST_NAMES]:
            own = entries.setdefault(effect.test_set.slug, {})
            own.pop(system.name, None)
            if answer := given[field_name("entry", effect.test_set.slug, system.name)]:
                own[system.name] = int(answer) if answer.isdigit() else answer
        official = {field_name("metric", metric): metric for metric in plan.files.metrics}
        return replace(
            earlier,
            metrics={metric: self._metric_answer(metric) for metric in plan.files.metrics},
            test_sets=test_sets,
            first_segments=first_segments,
            entries=entries,
            unknown=given.get("unknown", earlier.unknown),
            official=official.get(given["official"]),
            replace=given.get("replace", False),
        )

    def _metric_answer(self, metric: str) -> MetricAnswer:
        given = self.cleaned_data
        label = given[field_name("label", metric)]
        return MetricAnswer(
            label="" if label == metric else label,
            higher_is_better=given.get(field_name("direction", metric)),
            by_people=given.get(field_name("people", metric)),
            skip=given.get(field_name("skip", metric), False),
        )

    def _add(self, where: str, name: str, field: forms.Field, initial: object) -> None:
        field.required, field.initial = False, initial
        field.widget.attrs["data-asked"] = "yes"
        self.fields[name] = field
        self._placed[where].append(name)

    def _ask_about_pair(self, route: PairRoute) -> None:
        plan, pair = self._plan, route.lang_pair
        if len(plan.test_sets) > 1 or len(plan.routes) > 1 or not route.is_plain:
            others = [one for one in plan.test_sets if one not in route.fitting]
            choices = [(one.slug, _with_address(one)) for one in [*route.fitting, *others]]
            choices.append((_NO_TEST_SET, "None: leave them out"))
            if route.refusal:
                choices.insert(0, ("", "Choose a test set"))
            unplaced = "" if route.refusal else _NO_TEST_SET
            self._add(
                _MORE if route.is_plain else _ASKED,
                field_name("test-set", pair),
                forms.ChoiceField(label=f"Test set of {route.in_words}", choices=choices),
                route.test_set.slug if route.test_set else unplaced,
            )

    def _ask_about_numbering(self, route: PairRoute) -> None:
        parts = (part for score_set in route.sets for part in score_set.parts)
        if route.test_set is None or all(part.numbering.by_position for part in parts):
            return
        doubt = self._plan.placer.doubts.get(route.lang_pair, "")
        first = self._plan.answers.first_segments.get(route.lang_pair)
        choices = [
            ("", "Choose" if doubt else "As the files show"),
            ("0", "From 0"),
            ("1", "From 1"),
        ]
        field = forms.ChoiceField(
            label=f"Numbering of {route.in_words}", choices=choices, help_text=doubt
        )
        where = _ASKED if doubt or first is not None else _MORE
        self._add(where, field_name("first", route.lang_pair), field, first)

    def _ask_about_metric(self, metric: str) -> None:
        plan, answer = self._plan, self._plan.answer_for(metric)
        described = plan.descriptions.get(metric, [])
        sets = [one for one in plan.files.content.sets if one.metric == metric]
        which = metric[:LONGEST_LABEL] or "the metric"
        is_alone = len(plan.files.metrics) == 1

        name_refusal = next((one.name_refusal for one in described if one.name_refusal), "")
        advice = "Such as COMET-22 or Human. Scores under a name that is in use are added to it."
        name = fields.Line(
            label=f"Name of {which}",
            max_length=LONGEST_LABEL,
            help_text=name_refusal if name_refusal and (metric or answer.label) else advice,
        )
        name_is_asked = bool(name_refusal or answer.label or not metric)
        where = _ASKED if name_is_asked else _MORE
        self._add(where, field_name("label", metric), name, answer.label or metric[:LONGEST_LABEL])

        if any(one.higher_is_better is None for one in sets):
            is_open = any(one.direction_refusal for one in described)
            if is_open or answer.higher_is_better is not None:
                where = _ASKED
            label = f"Direction of {which}"
            direction = fields.true_or_false(DIRECTIONS, label=label, widget=forms.RadioSelect)
            self._add(where, field_name("direction", metric), direction, answer.higher_is_better)
        if not described or not all(one.before for one in described):
            by_people = sets[0].by_people if answer.by_people is None else answer.by_people
            people = forms.BooleanField(label=BY_PEOPLE if is_alone else f"{which}: human ratings")
            self._add(where, field_name("people", metric), people, by_people)
        if not is_alone:
            skip = forms.BooleanField(label=f"Leave {which} out")
            self._add(where, field_name("skip", metric), skip, answer.skip)

    @property
    def _doubtful(self) -> list[tuple[TestSetEffect, NamedSystem]]:
        """Return the names that are not plainly one entry, first those that could be several."""
        answered = self._plan.answers.entries  # Those stay, whatever has come to the board since.
        found = [
            (effect, system)
            for effect in self._plan.effects
            for system in effect.systems.values()
            if not system.is_plain or system.name in answered.get(effect.test_set.slug, {})
        ]
        return sorted(found, key=lambda one: not one[1].candidates)

    def _ask_about_names(self) -> None:
        plan, doubtful = self._plan, self._doubtful
        unknown = list(dict.fromkeys(one.name for _, one in doubtful if not one.candidates))
        has_choice_for_all = len(unknown) > 1 or bool(unknown and plan.answers.unknown)
        if has_choice_for_all:
            for_all = forms.ChoiceField(
                label=f"The board lacks {counted(len(unknown), 'system')} of the files",
                choices=[
                    (ADD, "Add them as entries that are only rated"),
                    (LEAVE_OUT, "Leave them out"),
                ],
                widget=forms.RadioSelect,
                help_text=listed([name[:LONGEST_NAME] for name in unknown], most=40) + ".",
            )
            self._add(_ASKED, "unknown", for_all, plan.answers.unknown)
        for effect, system in doubtful[:MOST_NAMES]:
            follows = has_choice_for_all and not system.candidates
            slug = effect.test_set.slug
            self._add(
                _NAMES if follows and len(unknown) > _FEW_NAMES else _ASKED,
                field_name("entry", slug, system.name),
                self._entry_field(effect, system, follows),
                plan.answers.entries.get(slug, {}).get(system.name, ""),
            )

    def _entry_field(
        self, effect: TestSetEffect, system: NamedSystem, follows: bool
    ) -> forms.Field:
        choices = [("", "As chosen for all" if follows else "Choose"), (LEAVE_OUT, "Leave it out")]
        if not system.candidates:
            choices.append((ADD, "Add it as an entry that is only rated"))
        choices += map(_as_choice, system.candidates or effect.board.active)
        name = system.name[:LONGEST_NAME]
        where = f" in {effect.test_set}" if len(self._plan.effects) > 1 else ""
        what = "could be several entries" if system.candidates else "is no entry"
        if system.is_plain:
            what = "is now an entry"
        return forms.ChoiceField(label=f"“{name}” {what}{where}", choices=choices)

    def _ask_about_all(self) -> None:
        plan, chosen = self._plan, self._plan.answers.official
        choices = [("", "Keep the present one")]
        for metric in plan.files.metrics:
            label = plan.answer_for(metric).label or metric[:LONGEST_LABEL] or "These scores"
            choices.append((field_name("metric", metric), label))
        official = forms.ChoiceField(label="Official metric", choices=choices)
        self._add(
            _MORE, "official", official, "" if chosen is None else field_name("metric", chosen)
        )
        if any(one.before for described in plan.descriptions.values() for one in described):
            label = "Remove all earlier scores by these metrics"
            where = _ASKED if plan.answers.replace else _MORE
            self._add(where, "replace", forms.BooleanField(label=label), plan.answers.replace)


def _with_address(test_set: TestSet) -> str:
    return test_set.slug if test_set.title == test_set.slug else f"{test_set} ({test_set.slug})"


def _as_choice(entry: Submission) -> tuple[str, str]:
    return str(entry.pk), f"{entry} ({entry.team}), no. {entry.pk}"

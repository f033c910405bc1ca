"""The page that a rater's link opens: each of their open rounds, and what they can do in it."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.text import Truncator

from leaderboard.models import Passage, Rater
from leaderboard.rating import progress
from leaderboard.rating.progress import RaterProgress, WorkState
from leaderboard.web.presenters.rating_guide import RatingGuide
from leaderboard.web.presenters.rating_screen import screen_url
from scoring.wording import counted

# Only the latest passages are listed with their first words, as each has to be loaded for that.
_MOST_WITH_WORDS = 20
_LONGEST_OPENING = 60

_WHY_NO_WORK = {
    WorkState.WITH_OTHERS: "There is nothing for you at the moment. Other raters are at work on "
    "the rest, and some of it may come free, so look in again later.",
    WorkState.NONE_LEFT: "There is nothing left for you to rate. Thank you!",
    # To give the reason would tell them whose systems the round has.
    WorkState.OWN_TEAM: "There is nothing for you to rate here.",
}


@dataclass(frozen=True)
class OwnPassage:
    number: int
    url: str
    opening: str
    is_finished: bool


@dataclass(frozen=True)
class OwnRound:
    token: str
    progress: RaterProgress
    heading: str

    @cached_property
    def guide(self) -> RatingGuide:
        return RatingGuide(self.progress.round_rater.round)

    @property
    def why_no_work(self) -> str:
        return _WHY_NO_WORK.get(self.progress.state, "")

    @property
    def has_begun(self) -> bool:
        return bool(self.progress.items_answered)

    @property
    def passages_left(self) -> int:
        return self.progress.passages_free + (self.progress.held is not None)

    @property
    def summary(self) -> str:
        """Return what the rater has done, and how much there still is."""
        sentences = []
        if self.has_begun:
            texts = counted(self.progress.items_answered, "text")
            passages = counted(self.progress.passages_finished, "passage")
            sentences.append(f"You have scored {texts} and finished {passages}.")
        if left := self.passages_left:
            verb = "is" if left == 1 else "are"
            sentences.append(f"{counted(left, 'passage')} {verb} left, shared among the raters.")
        return " ".join(sentences)

    @cached_property
    def passages(self) -> list[OwnPassage]:
        """Return the passages that the rater has had, the latest first."""
        assignments = list(self.progress.round_rater.assignments.all())
        latest = [assignment.passage_id for assignment in assignments[-_MOST_WITH_WORDS:]]
        openings = {
            passage.pk: Truncator(passage.sources[0]).chars(_LONGEST_OPENING)
            for passage in Passage.objects.filter(pk__in=latest).only("sources")
        }
        passages = [
            OwnPassage(
                number,
                screen_url(self.token, assignment.pk, 1),
                openings.get(assignment.passage_id, ""),
                is_finished=assignment.finished_at is not None,
            )
            for number, assignment in enumerate(assignments, 1)
        ]
        return passages[::-1]


@dataclass(frozen=True)
class RaterStartPage:
    rater: Rater
    token: str

    @cached_property
    def rounds(self) -> list[OwnRound]:
        """Return the open rounds, and first those that have work for the rater.

        Their names could name systems, so they go by their languages and, if need be, by a number.
        """
        shown = [one for one in self._progress if one.may_revise]
        languages = [RatingGuide(one.round_rater.round).languages for one in shown]
        rounds = []
        for index, (one, heading) in enumerate(zip(shown, languages, strict=True)):
            if languages.count(heading) > 1:
                heading += f", round {languages[: index + 1].count(heading)}"
            rounds.append(OwnRound(self.token, one, heading))
        return sorted(rounds, key=lambda own: not own.progress.has_work)

    @property
    def why_no_round(self) -> str:
        states = {one.state for one in self._progress}
        if WorkState.PAUSED in states:
            return "The organizers have paused the rating. Your answers are kept."
        if WorkState.CLOSED in states:
            return "The organizers have closed the rating. Thank you for your work!"
        return "There is nothing for you to rate at the moment."

    @cached_property
    def _progress(self) -> list[RaterProgress]:
        return progress.of_rater(self.rater)

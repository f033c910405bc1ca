"""The strategies of `deadheat decode`: which options each has, and which search it runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import click

from leaderboard.cli.offline.options import was_given
from scoring.decoding import Hypothesis, Model, Sampler, beam_search, greedy, sample

_SAMPLING_OPTIONS = ("temperature", "top_k", "top_p", "epsilon", "seed")
OPTIONS_BY_STRATEGY = {
    "greedy": (),
    "beam": ("width", "exponent", "early_stop", "n_best"),
    "sample": (*_SAMPLING_OPTIONS, "n_best"),
    "mbr": (*_SAMPLING_OPTIONS, "samples", "metric_name"),
}


@dataclass(frozen=True)
class Strategy:
    """The chosen strategy, with the values of the options of all strategies."""

    name: str
    width: int
    exponent: float
    early_stop: bool
    n_best: int | None
    temperature: float
    top_k: int | None
    top_p: float
    epsilon: float
    seed: int
    samples: int

    def check(self) -> None:
        """Refuse options that do not fit, so that nobody waits for a model only to be refused."""
        self._refuse_other_options()
        if self.name == "beam" and self.n_best and self.n_best > self.width:
            raise click.UsageError(f"--n-best can be at most --width, which is {self.width}.")
        self._sampler()  # A sampler checks its settings when it is made.

    @property
    def hypotheses(self) -> int:
        """Return how many hypotheses the search extends at once for each segment."""
        if self.name == "beam":
            return self.width
        if self.name == "mbr":
            return self.samples
        return self.n_best or 1

    def search(
        self, model: Model, places: Sequence[int], max_length: int
    ) -> list[list[Hypothesis]]:
        """Return the hypotheses for each of the model's inputs, which have these `places`.

        A segment's place in the source is part of its seed, so batching changes no sample.
        """
        if self.name == "greedy":
            found = greedy(model, len(places), max_length=max_length)
            return [[hypothesis] for hypothesis in found]
        if self.name == "beam":
            return beam_search(
                model,
                len(places),
                width=self.width,
                exponent=self.exponent,
                max_length=max_length,
                early_stop=self.early_stop,
            )
        seeds = [(self.seed, at) for at in places]
        return sample(model, seeds, self.hypotheses, sampler=self._sampler(), max_length=max_length)

    def _sampler(self) -> Sampler:
        return Sampler(self.temperature, self.top_k, self.top_p, self.epsilon)

    def _refuse_other_options(self) -> None:
        of_any_strategy = {name for names in OPTIONS_BY_STRATEGY.values() for name in names}
        of_others = of_any_strategy.difference(OPTIONS_BY_STRATEGY[self.name])
        for option in click.get_current_context().command.params:
            if option.name in of_others and was_given(option.name):
                flag = option.opts[-1]
                raise click.UsageError(f"{flag} has no effect with --strategy {self.name}.")

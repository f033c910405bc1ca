"""Ways to get an output from a model: greedy and beam search, sampling, minimum Bayes risk."""

from scoring.decoding.beams import beam_search
from scoring.decoding.consensus import mbr
from scoring.decoding.model import Hypothesis, Model, Prefixes
from scoring.decoding.sampling import Sampler, greedy, sample

__all__ = ["Hypothesis", "Model", "Prefixes", "Sampler", "beam_search", "greedy", "mbr", "sample"]

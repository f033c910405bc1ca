"""`deadheat decode`: a sequence-to-sequence model's output for each line of a source."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import click

from leaderboard.cli.offline.console import print_result, progress, warn
from leaderboard.cli.offline.metric_options import similarity_options
from leaderboard.cli.offline.options import FILE, gathered
from leaderboard.cli.offline.strategies import OPTIONS_BY_STRATEGY, Strategy
from scoring import formats, pretrained
from scoring.decoding import Hypothesis, mbr, nbest
from scoring.errors import InputError
from scoring.metrics import Metric

if TYPE_CHECKING:
    from scoring.decoding.seq2seq import Seq2Seq

_EXAMPLES = """\b
Examples:
  deadheat decode --model google-t5/t5-small --strategy beam \\
      --prefix "translate English to German: " source.txt > beam.txt
  deadheat decode --model ./my-model --strategy mbr -m chrf --epsilon 0.02 source.txt
"""
_number = partial(click.option, show_default=True, type=float, metavar="X")
_count = partial(click.option, show_default=True, type=click.IntRange(min=1), metavar="N")


@dataclass(frozen=True)
class _ModelOptions:
    """Which model to run, and how. These options hold for every strategy."""

    model_name: str
    device: str
    prefix: str
    source_lang: str | None
    first_token: str | None
    max_length: int
    batch_size: int


@click.command("decode", epilog=_EXAMPLES, short_help="Translate or summarize with a model.")
@click.argument("source", type=FILE)
@click.option(
    "--model", "model_name", required=True, help="A Hugging Face model's name, or a folder."
)
@click.option(
    "--strategy",
    "name",
    type=click.Choice(list(OPTIONS_BY_STRATEGY)),
    default="greedy",
    show_default=True,
)
@click.option("--prefix", default="", help="Text to put before each source.")
@click.option(
    "--source-lang", metavar="CODE", help="For a multilingual model, such as NLLB's fra_Latn."
)
@click.option("--first-token", help="A token to start with, such as NLLB's deu_Latn.")
@_count("--max-length", default=256, help="The most tokens in an output.")
@_count("--batch-size", default=64, help="Hypotheses that the model extends at once.")
@click.option("--device", default="cpu", show_default=True, help="Such as cuda or mps.")
@_count("--width", default=4, help="Beam: hypotheses kept at each step.")
@_number("--exponent", default=1.0, help="Beam: score = log-probability / length ** X.")
@click.option(
    "--early-stop/--no-early-stop",
    default=True,
    help="Beam: end once --width hypotheses are finished, or go on while a better one is possible.",
)
@_count("--n-best", help="Beam and sample: write N candidates a segment, with scores.")
@_number("--temperature", default=1.0, help="Sampling: below 1 favours likely tokens.")
@_count("--top-k", help="Sampling: keep the N likeliest tokens.")
@_number("--top-p", default=1.0, help="Sampling: keep the likeliest tokens up to this mass.")
@_number("--epsilon", default=0.0, help="Sampling: drop tokens less likely than this.")
@_count("--seed", default=12345, type=click.IntRange(min=0), help="Sampling: the seed.")
@_count("--samples", default=30, help="MBR: how many to choose from.")
@similarity_options
@gathered("options", _ModelOptions)
@gathered("strategy", Strategy)
def command(source: str, options: _ModelOptions, strategy: Strategy, metric: Metric) -> None:
    """Write one line for each segment of SOURCE, ready to submit. Needs the `neural` extra."""
    strategy.check()
    segments = _read_source(source)
    model = _load(options)
    _warn_of_languages(model, options)
    encoded = _encode(model, segments, options.prefix)
    _check_lengths(model, encoded, source)
    decoded = _decode(model, encoded, strategy, options)

    blank = [Hypothesis((model.eos,), log_prob=0, score=0)]  # A blank source stays blank.
    found = [decoded.get(at, blank) for at in range(len(segments))]
    pools = [_texts(model, hypotheses) for hypotheses in found]
    chosen = mbr(pools, metric) if strategy.name == "mbr" else [0] * len(pools)
    _warn_of_cuts([hypotheses[at] for hypotheses, at in zip(found, chosen, strict=True)], model.eos)
    if strategy.n_best:
        lines = _n_best_lines(pools, found, strategy.n_best)
    else:
        lines = [pool[at] for pool, at in zip(pools, chosen, strict=True)]
    print_result("".join(f"{line}\n" for line in lines))


def _read_source(path: str) -> list[str]:
    limits = formats.Limits.from_environment()
    file, as_text = formats.File.from_path(path), formats.Selection(source_is="text")
    segments = formats.read_test_set(file, selection=as_text, limits=limits).sources
    if not segments:
        raise InputError(f"{path} holds no source text.")
    return segments


def _load(options: _ModelOptions) -> "Seq2Seq":
    pretrained.require("deadheat decode")
    # This is imported late, because it needs torch, which is optional and slow to load.
    from scoring.decoding.seq2seq import Seq2Seq

    return Seq2Seq(options.model_name, options.device, options.first_token, options.source_lang)


def _warn_of_languages(model: "Seq2Seq", options: _ModelOptions) -> None:
    """Say what a multilingual model was not told, as it would translate wrongly without a word."""
    if model.source_lang and options.source_lang is None:
        warn(
            f"The model takes the source to be in {model.source_lang}. "
            "Name its language with --source-lang."
        )
    if model.lacks_target_lang:
        warn(
            "The model is not told which language to write. Give --first-token one of its tokens "
            f"for languages, which include {model.language_tokens_like(options.first_token or '')}."
        )


def _encode(model: "Seq2Seq", segments: Sequence[str], prefix: str) -> dict[int, list[int]]:
    """Return the tokens of each segment that is not blank, by its place in the source."""
    places = [at for at, text in enumerate(segments) if text.strip()]
    if not places:
        return {}
    tokens = model.encode([prefix + segments[at] for at in places])
    return dict(zip(places, tokens, strict=True))


def _check_lengths(model: "Seq2Seq", encoded: dict[int, list[int]], path: str) -> None:
    """Refuse the longest segment if it has more tokens than the model has positions."""
    if not encoded or not model.positions:
        return
    longest = max(encoded, key=lambda at: len(encoded[at]))
    if len(encoded[longest]) > model.positions:
        raise InputError(
            f"{path}, segment {longest + 1}: {len(encoded[longest]):,} tokens, where the model "
            f"takes {model.positions:,} at most. Split the segment."
        )


def _decode(
    model: "Seq2Seq", encoded: dict[int, list[int]], strategy: Strategy, options: _ModelOptions
) -> dict[int, list[Hypothesis]]:
    """Return the hypotheses for each encoded segment, by its place in the source.

    The longest go first. That way, segments of like length share a batch, and a lack of memory
    shows at once.
    """
    longest_first = sorted(encoded, key=lambda at: -len(encoded[at]))
    per_batch = max(1, options.batch_size // strategy.hypotheses)
    max_length = options.max_length
    if model.output_positions:
        max_length = min(max_length, model.output_positions - len(model.start))
    decoded: dict[int, list[Hypothesis]] = {}
    tokens_done = 0
    tokens_in_all = sum(map(len, encoded.values()))
    with progress("Decoding") as report:
        for first in range(0, len(longest_first), per_batch):
            places = longest_first[first : first + per_batch]
            sources = [encoded[at] for at in places]
            found = strategy.search(model.given(sources), places, max_length)
            decoded.update(zip(places, found, strict=True))
            tokens_done += sum(map(len, sources))
            report(tokens_done / tokens_in_all)
    return decoded


def _texts(model: "Seq2Seq", hypotheses: Sequence[Hypothesis]) -> list[str]:
    return [model.text(hypothesis.tokens) for hypothesis in hypotheses]


def _warn_of_cuts(outputs: Sequence[Hypothesis], eos: int) -> None:
    cut = [number for number, output in enumerate(outputs, 1) if output.tokens[-1] != eos]
    if cut:
        warn(f"--max-length cut {len(cut):,} of the outputs short, first that of segment {cut[0]}.")


def _n_best_lines(pools: list[list[str]], found: list[list[Hypothesis]], count: int) -> list[str]:
    lines = []
    for segment, (texts, hypotheses) in enumerate(zip(pools, found, strict=True)):
        for text, hypothesis in zip(texts[:count], hypotheses[:count], strict=True):
            lines.append(nbest.line(segment, text, hypothesis))
    return lines

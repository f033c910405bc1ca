"""`deadheat decode`: a sequence-to-sequence model's output for each line of a source."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from leaderboard.cli.offline.console import print_result, progress, warn
from leaderboard.cli.offline.evaluation import FILE
from leaderboard.cli.offline.metric_options import similarity_options
from scoring import formats, pretrained
from scoring.decoding import Hypothesis, Model, Sampler, beam_search, greedy, mbr, nbest, sample
from scoring.errors import InputError
from scoring.metrics import Metric

if TYPE_CHECKING:
    from scoring.decoding.seq2seq import Seq2Seq

# From a model, the places of its inputs in the source, and a length limit.
Search = Callable[[Model, Sequence[int], int], list[list[Hypothesis]]]

_SAMPLING = ("temperature", "top_k", "top_p", "epsilon", "seed")
_OWN_OPTIONS = {
    "greedy": (),
    "beam": ("width", "exponent", "early_stop", "n_best"),
    "sample": (*_SAMPLING, "n_best"),
    "mbr": (*_SAMPLING, "samples", "metric_name"),
}
_EXAMPLES = """\b
Examples:
  deadheat decode --model google-t5/t5-small --strategy beam \\
      --prefix "translate English to German: " source.txt > beam.txt
  deadheat decode --model ./my-model --strategy mbr -m chrf --epsilon 0.02 source.txt
"""
_number = partial(click.option, show_default=True, type=float, metavar="X")
_count = partial(click.option, show_default=True, type=click.IntRange(min=1), metavar="N")


@click.command("decode", epilog=_EXAMPLES, short_help="Translate or summarize with a model.")
@click.argument("source", type=FILE)
@click.option("--model", "name", required=True, help="A Hugging Face model's name, or a folder.")
@click.option(
    "--strategy", type=click.Choice(list(_OWN_OPTIONS)), default="greedy", show_default=True
)
@click.option("--prefix", default="", help="Text to put before each source.")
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
def command(source: str, strategy: str, metric: Metric, **given: Any) -> None:
    """Write one line for each segment of SOURCE, ready to submit. Needs the `neural` extra."""
    _refuse_other_options(strategy)
    search, rows = _search(strategy, given)
    limits = formats.Limits.from_environment()
    sources = formats.read_test_set(formats.File.from_path(source), [], limits=limits).sources
    if not sources:
        raise InputError(f"{source} holds no source text.")
    pretrained.require("deadheat decode")
    from scoring.decoding.seq2seq import Seq2Seq

    model = Seq2Seq(given["name"], given["device"], given["first_token"])
    found = [[Hypothesis((model.eos,), 0, 0)] for _ in sources]  # a blank source stays blank
    texts = {at: given["prefix"] + text for at, text in enumerate(sources) if text.strip()}
    each = max(1, given["batch_size"] // rows)
    for at, hypotheses in _run(model, search, texts, each, given["max_length"], source):
        found[at] = hypotheses
    pools = [[model.text(hypothesis.tokens) for hypothesis in one] for one in found]
    chosen = mbr(pools, metric) if strategy == "mbr" else [0] * len(pools)
    if cut := [at + 1 for at, one in enumerate(found) if one[chosen[at]].tokens[-1] != model.eos]:
        warn(f"--max-length cut {len(cut):,} of the outputs short, first that of segment {cut[0]}.")
    lines = [pool[at] for pool, at in zip(pools, chosen, strict=True)]
    if given["n_best"]:
        lines = [
            nbest.line(at, text, hypothesis)
            for at, one in enumerate(found)
            for text, hypothesis in zip(pools[at][: given["n_best"]], one, strict=False)
        ]
    print_result("".join(f"{line}\n" for line in lines))


def _refuse_other_options(strategy: str) -> None:
    context = click.get_current_context()
    others = {name for names in _OWN_OPTIONS.values() for name in names}
    for option in context.command.params:
        is_set = context.get_parameter_source(str(option.name)) != ParameterSource.DEFAULT
        if is_set and option.name in others.difference(_OWN_OPTIONS[strategy]):
            raise click.UsageError(f"{option.opts[-1]} has no effect with --strategy {strategy}.")


def _search(strategy: str, given: dict[str, Any]) -> tuple[Search, int]:
    """The search, and how many hypotheses it has for each input."""
    if strategy == "greedy":
        return lambda model, places, limit: [
            [one] for one in greedy(model, len(places), max_length=limit)
        ], 1
    if strategy == "beam":
        if (given["n_best"] or 1) > given["width"]:
            raise click.UsageError(f"--n-best can be at most --width, which is {given['width']}.")
        options = {name: given[name] for name in ("width", "exponent", "early_stop")}
        return lambda model, places, limit: beam_search(
            model, len(places), max_length=limit, **options
        ), given["width"]
    sampler = Sampler(*(given[name] for name in _SAMPLING[:-1]))
    count = given["samples"] if strategy == "mbr" else given["n_best"] or 1
    return lambda model, places, limit: sample(
        model, [(given["seed"], at) for at in places], count, sampler=sampler, max_length=limit
    ), count


def _run(
    model: "Seq2Seq", search: Search, texts: dict[int, str], each: int, limit: int, source: str
) -> Iterator[tuple[int, list[Hypothesis]]]:
    """Longest first: sources of like length share a batch, and a lack of memory shows at once."""
    ids = dict(zip(texts, model.encode(list(texts.values())) if texts else [], strict=True))
    order = sorted(ids, key=lambda at: -len(ids[at]))
    if order and model.positions:
        limit = min(limit, model.positions - len(model.start))
        if (longest := len(ids[order[0]])) > model.positions:
            raise InputError(
                f"{source}, segment {order[0] + 1}: {longest:,} tokens, where the model takes "
                f"{model.positions:,} at most. Split the segment."
            )
    done, total = 0, sum(map(len, ids.values()))
    with progress("Decoding") as report:
        for first in range(0, len(order), each):
            places = order[first : first + each]
            batch = model.given([ids[at] for at in places])
            yield from zip(places, search(batch, places, limit), strict=True)
            done += sum(len(ids[at]) for at in places)
            report(done / total)

"""The options that choose metrics and significance tests, for every command that has them."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

import click

from leaderboard.cli.offline.lang_option import lang_option
from leaderboard.cli.offline.options import (
    Command,
    Decorator,
    gathered,
    take_settings,
    with_options,
)
from scoring.errors import InputError
from scoring.metrics import SMOOTHING, TOKENIZERS, Metric, MetricOptions, get_metric
from scoring.metrics.inputs import check_as_similarity


def _choice(flag: str, choices: Sequence[str], default: str | None, help: str) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(flag, type=kind, default=default, show_default=True, help=help)


_METRICS_OPTION = click.option(
    "-m",
    "--metrics",
    "metric_lists",
    metavar="NAME,...",
    multiple=True,
    default=["bleu,chrf"],
    show_default=True,
    help="Any of bleu, chrf, chrf++, ter, wer, cer, rouge1, rouge2, rougeL, rougeLsum, or a "
    "plug-in. A ROUGE name is F1 unless it ends in -recall or -precision.",
)
_SIMILARITY_OPTION = click.option(
    "-m",
    "--metric",
    "metric_name",
    metavar="NAME",
    default="rouge1",
    show_default=True,
    help="MBR's similarity: any metric of `deadheat score`, such as rougeL, chrf or bleu.",
)
# Each of these sets the field of `MetricOptions` that has its name.
_SETTINGS_OPTIONS = [
    lang_option("Language of the outputs, like de, zh or the pair en-zh. Picks BLEU's tokenizer."),
    click.option(
        "--tokenize",
        metavar="NAME",
        help=f"BLEU's tokenizer: {', '.join(TOKENIZERS)}.  [default: by language]",
    ),
    click.option("--lowercase", is_flag=True, help="Ignore letter case in BLEU."),
    _choice("--smooth", SMOOTHING, MetricOptions.smooth, "BLEU's smoothing."),
    click.option(
        "--smooth-value", type=float, metavar="X", help="The constant for floor and add-k."
    ),
    _choice("--normalize", ["nfc"], None, "Bring all text to one Unicode form first."),
    _choice(
        "--rouge-tokenize",
        ["unicode", "ascii"],
        MetricOptions.rouge_tokenize,
        "ascii drops all other letters, as rouge-score does.",
    ),
    click.option("--stem", is_flag=True, help="Use Porter's English stemmer in ROUGE."),
    click.option(
        "--split-sentences", is_flag=True, help="Split lines into sentences for ROUGE-Lsum."
    ),
    click.option("--ter-case-sensitive", is_flag=True, help="Tell upper case from lower in TER."),
    click.option("--ter-normalized", is_flag=True, help="Split punctuation off words in TER."),
    click.option("--ter-no-punct", is_flag=True, help="Drop punctuation in TER."),
    click.option(
        "--ter-asian-support",
        is_flag=True,
        help="Extend those two to Chinese and Japanese text.",
    ),
    click.option("--wer-lowercase", is_flag=True, help="Ignore letter case in WER and CER."),
    click.option("--wer-no-punct", is_flag=True, help="Drop punctuation in WER and CER."),
]


def metric_options(command: Command) -> Command:
    """Pass the command `metrics: list[Metric]` and `options: MetricOptions`."""

    @wraps(command)
    def with_metrics(*, metric_lists: Sequence[str], options: MetricOptions, **others: Any) -> Any:
        names = ",".join(metric_lists).replace(",", " ").split()
        return command(metrics=choose_metrics(names, options), options=options, **others)

    return metric_list_options(with_metrics)


def metric_list_options(command: Command) -> Command:
    """Pass the command `options: MetricOptions`, and `metric_lists` as they were typed."""
    with_settings = gathered("options", MetricOptions)(command)
    return with_options([_METRICS_OPTION, *_SETTINGS_OPTIONS], with_settings)


def similarity_options(command: Command) -> Command:
    """Pass the command `metric: Metric`, by which MBR compares candidates."""

    @wraps(command)
    def with_metric(*, metric_name: str, **arguments: Any) -> Any:
        options = take_settings(arguments, MetricOptions)
        metric = get_metric(metric_name, options)
        check_as_similarity(metric)  # This comes before any model is loaded.
        return command(metric=metric, **arguments)

    return with_options([_SIMILARITY_OPTION, *_SETTINGS_OPTIONS], with_metric)


def method_options(command: Command) -> Command:
    """Pass the command `method: Method`."""
    # This is imported late, so that `score` starts without it.
    from scoring.inference import AVERAGES, CORRECTIONS, TESTS, UNITS, Method

    options = [
        _choice(
            "--average",
            list(AVERAGES),
            Method.average,
            "domains scores each domain and takes their mean, as WMT does.",
        ),
        _choice(
            "--test",
            list(TESTS),
            Method.test,
            "koehn and shifted are one-sided, and err at about twice alpha. wilcoxon is WMT24's "
            "test, which called equal systems different in 33 to 57% of trials on ratings.",
        ),
        _choice(
            "--unit",
            list(UNITS),
            Method.unit,
            "What to resample. auto takes documents if there are 30 or more.",
        ),
        _choice(
            "--correction",
            list(CORRECTIONS),
            Method.correction,
            "max-t makes alpha hold for all pairs at once.",
        ),
        click.option(
            "--alpha",
            metavar="A",
            default=Method.alpha,
            show_default=True,
            help="A difference is significant when p is at most this.",
        ),
        click.option(
            "--resamples",
            metavar="B",
            default=Method.resamples,
            show_default=True,
            help="More resamples give finer p-values.",
        ),
        click.option(
            "--seed",
            metavar="S",
            default=Method.seed,
            show_default=True,
            help="Seed of the resamples.",
        ),
    ]
    return with_options(options, gathered("method", Method)(command))


def choose_metrics(names: Sequence[str], options: MetricOptions) -> list[Metric]:
    """Return the named metrics in their order, each once."""
    if not names:
        raise InputError("-m names no metric. Give a list such as bleu,chrf.")
    metrics = [get_metric(name, options) for name in names]
    return list({metric.name: metric for metric in metrics}.values())

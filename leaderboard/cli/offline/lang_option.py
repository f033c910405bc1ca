"""The option `--lang`, which takes a language or a pair of languages."""

import click

from leaderboard.cli.offline.console import warn
from leaderboard.cli.offline.options import Decorator
from scoring.formats.common.languages import scripts_of
from scoring.formats.common.messages import shown
from scoring.languages import other_reading, parse_language, split_pair, target_language
from scoring.metrics import default_tokenizer


def lang_option(help: str) -> Decorator:
    """Pass the command `lang`, which for a pair is its target."""
    return click.option("--lang", metavar="CODE", default="", callback=_target, help=help)


def _target(context: click.Context, parameter: click.Parameter, lang: str) -> str:
    if lang and (doubt := _doubt_about(lang)):
        warn(f"--lang {shown(lang)} {doubt}")
    return target_language(lang)


def _doubt_about(lang: str) -> str:
    """Return the rest of a sentence on how `lang` is taken, if a mistake there could matter."""
    target, other = target_language(lang), other_reading(lang)
    language = parse_language(target)
    if not language.code and not language.script:
        return "is no language that is known. Give a code such as de, zh-TW or zho_Hans."
    if not other:
        return ""
    if split_pair(lang) and default_tokenizer(other) != default_tokenizer(target):
        return f"is taken as a pair with the target {target}. For a region, write {other}."
    if not split_pair(lang) and scripts_of(other) != scripts_of(target):
        return f"is taken as one language with its region. For the target of a pair, write {other}."
    return ""

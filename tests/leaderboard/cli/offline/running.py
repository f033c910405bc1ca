"""Running `deadheat` in this process, through its real entry point."""

import json
from pathlib import Path

from click.testing import CliRunner

from leaderboard.cli import main


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run_json(*arguments, stdin=None):
    result = run(*arguments, "--format", "json", stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments, stdin=None):
    result = run(*arguments, stdin=stdin)
    assert result.exit_code != 0 and result.stdout == ""
    return result.stderr

"""The command tunes its process for a quick start, but not the process of another program."""

import gc
import os

import pytest
from click.testing import CliRunner

from leaderboard.cli import main

SPINNING = "OPENBLAS_THREAD_TIMEOUT"


@pytest.fixture
def frozen(monkeypatch):
    """Note each freeze in place of making it, with whether the collector was running then."""
    calls = []
    monkeypatch.setattr(gc, "freeze", lambda: calls.append(gc.isenabled()))
    monkeypatch.setattr(os, "environ", {})
    return calls


def test_an_offline_command_pauses_the_collector_only_while_it_imports(frozen):
    main(["rank", "--help"], standalone_mode=False)
    assert frozen == [False]
    assert gc.isenabled()
    assert SPINNING in os.environ


def test_a_users_own_setting_stays(frozen):
    os.environ[SPINNING] = "30"
    main(["score", "--help"], standalone_mode=False)
    assert os.environ[SPINNING] == "30"


def test_nothing_is_tuned_inside_another_program_or_for_other_commands(frozen):
    assert CliRunner().invoke(main, ["rank", "--help"]).exit_code == 0
    main(["submit", "--help"], standalone_mode=False)
    assert not frozen
    assert SPINNING not in os.environ

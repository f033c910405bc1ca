import sys
from types import SimpleNamespace

import pytest

from leaderboard.cli.offline import console


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(console, "time", clock)
    return clock


def test_a_warning_cannot_steer_the_terminal(capsys):
    console.warn("a\x1b[2J\nb")
    assert capsys.readouterr() == ("", "Warning: a\\x1b[2J\\nb\n")


def test_a_log_gets_a_line_of_progress_every_ten_seconds(clock, capsys):
    with console.progress("Scoring") as report:
        for second in range(1, 26):
            clock.now = second
            report(second / 25)
    assert capsys.readouterr() == ("", "Scoring: 40%\nScoring: 80%\n")


@pytest.mark.parametrize(("seconds", "shown"), [(0.5, False), (2, True)])
def test_a_terminal_gets_a_bar_unless_the_run_is_short(seconds, shown, clock, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    with console.progress("Scoring") as report:
        clock.now = seconds
        report(0.5)
    out, err = capsys.readouterr()
    assert (out, "50%" in err) == ("", shown)

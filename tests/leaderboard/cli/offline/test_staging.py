import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from leaderboard.cli.offline.staging import staged
from scoring.errors import InputError
from tests.leaderboard.cli.offline.running import run_json


def tree(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_text() for p in folder.rglob("*")}


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "old").write_text("before")
    return [tmp_path / "old", tmp_path / "a" / "b" / "new", tmp_path / "last"]


def test_files_appear_together_at_the_end(tmp_path, targets):
    with staged(targets, []) as streams:
        for stream in streams.values():
            stream.write(b"after")
        assert [path.exists() for path in targets] == [True, False, False]
    written = dict.fromkeys(["old", "a/b/new", "last"], "after")
    assert tree(tmp_path) == {"a": False, "a/b": False, **written}


def test_an_interruption_leaves_everything_as_it_was(tmp_path, targets):
    with pytest.raises(KeyboardInterrupt), staged(targets, []) as streams:
        streams[targets[0]].write(b"after")
        raise KeyboardInterrupt
    assert tree(tmp_path) == {"old": "before"}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_told_to_stop_leaves_no_draft(tmp_path, name):
    for side in ("src", "ref"):
        (tmp_path / side).write_text("".join(f"{side} {number}\n" for number in range(20)))
    code = f"""
import signal
from leaderboard.cli import main
from leaderboard.cli.offline import staging
signal.signal(signal.{name}, signal.SIG_DFL)
staging._move_into_place = lambda *_: signal.raise_signal(signal.{name})
main()
"""
    arguments = [
        "sample",
        tmp_path / "src",
        tmp_path / "ref",
        "--size",
        "5",
        "--out",
        tmp_path / "o",
    ]
    result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert sorted(tree(tmp_path)) == ["ref", "src"]
    assert result.returncode == 128 + getattr(signal, name), result.stderr


def test_a_command_runs_in_a_thread_that_cannot_handle_signals(tmp_path):
    text = tmp_path / "text"
    text.write_text("One line of five words.\n")
    with ThreadPoolExecutor() as threads:
        in_a_thread = threads.submit(run_json, "score", "-r", text, text).result()
    assert in_a_thread == run_json("score", "-r", text, text)


def test_a_failure_at_the_last_file_takes_the_others_back(tmp_path, targets, monkeypatch):
    def rename(path, target, real=Path.rename):
        if target == targets[-1]:
            raise OSError("disk full")
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(OSError, match="disk full"), staged(targets, []):
        pass
    assert tree(tmp_path) == {"old": "before"}


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_another_name(tmp_path, targets, link):
    link(tmp_path / "alias", targets[0])
    with pytest.raises(InputError, match="overwrite an input"):
        staged(targets, [tmp_path / "alias"]).__enter__()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["x", "y/../x"], "Two results"),
        (["x/y", "x"], "Two results"),
        (["."], "not a regular file"),
        (["new/x", "old/x"], "not a folder"),
    ],
)
def test_places_that_cannot_work_are_refused(tmp_path, targets, names, cause):
    with pytest.raises(InputError, match=cause):
        staged([tmp_path / name for name in names], []).__enter__()
    assert tree(tmp_path) == {"old": "before"}

"""However the work is cut and shared, the statistics are the same."""

import os
import pickle
import random
import subprocess
import sys
import time
from functools import partial

import pytest
from numpy.testing import assert_array_equal

from scoring import InputError
from scoring.metrics import blocks, compute, compute_statistics, get_metric, workers

METRICS = [get_metric(name) for name in ("bleu", "chrf++", "ter", "rouge2", "rougeL", "rougeLsum")]


def text(seed, longest=9):
    draw = random.Random(seed)
    words = ["a", "b", "sea", "3.5", "ü,", "\n"]
    return [" ".join(draw.choices(words, k=draw.randrange(longest))) for _ in range(25)]


REFERENCES, OUTPUTS = [text(1), text(2)], [text(3), text(4, longest=20), [""] * 25]


@pytest.fixture(scope="module")
def whole():
    return [list(map(metric.prepare(REFERENCES), OUTPUTS)) for metric in METRICS]


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("size", [1, 70])
def test_blocks_change_nothing(monkeypatch, whole, size):
    monkeypatch.setattr(compute, "BLOCK_CHARACTERS", size)
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", size)
    monkeypatch.setattr(blocks, "KEPT_CHARACTERS", 300)
    monkeypatch.setattr(blocks, "_BATCH_CHARACTERS", 20 * size)
    assert_same(compute_statistics(METRICS, REFERENCES, OUTPUTS, jobs=1), whole)
    assert_same([list(map(metric.index(REFERENCES), OUTPUTS)) for metric in METRICS], whole)


def test_several_processes_give_what_one_gives(monkeypatch, whole):
    monkeypatch.setattr(compute, "BLOCK_CHARACTERS", 150)
    monkeypatch.setattr(compute, "_SECONDS_PER_WORKER", 1e-9)
    here, steps = [], []

    def take(waiting, take=workers._take):
        # This process holds back, or it would be done before a worker has started.
        if workers.threading.current_thread() is workers.threading.main_thread():
            return None
        return take(waiting)

    monkeypatch.setattr(workers, "_take", take)
    monkeypatch.setattr(blocks.BlockMetric, "prepare", lambda *arguments: here.append(arguments))
    found = compute_statistics(
        METRICS, REFERENCES, OUTPUTS, jobs=3, progress=lambda *step: steps.append(step)
    )
    assert_same(found, whole)
    assert not here
    assert steps == [(done, len(steps)) for done in range(1, len(steps) + 1)]


def test_text_that_is_sent_to_a_worker_arrives_whole_and_does_not_grow_here():
    segments = [f"{start} Grüße \ud800😀"[:size] for start, size in enumerate((0, 7, 20))]
    sizes = list(map(sys.getsizeof, segments))
    assert pickle.loads(pickle.dumps(compute._Segments(segments))) == segments
    assert list(map(sys.getsizeof, segments)) == sizes


def test_small_work_starts_no_process(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert len(compute_statistics(METRICS[:2], REFERENCES, OUTPUTS, jobs=8)) == 2


@pytest.mark.parametrize("outputs", [OUTPUTS, []])
def test_other_work_is_done_once_and_before_any_scoring(outputs):
    events = []
    compute_statistics(
        METRICS[:1],
        REFERENCES,
        outputs,
        progress=lambda *step: events.append(step),
        meanwhile=lambda: events.append("other"),
    )
    assert events == (["other", (1, 1)] if outputs else ["other"])


def test_a_worker_goes_ahead_during_other_work_and_is_stopped_if_that_fails(tmp_path):
    marker = tmp_path / "started"

    def wait_and_fail():
        deadline = time.monotonic() + 60
        while not marker.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        raise InputError("The other work failed.")

    with pytest.raises(InputError, match="other work"):
        list(workers.run_in_processes(lambda number: marker.touch, 2, 2, wait_and_fail))
    assert marker.exists()
    assert not any(isinstance(one, workers._ChildProcess) for one in workers.threading.enumerate())


@pytest.fixture
def started(monkeypatch):
    processes = []

    def start(start=workers._start_process):
        processes.append(start())
        return processes[-1]

    monkeypatch.setattr(workers, "_start_process", start)
    return processes


@pytest.mark.parametrize("is_used", [True, False])
def test_a_worker_that_was_started_early_is_the_only_one_and_ends(started, is_used):
    with compute.worker_started_early(METRICS, 10**8, jobs=2):
        assert len(started) == 1
        if is_used:
            found = workers.run_in_processes(lambda n: partial(abs, -n), 2, 2)
            assert sorted(found) == [(0, 0), (1, 1)]
    [process] = started
    assert process.returncode is not None


@pytest.mark.parametrize(("characters", "jobs"), [(10**5, 8), (10**9, 1)])
def test_no_worker_starts_early_for_small_work_or_one_job(started, characters, jobs):
    with compute.worker_started_early(METRICS[:2], characters, jobs):
        assert not started


def die_in_a_worker(number, parent, marker):
    if os.getpid() != parent:
        marker.touch()
        os._exit(1)
    deadline = time.monotonic() + 60
    while not marker.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return number * number


def test_the_work_of_a_worker_that_dies_is_done_again(tmp_path):
    def call(number):
        return partial(die_in_a_worker, number, os.getpid(), tmp_path / "died")

    assert sorted(workers.run_in_processes(call, 4, 2)) == [(0, 0), (1, 1), (2, 4), (3, 9)]
    assert (tmp_path / "died").exists()


def test_the_work_is_done_when_no_worker_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert list(workers.run_in_processes(lambda n: partial(abs, -n), 2, 2)) == [(0, 0), (1, 1)]


@pytest.mark.parametrize("name", ["bleu", "chrf++", "rouge2", "rougeL", "rougeLsum"])
def test_one_very_long_segment_is_scored(name):
    segment = " ".join(f"w{number % 5000}" for number in range(30_000))
    metric = get_metric(name)
    assert metric.score(metric.index([[segment]])([segment])[0]) == pytest.approx(100)


def test_an_index_refuses_an_output_of_another_length():
    with pytest.raises(InputError, match="2 given, 25 expected"):
        METRICS[0].index(REFERENCES)(["a", "b"])

"""Work is shared between this process and a few new ones.

`multiprocessing` either forks, which is unsafe beside threads and on macOS, or imports the
user's script again, which needs a main guard. These workers are plain subprocesses that import
only this package, and they end when their pipe closes, so none outlives its parent for long.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Generic, TypeVar

from scoring.memory import keep_freed_memory

T = TypeVar("T")

_START = (
    "import gc, sys; sys.path[:] = sys.argv[1:]; gc.disable(); "  # Imports leave little garbage.
    "from scoring.metrics.workers import serve; gc.freeze(); gc.enable(); serve()"
)
_READY = b"ready\n"
_PIPE_BYTES = 1 << 20  # Linux allows any user this much.
_spare: list[subprocess.Popen[bytes]] = []


def run_in_processes(
    call: Callable[[int], Callable[[], T]],
    count: int,
    processes: int,
    meanwhile: Callable[[], None] = lambda: None,
) -> Generator[tuple[int, T], None, None]:
    """Yield `number, call(number)()` for each number below `count`, in any order.

    This process works too, and does again whatever a worker failed at. So an error is raised
    here as it would be without workers, and the result is whole even if none could start.
    It calls `meanwhile` as soon as it has started them, and only then joins in.
    """
    waiting = deque(range(count))
    finished: SimpleQueue[tuple[int, T | None]] = SimpleQueue()
    workers: list[_ChildProcess[T]] = []
    try:
        if _can_start_python():
            with suppress(OSError, RuntimeError):
                for _ in range(processes - 1):
                    workers.append(_ChildProcess(call, waiting, finished))
                    workers[-1].start()
        meanwhile()
        for _ in range(count):
            number, result = _next_in_line(waiting, finished)
            if result is None:
                result = call(number)()
            yield number, result
    finally:
        waiting.clear()
        for worker in workers:
            worker.stop()


@contextmanager
def spare_process() -> Iterator[None]:
    """Start a process now, for the first worker of this context. It is for one thread alone."""
    if _can_start_python():
        with suppress(OSError):
            _spare.append(_start_process())
    try:
        yield
    finally:
        if _spare:
            with _spare.pop() as unused:
                unused.kill()


def _next_in_line(
    waiting: deque[int], finished: SimpleQueue[tuple[int, T | None]]
) -> tuple[int, T | None]:
    """Return a number with a worker's result for it, or with None if this process must do it.

    Results that are ready come first. This waits for one only when no work is left to take.
    """
    if finished.empty():
        number = _take(waiting)
        if number is not None:
            return number, None
    return finished.get()


class _ChildProcess(threading.Thread, Generic[T]):
    """A subprocess, and the thread that feeds it."""

    def __init__(
        self,
        call: Callable[[int], Callable[[], T]],
        waiting: deque[int],
        finished: SimpleQueue[tuple[int, T | None]],
    ) -> None:
        super().__init__(daemon=True)
        self._call, self._waiting, self._finished = call, waiting, finished
        self._process = _spare.pop() if _spare else _start_process()

    def run(self) -> None:
        """Hand the worker one piece of work at a time, until none is left or it fails at one."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        _enlarge(answers)
        has_started = any(line.endswith(_READY) for line in answers)
        if not has_started:
            return
        while (number := _take(self._waiting)) is not None:
            try:
                requests.write(pickle.dumps(self._call(number), pickle.HIGHEST_PROTOCOL))
                requests.flush()
                self._finished.put((number, pickle.load(answers)))
            except Exception:
                self._finished.put((number, None))
                return

    def stop(self) -> None:
        self._process.kill()
        if self.is_alive():
            self.join()
        # Leaving the block closes the pipes and waits for the process.
        with suppress(OSError), self._process:
            pass


def serve() -> None:
    """Do the parent's work in a worker, until the first error. The end of the input is one."""
    keep_freed_memory()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints is no answer.
    answers.write(_READY)
    while True:
        answers.flush()
        work = pickle.load(sys.stdin.buffer)
        answers.write(pickle.dumps(work(), pickle.HIGHEST_PROTOCOL))


def _start_process() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # A worker multiplies no matrices, and idle BLAS threads spin at the start.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _enlarge(pipe: IO[bytes]) -> None:
    """Let a whole answer fit in the pipe, where the system allows that.

    After each read the feeding thread waits for its turn to run Python, and the worker with it.
    """
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _can_start_python() -> bool:
    """Say whether `sys.executable` is a Python. In a frozen or embedding program it is not."""
    program = os.path.basename(sys.executable or "").lower()  # noqa: PTH119
    return program.startswith(("python", "pypy")) and not getattr(sys, "frozen", False)

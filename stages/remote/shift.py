"""A run's allowance of network time, and the threads that spend it."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
_END = object()
# For each source; its pacer decides how many of them may have a request under way.
THREADS = 6


class Shift:
    """Counts time awake: a laptop's sleep uses none of it."""

    def __init__(self, hours: float) -> None:
        self.hours = hours
        self._ends = time.monotonic() + hours * 3600
        self.cancelled = threading.Event()

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self._ends - time.monotonic())

    def side_by_side(self, work: Callable[[T], object], tasks: Iterable[T], threads: int) -> None:
        """Take the tasks in order, lazily. An error in one, or Ctrl-C, stops all and is raised."""
        queue, lock = iter(tasks), threading.Lock()
        errors: list[BaseException] = []

        def drain() -> None:
            try:
                while not self.cancelled.is_set():
                    with lock:
                        task = next(queue, _END)
                    if task is _END:
                        return
                    work(task)  # type: ignore[arg-type]
            except BaseException as error:
                errors.append(error)
                self.cancelled.set()

        # Daemons, unlike an executor's threads, so that a hung request cannot keep Ctrl-C waiting.
        workers = [threading.Thread(target=drain, daemon=True) for _ in range(threads)]
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                worker.join()
        except BaseException:
            self.cancelled.set()
            grace_ends = time.monotonic() + 2  # for answers in flight to be kept
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join(max(0.0, grace_ends - time.monotonic()))
            raise
        if errors:
            raise errors[0]

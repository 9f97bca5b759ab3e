"""Runs network tasks side by side, until they end or the deadline is cancelled."""

import threading
import time
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import TypeVar

from gleanery.http.deadline import Deadline

T = TypeVar("T")
_END = object()
# Each source gets at least this many threads; its pacer decides how many may have a request under way.
THREADS = 6
_MOST_THREADS = 33


def run_in_threads(deadline: Deadline, work: Callable[[T], object], tasks: Iterable[T], threads: int) -> None:
    """Work through the tasks in order, lazily. An error in a task, or Ctrl-C, stops them all and is raised."""
    queue, lock = iter(tasks), threading.Lock()
    errors: list[BaseException] = []
    # Wait on events, because a thread whose `join` was interrupted looks as if it had ended.
    ends: list[threading.Event] = []

    def start() -> None:
        finished = threading.Event()
        # A daemon, unlike an executor's threads, so that a hung request cannot keep Ctrl-C waiting.
        threading.Thread(target=drain, args=(finished,), daemon=True).start()
        ends.append(finished)

    def drain(finished: threading.Event) -> None:
        try:
            while not deadline.cancelled.is_set():
                with lock:
                    if (task := next(queue, _END)) is _END:
                        return
                    if len(ends) < min(threads, _MOST_THREADS):
                        start()
                work(task)  # type: ignore[arg-type]
        except BaseException as error:
            errors.append(error)
            deadline.cancel()
        finally:
            finished.set()

    try:
        if first := list(islice(queue, 1)):  # most days have few tasks, or none
            queue = chain(first, queue)
            with lock:
                start()
        for finished in ends:  # the list grows meanwhile
            # A signal that lands on another thread is only seen once the main thread wakes.
            while not finished.wait(0.2):
                pass
    except BaseException:
        deadline.cancel()
        grace_ends = time.monotonic() + 2  # for answers in flight to be kept
        for finished in ends:
            finished.wait(max(0.0, grace_ends - time.monotonic()))
        raise
    if errors:
        raise errors[0]

"""Runs independent tasks, on this machine's cores or on a Dask cluster, behind one interface."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from gleanery.garbage import collect_garbage_seldom
from gleanery.model.errors import GleaneryError, MissingExtraError

T = TypeVar("T")
R = TypeVar("R")
_WORTH_STARTING = 5000  # records


def in_order(executor: Executor, work: Callable[[T], R], tasks: Iterable[T], ahead: int) -> Iterator[R]:
    """Map like `Executor.map`, but with few tasks and results in memory at a time."""
    running: deque[Future[R]] = deque()
    try:
        for task in tasks:
            running.append(executor.submit(work, task))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


class Workers:
    """A pool of workers, started when first needed. A task must be picklable, and safe to run twice."""

    def __init__(
        self, scheduler: str | None = None, jobs: int | None = None, *, worth_starting: int = _WORTH_STARTING
    ) -> None:
        self.worth_starting = worth_starting  # a load of fewer records is small
        self._scheduler = scheduler
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._count = jobs or cores or 1
        self._stack = ExitStack()
        self._executor: Executor | None = None
        self._cluster_errors: tuple[type[BaseException], ...] = ()

    def close(self) -> None:
        """Stop the workers. They start again if they are needed again."""
        self._stack.close()
        self._executor = None

    def map(self, work: Callable[[T], R], tasks: Iterable[T], *, is_small: bool = False) -> Iterator[R]:
        """Yield each task's result in order.

        Work that `is_small` is done in this process, since starting others would take longer.
        """
        if not self._scheduler and (is_small or self._count == 1):
            yield from map(work, tasks)
            return
        self._executor = self._executor or self._start()
        try:
            yield from in_order(self._executor, work, tasks, self._count + 1)
        except BrokenExecutor:
            raise GleaneryError(
                "A worker process died, perhaps for lack of memory. Try a smaller --jobs."
            ) from None
        except self._cluster_errors as error:
            raise GleaneryError(
                f"The Dask cluster at {self._scheduler} broke off ({type(error).__name__}). "
                "Nothing stored is harmed; see the cluster's logs, and run the command again."
            ) from None

    def _start(self) -> Executor:
        if not self._scheduler:
            # Spawned, not forked: a fork would inherit the workspace's lock and its open databases.
            context = multiprocessing.get_context("spawn")
            return self._stack.enter_context(ProcessPoolExecutor(self._count, context, _serve_parent))
        try:
            from distributed import Client, KilledWorker
            from distributed.client import ClosedClientError
        except ImportError:
            raise MissingExtraError("--scheduler needs Dask", "dask") from None
        try:
            client = self._stack.enter_context(Client(self._scheduler, timeout=20, set_as_default=False))  # type: ignore[no-untyped-call]
            client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError) as error:
            raise GleaneryError(f"No Dask workers answered at {self._scheduler}: {error}") from None
        self._cluster_errors = (KilledWorker, CancelledError, ClosedClientError)
        self._count = sum(client.nthreads().values()) * 2
        executor: Executor = client.get_executor(pure=False)
        return executor


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

"""Faults that wait for a matching request."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar, Unpack

from gleanery.sandbox.wire import Request

KINDS = ("single", "batch", "listing", "count", "search", "delete", "other")

T = TypeVar("T")


class Match(TypedDict, total=False):
    """Which requests a fault strikes."""

    kind: str  # one of KINDS
    when: str | Callable[[Request], bool]  # text in the decoded URL, or a test
    skip: int  # matching requests to let through first
    times: int | None  # None: until healed


def is_match(when: str | Callable[[Request], bool], request: Request) -> bool:
    return when(request) if callable(when) else when in request.text


@dataclass
class Fault(Generic[T]):
    effect: T
    kind: str | None = None
    when: str | Callable[[Request], bool] = ""
    skip: int = 0
    times: int | None = None
    struck: int = 0

    def strikes(self, request: Request) -> bool:
        if self.struck == self.times or self.kind not in (None, request.kind):
            return False
        if not is_match(self.when, request):
            return False
        if self.skip:
            self.skip -= 1
            return False
        self.struck += 1
        return True


class Faults(Generic[T]):
    """Faults of one sort. They queue: a request meets the first that still strikes."""

    def __init__(self) -> None:
        self._waiting: list[Fault[T]] = []

    def add(self, effect: T, default_times: int | None, **match: Unpack[Match]) -> Fault[T]:
        if match.get("kind", KINDS[0]) not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}")
        match.setdefault("times", default_times)
        self._waiting.append(fault := Fault(effect, **match))
        return fault

    def first(self, request: Request) -> T | None:
        return next((fault.effect for fault in self._waiting if fault.strikes(request)), None)

    def every(self, request: Request) -> list[T]:
        return [fault.effect for fault in self._waiting if fault.strikes(request)]

    def clear(self) -> None:
        self._waiting.clear()


class Gate:
    """Holds a request unanswered, so that a test can act while the client waits."""

    def __init__(self) -> None:
        self._reached = threading.Event()
        self._open = threading.Event()

    def __call__(self, request: Request) -> None:
        self._reached.set()
        self._open.wait()

    def wait(self, timeout: float = 60) -> None:
        if not self._reached.wait(timeout):
            raise TimeoutError("no request reached the gate")

    def release(self) -> None:
        self._open.set()

"""What every stand-in service shares: a log, limits, and the faults that any HTTP service can have."""

import gzip
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http.client import responses
from typing import ClassVar, Unpack

from gleanery.sandbox import damage
from gleanery.sandbox.documents import Document
from gleanery.sandbox.faults import Fault, Faults, Gate, Match
from gleanery.sandbox.log import Exchange, Log
from gleanery.sandbox.throttle import UNTHROTTLED_RATE, Throttle
from gleanery.sandbox.wire import Refusal, Reply, Request, html_reply

Hook = Callable[[Request], object]
Damage = Callable[[Reply], Reply]


class Service(ABC):
    name: ClassVar[str]  # also the prefix that it is mounted under

    def __init__(self, throttled: bool) -> None:
        self.url = ""
        self.throttled = throttled
        self.latency = 0.0  # seconds; without some, requests hardly ever overlap
        self.gzip = False  # off, since on loopback it only costs time
        self.log = Log()
        self.lock = threading.RLock()
        self.throttle = Throttle()
        self._in_flight = 0
        self._gates: list[Gate] = []
        self._hooks: Faults[Hook] = Faults()
        self._stand_ins: Faults[Reply] = Faults()
        self._damage: Faults[Damage] = Faults()

    @abstractmethod
    def classify(self, request: Request) -> str:
        """Return the request's kind, for the log and for matching faults."""

    @abstractmethod
    def answer(self, request: Request, in_flight: int) -> Reply:
        """Return the healthy service's reply. This runs under the lock, and may raise a Refusal."""

    def limit_headers(self, request: Request, reply: Reply) -> dict[str, str]:
        """Return the headers in which the service states its limits, on errors too."""
        return {}

    def rate_setting(self) -> Document:
        """Return the setting that lifts a client's own limit, where this service has none."""
        return {} if self.throttled else {"requests_per_second": UNTHROTTLED_RATE}

    def summary(self) -> Document:
        return self.log.summary()

    def respond(self, request: Request) -> Reply:
        arrived = time.monotonic()  # before the lock, which another's large reply may hold
        request.kind = self.classify(request)
        with self.lock:
            self._in_flight += 1
            self.log.append(exchange := Exchange(request, arrived, self._in_flight))
            hooks = self._hooks.every(request)
        try:
            for hook in hooks:
                hook(request)
            with self.lock:
                self.throttle.arrived = arrived
                reply = self._reply(request, exchange.in_flight)
            if self.latency:
                time.sleep(max(0.0, arrived + self.latency - time.monotonic()))
        finally:
            # Before the reply is written, or a client's next request could overtake the count.
            with self.lock:
                self._in_flight -= 1
        exchange.status, exchange.records = reply.status, reply.records
        return reply

    def _reply(self, request: Request, in_flight: int) -> Reply:
        try:
            reply = self._stand_ins.first(request) or self.answer(request, in_flight)
        except Refusal as refusal:
            reply = refusal.reply
        reply = replace(reply, headers=self.limit_headers(request, reply) | reply.headers)
        if spoil := self._damage.first(request):
            return spoil(reply)
        if self.gzip and "gzip" in request.headers.get("accept-encoding", ""):
            reply.body = gzip.compress(reply.body, 1)
            reply.headers["Content-Encoding"] = "gzip"
        return reply

    def reply_with(self, reply: Reply, **match: Unpack[Match]) -> Fault[Reply]:
        return self._stand_ins.add(reply, 1, **match)

    def fail(self, status: int, retry_after: int | str | None = None, **match: Unpack[Match]) -> Fault[Reply]:
        reply = html_reply(status, f"{status} {responses.get(status, 'Error')}")
        if retry_after is not None:
            reply.headers["Retry-After"] = str(retry_after)
        return self.reply_with(reply, **match)

    def outage(self, **match: Unpack[Match]) -> Fault[Reply]:
        """Hang up without a reply, until healed."""
        return self._stand_ins.add(Reply(0, hang_up=True), None, **match)

    def html_body(self, **match: Unpack[Match]) -> Fault[Reply]:
        return self.reply_with(html_reply(200, "upstream unavailable"), **match)

    def empty_body(self, **match: Unpack[Match]) -> Fault[Reply]:
        return self.reply_with(Reply(200), **match)

    def cut_body(self, honest_length: bool = False, **match: Unpack[Match]) -> Fault[Damage]:
        """Send half the body. With `honest_length`, only parsing can tell."""
        return self._damage.add(partial(damage.cut, honest_length=honest_length), 1, **match)

    def endless_body(self, **match: Unpack[Match]) -> Fault[Damage]:
        return self._damage.add(damage.endless, 1, **match)

    def drip_body(self, seconds: float = 0.05, **match: Unpack[Match]) -> Fault[Damage]:
        """Send a byte at a time, each soon enough to defeat a read timeout."""
        return self._damage.add(partial(damage.dripping, seconds=seconds), 1, **match)

    def set_header(self, name: str, value: str | None = None, **match: Unpack[Match]) -> Fault[Damage]:
        """Send a header with another value, or without a value leave it out, until healed."""
        return self._damage.add(partial(damage.with_header, name=name, value=value), None, **match)

    def limit_urls(self, length: int) -> Fault[Reply]:
        """Answer 414 to a longer URL, until healed."""
        return self.fail(414, when=lambda request: len(request.target) > length, times=None)

    def before(self, hook: Hook, **match: Unpack[Match]) -> Fault[Hook]:
        """Call `hook(request)` before answering. It may change the data, or block."""
        return self._hooks.add(hook, 1, **match)

    def hold(self, **match: Unpack[Match]) -> Gate:
        self._gates.append(gate := Gate())
        self.before(gate, **match)
        return gate

    def heal(self) -> None:
        """End every fault."""
        with self.lock:
            for faults in (self._hooks, self._stand_ins, self._damage):
                faults.clear()
            while self._gates:
                self._gates.pop().release()

"""One membership of a group: the work that the hub has handed out, and the answers to it."""

from __future__ import annotations

import struct
import threading
from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from . import _events, _wire
from ._errors import Reason, SluiceError
from ._events import Gap
from ._source import Source, millis

if TYPE_CHECKING:
    from ._subscriber import Subscriber

HANDLED, FAILED, UNTRIED = range(3)
_LEAST_DEFAULT_HOLD = 60
_MAX_IN_FLIGHT = 4096
_MAX_ERROR_BYTES = 512


class Work(NamedTuple):
    item: bytes | Gap
    epoch: int
    attempt: int
    key: bytes  # It is empty for a gap that the client found itself.
    connection: int  # An answer counts only on the connection that brought the work.


class Terms(NamedTuple):
    group: str
    max_in_flight: int
    ack_timeout: float
    backoff: float
    ordered: bool

    def encode(self) -> bytes:
        if not 1 <= self.max_in_flight <= _MAX_IN_FLIGHT:
            raise ValueError(f"max_in_flight is {self.max_in_flight}, and must be from 1 to {_MAX_IN_FLIGHT}")
        if not (self.ack_timeout > 0 and self.backoff > 0):
            raise ValueError(f"ack_timeout is {self.ack_timeout} and backoff {self.backoff}; both must be above zero")
        times = millis("ack_timeout", self.ack_timeout), millis("backoff", self.backoff)
        name = _wire.text(_wire.checked("group's name", self.group, _wire.MAX_NAME))
        return name + struct.pack(">IQQ?", self.max_in_flight, *times, self.ordered)


class Membership(Source):
    def __init__(
        self, owner: Subscriber, terms: Terms, patterns: Sequence[str], from_start: bool, hold: float | None
    ) -> None:
        usual = owner.link.address.hold if hold is None else hold
        super().__init__(owner, patterns, from_start, None, max(usual, _LEAST_DEFAULT_HOLD) if hold is None else hold)
        self.group = terms.group
        self.queue: deque[Work] = deque()
        self.handlers: list[int] = []  # The threads that are handling its work now.
        self.closed_here = False
        self._terms = terms.encode() + struct.pack(">Q", millis("hold", usual))  # How long it holds after a cut.
        self._connection = 0

    def request(self, hub: _wire.Welcome) -> None:
        if not hub.features & _wire.GROUPS:
            self.fail(_wire.unsupported("groups"))
        elif not self.ended:
            self.send(_wire.JOIN, self.wish(self.window(hub)) + self._terms)

    def on_frame(self, kind: int, body: _wire.Fields, hub: _wire.Welcome) -> None:
        if kind == _wire.JOIN_REFUSED:
            self.fail(body.failure())
        elif kind == _wire.JOINED:
            self._on_joined(body.number(8), hub)
        elif kind == _wire.WORK:
            key, attempt, first = body.unpack(">8sBB")
            if first:
                self.envelopes.abandon()
            for envelope in self.envelopes.feed(body.rest()):
                self._add(envelope, attempt, key)
        elif kind == _wire.LOSS:
            key, cause, lost = body.unpack(">8sBq")
            self._add(_events.gap_of(cause, None if lost < 0 else lost), 1, key)
        elif kind == _wire.RECALL:
            self._give_back()

    def begin(self) -> Work:
        self.handlers.append(threading.get_ident())
        self.owner.on_taken(self)
        return self.queue.popleft()

    def finish(self, work: Work, outcome: int, error: str) -> None:
        self.handlers.remove(threading.get_ident())
        self._answer(work, outcome, error)
        self._leave_if_done()

    def on_publish(self) -> None:
        if self.live:
            self.send(_wire.PUBLISHES)

    def on_cut(self) -> None:
        super().on_cut()
        self._connection += 1
        self.queue = deque(work for work in self.queue if not work.key)

    def close(self, why: SluiceError) -> None:
        """It leaves only once its running handlers have answered, so that their events do not go to others too."""
        if not self.ended:
            self.ended, self.closed_here = why, why.reason is Reason.CLOSED
            self.send(_wire.RECALL)
        self._give_back()
        self.queue.clear()
        self._leave_if_done()
        self.owner.link.monitor.notify()

    def _on_joined(self, group_id: int, hub: _wire.Welcome) -> None:
        # The count field of a JOIN that resumes holds the group's id.
        lost_group = self.start == _wire.RESUME and group_id != self.count
        self.start, self.epoch, self.count, self.live = _wire.RESUME, hub.epoch, group_id, True
        if lost_group and not self.queue:
            self._add(Gap("hub_restarted", None), 1, b"")
        if self.publishes:
            self.on_publish()

    def _add(self, item: bytes | Gap, attempt: int, key: bytes) -> None:
        work = Work(item, self.epoch, attempt, key, self._connection)
        if self.ended:
            self._answer(work, UNTRIED)
        else:
            self.queue.append(work)

    def _give_back(self) -> None:
        for work in self.queue:
            self._answer(work, UNTRIED)
        self.queue = deque(work for work in self.queue if not work.key)

    def _answer(self, work: Work, outcome: int, error: str = "") -> None:
        if work.key and work.connection == self._connection:
            # Cutting the bytes may split a character, which decoding then drops.
            reason = error.encode(errors="replace")[:_MAX_ERROR_BYTES].decode(errors="ignore").encode()
            self.send(_wire.ANSWER, work.key + bytes([outcome]) + (_wire.text(reason) if outcome == FAILED else b""))

    def _leave_if_done(self) -> None:
        if self.ended and not self.handlers and self.id in self.owner.sources:
            self.send(_wire.LEAVE)
            self.fail(self.ended)

"""The pull connection's side: moves queued events to the hub, across cuts."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from copy import copy
from typing import NamedTuple

from . import _encode, _wire
from ._errors import Reason, SluiceError
from ._link import Link
from ._receipt import Outcomes, Receipt
from ._room import Room

_BATCH_BYTES = 1 << 18
_CHUNK_BYTES = _wire.MAX_FRAME - 1
_OVERHEAD_BYTES = 200  # About what Python needs to hold a queued event.


class _Queued(NamedTuple):
    serial: int
    data: bytes
    has_headers: bool
    consumer: bool
    receipt: Receipt


class Publisher:
    """The monitor guards it."""

    role = _wire.PULL

    def __init__(self, link: Link, room: Room) -> None:
        self.outcomes = Outcomes(link)
        self._link = link
        self._room = room
        self._ended: SluiceError | None = None
        self._serial = 0
        self._sent: deque[_Queued] = deque()
        self._unsent: deque[_Queued] = deque()
        self._offset = 0  # How much of the first unsent event is out.
        self._doubtful = 0  # How many of the queued events the hub may have, from this connection or an earlier one.
        self._epoch = self._session = self._settled = 0
        self._hub_is_closing = False

    def add(self, tag: str, payload: bytes, headers: Mapping[str, str] | None, consumer: bool) -> Receipt:
        link = self._link
        limit = link.hub.max_event_size if link.hub else _wire.MAX_EVENT
        if len(payload) > limit:
            message = f"the event {tag!r:.80} has {len(payload)} bytes and the limit is {limit}"
            raise SluiceError(Reason.TOO_LARGE, f"{message}; split it, or raise maxEventSize on the hub")
        data = _encode.head_of(tag, len(payload), headers) + payload
        timeout = link.address.publish_timeout
        if not link.monitor.wait_for(lambda: self._ended or link.denial() or self._room.admits(consumer), timeout):
            message = f"the queue had no room for {timeout:g} s (publishTimeout); {link.diagnosis()}"
            raise SluiceError(Reason.QUEUE_FULL, message)
        if refusal := self._ended or link.denial():
            raise copy(refusal)
        self._serial += 1
        event = _Queued(self._serial, data, bool(headers), consumer, Receipt(self.outcomes))
        self._unsent.append(event)
        self._room.charge(consumer, len(data) + _OVERHEAD_BYTES)
        link.wake()
        return event.receipt

    def drain(self, timeout: float) -> bool:
        """Waits until the events queued so far have their outcomes, and says whether they do."""
        last = self._serial
        queues = self._sent, self._unsent
        return self._link.monitor.wait_for(lambda: all(queue[0].serial > last for queue in queues if queue), timeout)

    def session(self) -> tuple[int, int, int]:
        return self._epoch, self._session, self._settled

    def on_welcome(self, hub: _wire.Welcome) -> None:
        if (hub.epoch, hub.session) != (self._epoch, self._session):
            self._fail_doubtful("the hub restarted, or forgot this client,")
            self._epoch, self._session, self._settled = hub.epoch, hub.session, 0
        self._room.log_size = hub.log_size
        self._hub_is_closing = False

    def output(self, now: float) -> bytes:
        hub = self._link.hub
        stream = bytearray()
        while hub and self._unsent and not self._hub_is_closing and len(stream) < _BATCH_BYTES:
            event = self._unsent[0]
            if event.has_headers and not hub.features & _wire.HEADERS:
                self._finish(self._unsent.popleft(), _wire.unsupported("headers"))
                self._link.monitor.notify()
                continue
            stream += event.data[self._offset : self._offset + _BATCH_BYTES]
            self._offset += _BATCH_BYTES
            if self._offset >= len(event.data):
                self._sent.append(self._unsent.popleft())
                self._offset = 0
                self._doubtful = max(self._doubtful, len(self._sent))
        chunks = (bytes(stream[at : at + _CHUNK_BYTES]) for at in range(0, len(stream), _CHUNK_BYTES))
        frames = b"".join(_wire.frame(_wire.PUBLISH, chunk) for chunk in chunks)
        return frames and frames + _wire.frame(_wire.SYNC)

    def due(self) -> float:
        return math.inf

    def farewell(self) -> bytes:
        return b""

    def on_frame(self, kind: int, body: _wire.Fields) -> bool:
        if kind not in (_wire.ACK, _wire.REFUSED):
            return False
        if self._ended or self._hub_is_closing:
            return True
        number = body.number(8)
        if number > self._settled + len(self._sent):
            raise _wire.violation(f"the hub answers for event {number}, which was not sent")
        refusal = body.failure() if kind == _wire.REFUSED else None
        while self._settled < number:
            self._settled += 1
            self._doubtful -= 1
            self._finish(self._sent.popleft(), refusal if self._settled == number else None)
        if kind == _wire.ACK and body.number(1):
            # A closing hub took nothing later, so the rest may go to the next hub.
            self._hub_is_closing = True
            self._doubtful = 0
        return True

    def on_cut(self) -> None:
        self._unsent.extendleft(reversed(self._sent))
        self._sent.clear()
        self._offset = 0

    def end(self, why: SluiceError) -> None:
        self._ended = self._ended or why
        diagnosis = self._link.diagnosis()
        self.on_cut()
        self._fail_doubtful(f"the bus closed ({diagnosis})")
        unsent = SluiceError(why.reason, f"the event was not sent: {why} ({diagnosis})")
        while self._unsent:
            self._finish(self._unsent.popleft(), unsent)

    def _fail_doubtful(self, cause: str) -> None:
        message = f"outcome unknown: {cause} before the event was confirmed; publish it anew if that is safe"
        failure = SluiceError(Reason.OUTCOME_UNKNOWN, message)
        for _ in range(self._doubtful):
            self._finish(self._unsent.popleft(), failure)
        self._doubtful = 0

    def _finish(self, event: _Queued, failure: SluiceError | None) -> None:
        self._room.refund(event.consumer, len(event.data) + _OVERHEAD_BYTES)
        self.outcomes.settle(event.receipt, failure)

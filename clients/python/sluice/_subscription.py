"""One subscription: what has arrived, and how much more may."""

from __future__ import annotations

import struct
import time
from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING

from . import _events, _wire
from ._errors import SluiceError
from ._events import Gap
from ._source import Source

if TYPE_CHECKING:
    from ._subscriber import Subscriber

# From this hold on, the hub keeps events until they are taken, and so must hear of that promptly.
_DURABLE_SECONDS = 60
_UNIX_EPOCH = datetime.fromtimestamp(0, timezone.utc)


class Subscription(Source):
    def __init__(
        self,
        owner: Subscriber,
        patterns: Sequence[str],
        from_start: bool,
        since: datetime | None,
        after: str | None,
        hold: float | None,
    ) -> None:
        super().__init__(owner, patterns, from_start, after, hold)
        if since is not None and since.utcoffset() is None:
            raise ValueError(f"since is {since}, without a time zone; give it one, such as timezone.utc")
        if since is not None and after is None:
            self.start, self.position = _wire.TIME, max(0, (since - _UNIX_EPOCH) // timedelta(milliseconds=1))
        # Each entry is an envelope or a gap, with the epoch and the position after it.
        self.queue: deque[tuple[bytes | Gap, int, int]] = deque()
        self.taken_to = self.epoch, self.position
        self.warnings: deque[str] = deque(maxlen=10)
        self._queued_events = self._queued_bytes = 0
        self._window = 0
        self._credit = self._reported_credit = 0

    def request(self, hub: _wire.Welcome) -> None:
        if self.start == _wire.TIME and not hub.features & _wire.START_TIME:
            self.fail(_wire.unsupported("start times"))
            return
        self._window = self.window(hub)
        self._credit = self._reported_credit = self._window - self._queued_bytes
        self.send(_wire.SUBSCRIBE, self.wish(max(0, self._credit)))

    def on_frame(self, kind: int, body: _wire.Fields, hub: _wire.Welcome) -> None:
        if kind == _wire.REJECTED:
            self.fail(body.failure())
        elif kind == _wire.SUBSCRIBED:
            self._on_subscribed(body, hub)
        elif not self.live:
            raise _wire.violation(f"the hub sends for subscription {self.id} before confirming it")
        elif kind == _wire.DELIVER:
            self._on_deliver(body.rest())
        elif kind == _wire.MARK:
            self.position, probe = body.unpack(">QB")
            self._advance()
            if probe:
                self._report(urgent=True)
        elif kind == _wire.GAP:
            self._on_gap(*body.unpack(">QQ"))
        elif kind == _wire.WARNING:
            self.warnings.append(body.text())
        elif kind == _wire.JAMMED:
            self.warnings.append("its consumer publishes more than it takes, which filled the log and used up its hold")

    def take(self) -> tuple[bytes | Gap, int]:
        """Removes the oldest entry, and returns it with its epoch."""
        item, epoch, position = self.queue.popleft()
        self.taken_to = epoch, position
        self._advance()
        if isinstance(item, bytes):
            self._queued_events -= 1
            self._queued_bytes -= len(item)
            self._credit += len(item)
        emptied = not self.queue and self.hold >= _DURABLE_SECONDS
        self._report(urgent=emptied or self._credit - self._reported_credit >= self._window // 4)
        return item, epoch

    def send_progress(self) -> None:
        if self.live:
            self._reported_credit = self._credit
            oldest = next((_events.millis_of(item) for item, _, _ in self.queue if isinstance(item, bytes)), 0)
            taken = min(self.taken_to[1], self.position) if self.taken_to[0] == self.epoch else 0
            numbers = self.position, self.count, max(0, self._credit), self._queued_events, oldest
            self.send(_wire.PROGRESS, struct.pack(">QQQQQBQ", *numbers, self.publishes, taken))

    def on_publish(self) -> None:
        self._report(urgent=True)

    def close(self, why: SluiceError) -> None:
        if not self.ended:
            self.send(_wire.UNSUBSCRIBE)
        self.queue.clear()
        self.fail(why)

    def _on_subscribed(self, body: _wire.Fields, hub: _wire.Welcome) -> None:
        self.position, cause = body.unpack(">QB")
        self.epoch, self.start, self.live = hub.epoch, _wire.RESUME, True
        if cause:
            self.queue.append((_events.gap_of(cause, None), self.epoch, self.position))
        self._advance()
        self._report(urgent=True)

    def _on_deliver(self, data: bytes) -> None:
        for envelope in self.envelopes.feed(data):
            self.position = _events.position_after(envelope)
            self.count += 1
            self._queued_events += 1
            self._queued_bytes += len(envelope)
            self.queue.append((envelope, self.epoch, self.position))
        self._report(urgent=False)

    def _on_gap(self, position: int, count: int) -> None:
        self._credit += self.envelopes.abandon()
        self.position = position
        if count > self.count:
            lost, self.count = count - self.count, count
            # Joining neighbours keeps the queue bounded while nobody polls.
            if self.queue and isinstance(last := self.queue[-1][0], Gap) and last.lost is not None:
                self.queue.pop()
                lost += last.lost
            self.queue.append((Gap("overrun", lost), self.epoch, position))
        self._advance()
        self._report(urgent=True)

    def _advance(self) -> None:
        """With nothing queued, the cursor also moves past the events that did not match."""
        if not self.queue:
            self.taken_to = self.epoch, self.position

    def _report(self, urgent: bool) -> None:
        if self.live:
            self.owner.report(self, time.monotonic(), urgent)

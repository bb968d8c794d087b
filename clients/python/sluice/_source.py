"""What subscriptions and memberships of groups have in common."""

from __future__ import annotations

import math
import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _wire
from ._errors import SluiceError
from ._events import EnvelopeReader

if TYPE_CHECKING:
    from ._subscriber import Subscriber

_MAX_PATTERN_BYTES = 16_000
_YEAR = 365 * 86_400


def millis(name: str, seconds: float) -> int:
    if not seconds >= 0:
        raise ValueError(f"{name} is {seconds}, and must be zero or more seconds")
    return math.ceil(min(seconds, _YEAR) * 1000)


class Source(ABC):
    """A stream of events that the hub is asked for on each connection. The monitor guards it."""

    def __init__(
        self, owner: Subscriber, patterns: Sequence[str], from_start: bool, after: str | None, hold: float | None
    ) -> None:
        self.owner = owner
        self.id = 0
        self.live = False
        self.ended: SluiceError | None = None
        self.publishes = False
        self.envelopes = EnvelopeReader()
        self.hold = owner.link.address.hold if hold is None else hold
        self._hold_ms = millis("hold", self.hold)
        self._patterns = [_wire.text(_wire.checked("pattern", pattern, _wire.MAX_TAG)) for pattern in patterns]
        size = sum(map(len, self._patterns))
        if not 0 < size <= _MAX_PATTERN_BYTES:
            raise ValueError(f"give at least one pattern, of {_MAX_PATTERN_BYTES} bytes at most in all, not {size}")
        self.start = _wire.OLDEST if from_start else _wire.NOW
        self.epoch = self.position = self.count = 0
        if after is not None:
            cursor = re.fullmatch("1-(?!0{16})([0-9a-f]{16})-([0-9a-f]{1,15})", after)
            if not cursor:
                raise ValueError(f"the cursor {after!r:.60} is not one that Sluice made; pass one unchanged")
            self.start, self.epoch, self.position = _wire.CURSOR, int(cursor[1], 16), int(cursor[2], 16)

    def send(self, kind: int, rest: bytes = b"") -> None:
        self.owner.send(_wire.frame(kind, struct.pack(">I", self.id) + rest))

    def window(self, hub: _wire.Welcome) -> int:
        return min(self.owner.link.address.window, hub.log_size // 16)

    def wish(self, credit: int) -> bytes:
        """The fields that SUBSCRIBE and JOIN share."""
        numbers = self.start, self.epoch, self.position, self.count, credit, self._hold_ms, len(self._patterns)
        return struct.pack(">BQQQQQH", *numbers) + b"".join(self._patterns)

    def fail(self, why: SluiceError) -> None:
        """Ends it. What it has queued can still be taken."""
        self.ended = self.ended or why
        self.on_cut()
        self.owner.forget(self)

    def on_cut(self) -> None:
        self.live = False
        self.envelopes.abandon()

    @abstractmethod
    def request(self, hub: _wire.Welcome) -> None:
        """Asks the hub for it, or to resume it."""

    @abstractmethod
    def on_frame(self, kind: int, body: _wire.Fields, hub: _wire.Welcome) -> None:
        """Takes a frame that bears its id."""

    @abstractmethod
    def on_publish(self) -> None:
        """Is told that a thread which takes its events has published."""

    @abstractmethod
    def close(self, why: SluiceError) -> None:
        """Ends it at the hub too, and drops what it has queued."""

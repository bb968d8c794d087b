"""The pub connection's side: keeps subscriptions and memberships open, across cuts."""

from __future__ import annotations

import itertools
import math
import struct
import threading
from copy import copy

from . import _wire
from ._errors import Reason, SluiceError
from ._link import Link
from ._room import Room
from ._source import Source
from ._subscription import Subscription

_REPORT_SECONDS = 0.1
_SUBSCRIPTION_FRAMES = _wire.SUBSCRIBED, _wire.REJECTED, _wire.DELIVER, _wire.MARK, _wire.GAP, _wire.JAMMED
_GROUP_FRAMES = _wire.JOINED, _wire.JOIN_REFUSED, _wire.WORK, _wire.LOSS, _wire.RECALL
_FRAMES_WITH_ID = {*_SUBSCRIPTION_FRAMES, *_GROUP_FRAMES, _wire.WARNING}


class Subscriber:
    """The monitor guards it. The link never stops reading for it, since credit bounds what can come."""

    role = _wire.PUB

    def __init__(self, link: Link, room: Room) -> None:
        self.link = link
        self.sources: dict[int, Source] = {}
        self._room = room
        self._ids = itertools.count(1)
        self._ended: SluiceError | None = None
        self._out = bytearray()
        self._unreported: set[Subscription] = set()
        self._report_at = math.inf
        self._this_thread = threading.local()

    def open(self, source: Source, timeout: float | None) -> None:
        """Returns when the source is live, or raises and leaves nothing behind."""
        link = self.link
        if self._ended:
            raise copy(self._ended)
        source.id = next(self._ids)
        self.sources[source.id] = source
        if link.hub:
            self._request(source, link.hub, len(self.sources))
        seconds = link.address.connect_timeout if timeout is None else timeout
        try:
            link.monitor.wait_for(lambda: source.start == _wire.RESUME or source.ended or link.denial(), seconds)
            if source.start != _wire.RESUME:
                message = f"the subscription was not confirmed within {seconds:g} s; {link.diagnosis()}"
                raise copy(source.ended or link.denial() or SluiceError(Reason.TIMEOUT, message))
        except BaseException:
            source.close(SluiceError(Reason.CLOSED, "the subscription was withdrawn"))
            raise

    def forget(self, source: Source) -> None:
        self.sources.pop(source.id, None)
        self.link.monitor.notify()

    def send(self, frame: bytes) -> None:
        """Nothing is kept for a later connection, on which every source starts with a new request."""
        if self.link.hub:
            self._out += frame
            self.link.wake()

    def report(self, subscription: Subscription, now: float, urgent: bool) -> None:
        self._unreported.add(subscription)
        due = now if urgent else now + _REPORT_SECONDS
        if due < self._report_at:
            self._report_at = due
            self.link.wake()

    def on_taken(self, source: Source) -> None:
        self._this_thread.source = source

    def on_publish(self) -> bool:
        """Says whether the publishing thread is a consumer."""
        source: Source | None = getattr(self._this_thread, "source", None)
        if source is None or source.id not in self.sources:
            return False
        if not source.publishes:
            source.publishes = True
            source.on_publish()
        return True

    def session(self) -> tuple[int, int, int]:
        return 0, 0, 0

    def on_welcome(self, hub: _wire.Welcome) -> None:
        for number, source in enumerate(list(self.sources.values()), start=1):
            self._request(source, hub, number)
        self.send(_wire.frame(_wire.RESUMED))

    def on_frame(self, kind: int, body: _wire.Fields) -> bool:
        if kind == _wire.THROTTLE:
            number = body.number(4)
            self._room.throttle(number != 0)
            if number:
                self.send(_wire.frame(_wire.THROTTLE, struct.pack(">I", number)))
        elif kind in _FRAMES_WITH_ID:
            source = self.sources.get(body.number(4))
            if source and self.link.hub:
                source.on_frame(kind, body, self.link.hub)
        else:
            return False
        return True

    def output(self, now: float) -> bytes:
        if now >= self._report_at:
            for subscription in self._unreported:
                subscription.send_progress()
            self._unreported.clear()
            self._report_at = math.inf
        return self.farewell()

    def due(self) -> float:
        return self._report_at

    def farewell(self) -> bytes:
        frames, self._out = bytes(self._out), bytearray()
        return frames

    def on_cut(self) -> None:
        self._out.clear()
        self._room.throttle(False)
        for source in list(self.sources.values()):
            source.on_cut()

    def end(self, why: SluiceError) -> None:
        self._ended = self._ended or why
        for source in list(self.sources.values()):
            source.close(why)

    def _request(self, source: Source, hub: _wire.Welcome, number: int) -> None:
        if number > hub.max_subscriptions:
            message = f"a client may have {hub.max_subscriptions} subscriptions; close some, or raise maxSubscriptions"
            source.fail(SluiceError(Reason.LIMIT, message))
        else:
            source.request(hub)

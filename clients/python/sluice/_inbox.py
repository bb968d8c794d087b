"""The user's end of a subscription."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from copy import copy

from ._errors import Reason, SluiceError
from ._events import Event, Gap, cursor_of, delivery_of
from ._subscription import Subscription

_log = logging.getLogger("sluice")


class Inbox:
    """A live subscription. It yields each matching event once, in the log's order, or a Gap in its place."""

    def __init__(self, subscription: Subscription) -> None:
        self._subscription = subscription
        self._monitor = subscription.owner.link.monitor

    @property
    def cursor(self) -> str:
        """The place up to which everything has been taken. It also moves past events that do not match."""
        with self._monitor:
            return cursor_of(*self._subscription.taken_to)

    def poll(self, timeout: float | None = None) -> Event | Gap | None:
        """Takes the next event or gap, or returns None after that many seconds. Raises once the inbox has ended."""
        subscription = self._subscription
        while subscription.warnings:
            _log.warning("A subscription at %s: %s", subscription.owner.link.address, subscription.warnings.popleft())
        with self._monitor:
            self._monitor.wait_for(lambda: subscription.queue or subscription.ended, timeout)
            if not subscription.queue:
                if subscription.ended:
                    raise copy(subscription.ended)
                return None
            item, epoch = subscription.take()
            subscription.owner.on_taken(subscription)
        return item if isinstance(item, Gap) else delivery_of(item, epoch)

    def __iter__(self) -> Iterator[Event | Gap]:
        """Goes on until the inbox or its bus is closed."""
        try:
            while item := self.poll():
                yield item
        except SluiceError as error:
            if error.reason is not Reason.CLOSED or self._monitor.inherited:
                raise

    def close(self) -> None:
        """Ends the subscription and drops what it has queued. Any thread may call."""
        if not self._monitor.inherited:
            with self._monitor:
                self._subscription.close(SluiceError(Reason.CLOSED, "the inbox is closed"))

    def __enter__(self) -> Inbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

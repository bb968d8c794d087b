"""The client of a hub."""

from __future__ import annotations

import os
import ssl
import threading
import time
from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import Any

from . import _encode
from ._address import Address
from ._connection import GOODBYE_SECONDS
from ._dialer import Dialer
from ._errors import Reason, SluiceError
from ._inbox import Inbox
from ._link import Link
from ._member import Member
from ._membership import Membership, Terms
from ._process import Monitor
from ._publisher import Publisher
from ._receipt import Receipt
from ._room import Room
from ._subscriber import Subscriber
from ._subscription import Subscription


def connect(address: str, *, ssl_context: ssl.SSLContext | None = None) -> Bus:
    """Connects to the hub at an address such as `unix:/run/acme/bus?name=worker`, within `connectTimeout`.

    With `lazy=true` it returns at once, and connects when the hub appears. An `ssl_context` takes the place of the
    settings `cert`, `key` and `ca`.
    """
    parsed = Address(address)
    bus = Bus(parsed, Dialer(parsed, ssl_context))
    try:
        if not parsed.lazy:
            bus._await_connection()
    except BaseException:
        bus.close()
        raise
    return bus


class Bus:
    """A client, made by `connect`. It is thread-safe and reconnects by itself. All times are in seconds."""

    def __init__(self, address: Address, dialer: Dialer) -> None:
        self._address = address
        self._monitor = Monitor()
        client_id, room = os.urandom(16), Room(address.queue_size)
        self._links = pull, pub = [Link(address, dialer, client_id, self._monitor) for _ in range(2)]
        pull.sibling, pub.sibling = pub, pull
        pull.side = self._publisher = Publisher(pull, room)
        pub.side = self._subscriber = Subscriber(pub, room)
        for link in self._links:
            link.thread.start()

    @property
    def connected(self) -> bool:
        """Whether the bus is connected now, leaving aside a connection that this client is not allowed."""
        with self._monitor:
            return any(link.hub for link in self._links) and all(link.hub or link.denial() for link in self._links)

    def publish(self, tag: str, data: Mapping[Any, Any] | bytes, headers: Mapping[str, str] | None = None) -> Receipt:
        """Queues an event, waiting at most `publishTimeout` for room. If this raises, the event was not queued.

        The data is a mapping, or one that is msgpack already, such as an event's `payload`.
        """
        payload = _encode.payload_of(data)
        with self._monitor:
            return self._publisher.add(tag, payload, headers, self._subscriber.on_publish())

    def flush(self, timeout: float | None = None) -> None:
        """Waits until all that was published has an outcome, and raises for failures that no receipt has reported.

        The timeout is `publishTimeout` by default. Timing out withdraws nothing.
        """
        seconds = self._address.publish_timeout if timeout is None else timeout
        with self._monitor:
            if not self._publisher.drain(seconds):
                message = f"events are unconfirmed after {seconds:g} s, and stay queued; {self._links[0].diagnosis()}"
                raise SluiceError(Reason.TIMEOUT, message)
            self._publisher.outcomes.raise_unreported()

    def subscribe(
        self,
        *patterns: str,
        from_start: bool = False,
        since: datetime | None = None,
        after: str | None = None,
        hold: float | None = None,
        timeout: float | None = None,
    ) -> Inbox:
        """Returns when the subscription is live, which may take `timeout`, by default `connectTimeout`.

        It starts just after the cursor `after` if there is one, else at the time `since`, else at the oldest event with
        `from_start`, and else at the present. `hold` is how long publishers wait for it when it is stuck.
        """
        subscription = Subscription(self._subscriber, patterns, from_start, since, after, hold)
        with self._monitor:
            self._subscriber.open(subscription, timeout)
        return Inbox(subscription)

    def join(
        self,
        group: str,
        *patterns: str,
        from_start: bool = False,
        ordered: bool = False,
        max_in_flight: int = 64,
        ack_timeout: float = 30,
        backoff: float = 1,
        hold: float | None = None,
        timeout: float | None = None,
    ) -> Member:
        """Joins a group, whose members share its events, and makes the group if there is none.

        `from_start` counts only for the member that makes it. All members must give the same patterns and `ordered`.
        """
        terms = Terms(group, max_in_flight, ack_timeout, backoff, ordered)
        membership = Membership(self._subscriber, terms, patterns, from_start, hold)
        with self._monitor:
            self._subscriber.open(membership, timeout)
        return Member(membership)

    def close(self) -> None:
        """Stops deliveries, lets running handlers finish and flushes, within `closeTimeout`, and then says goodbye.

        It raises as `flush` does, and for events that were left unconfirmed. In a forked child it does nothing.
        """
        if self._monitor.inherited:
            return
        closed = SluiceError(Reason.CLOSED, "the bus is closed")
        deadline = time.monotonic() + self._address.close_timeout
        with self._monitor:
            try:
                self._subscriber.end(closed)
                self._monitor.wait_for(lambda: not self._others_are_handling(), deadline - time.monotonic())
                self._publisher.drain(deadline - time.monotonic())
            finally:
                self._publisher.end(closed)
                for link in self._links:
                    link.stop()
        deadline = time.monotonic() + GOODBYE_SECONDS
        for link in self._links:
            link.thread.join(max(0, deadline - time.monotonic()))
        with self._monitor:
            self._publisher.outcomes.raise_unreported()

    def __enter__(self) -> Bus:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _others_are_handling(self) -> bool:
        memberships = (source for source in self._subscriber.sources.values() if isinstance(source, Membership))
        return any(thread != threading.get_ident() for membership in memberships for thread in membership.handlers)

    def _await_connection(self) -> None:
        """One connection is enough, since a client may be allowed only to publish, or only to subscribe."""
        links, seconds = self._links, self._address.connect_timeout
        with self._monitor:
            self._monitor.wait_for(lambda: all(link.hub or link.failure for link in links), seconds)
            if not any(link.hub for link in links):
                silence = SluiceError(Reason.TIMEOUT, f"{self._address} did not answer within {seconds:g} s")
                failures = (link.failure for link in links if link.failure)
                # Any other reason says more than that nobody is there.
                raise copy(min(failures, key=lambda failure: failure.reason is Reason.UNREACHABLE, default=silence))

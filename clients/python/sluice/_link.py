"""Keeps one of a bus's two connections up, on a thread that never runs the user's code."""

from __future__ import annotations

import logging
import random
import threading
from typing import Protocol

from . import _process, _wire
from ._address import Address
from ._connection import Connection
from ._dialer import Dialer
from ._errors import Reason, SluiceError

_log = logging.getLogger("sluice")
_jitter = random.SystemRandom()  # It leaves the sequence of a program that has seeded `random` alone.
_FIRST_PAUSE = 0.01
_LONGEST_PAUSE = {Reason.DENIED: 10, Reason.TIMEOUT: 30, Reason.LIMIT: 30}


class Side(Protocol):
    """What is said on a link. Every call is made under the bus's monitor."""

    role: int

    def session(self) -> tuple[int, int, int]:
        """The epoch, session and settled number for HELLO."""

    def on_welcome(self, hub: _wire.Welcome) -> None:
        """Starts on a new connection."""

    def on_frame(self, kind: int, body: _wire.Fields) -> bool:
        """Takes a frame, and says whether its type belongs here."""

    def output(self, now: float) -> bytes:
        """The next frames to send. It is asked only when the last ones are out."""

    def due(self) -> float:
        """When it will have output even if nothing happens."""

    def farewell(self) -> bytes:
        """The frames that must go before the goodbye."""

    def on_cut(self) -> None:
        """Is told that a connection that was welcomed has ended."""

    def end(self, why: SluiceError) -> None:
        """Fails everything that is open, now and later."""


class Link:
    """Other threads use it only under the monitor."""

    side: Side
    sibling: Link

    def __init__(self, address: Address, dialer: Dialer, client_id: bytes, monitor: _process.Monitor) -> None:
        self.address = address
        self.client_id = client_id
        self.monitor = monitor
        self.hub: _wire.Welcome | None = None
        self.failure: SluiceError | None = None
        self.stopping = self.moving = self.woken = False
        self.alarm, self._bell = _process.opened_pair()
        self.thread = threading.Thread(target=self._run, name="sluice-link", daemon=True)
        self._dialer = dialer
        self._ever_up = False
        self._closing_hub = 0

    def wake(self) -> None:
        """Makes the thread ask its side for output."""
        if self.hub and not self.woken:
            self.woken = True
            self._bell.send(b"!")

    def stop(self) -> None:
        self.stopping = True
        if self._bell.fileno() >= 0:
            self._bell.send(b"!")
        self.monitor.notify()

    def denial(self) -> SluiceError | None:
        """Why this connection is forbidden, if it is and always was."""
        denied = self.failure and self.failure.reason is Reason.DENIED and not self._ever_up
        return self.failure if denied else None

    def diagnosis(self) -> str:
        if self.failure:
            return f"not connected: {self.failure}"
        return f"the hub at {self.address} may be busy, suspended or waiting for a subscription, which its status names"

    def on_welcome(self, hub: _wire.Welcome) -> None:
        self.hub, self.failure, self._ever_up = hub, None, True
        # A client that published to one hub and listened to another would be deaf to itself. A closing hub may still be
        # delivering its log, and then ends the other connection by itself.
        other = self.sibling.hub
        if other and other.hub_id not in (hub.hub_id, self._closing_hub):
            self.sibling.moving = True
            self.sibling.wake()
        if hub.hub_id == self._closing_hub:
            self._closing_hub = 0
        self.side.on_welcome(hub)

    def _run(self) -> None:
        try:
            self._reconnect_until_stopped()
        except BaseException as error:
            with self.monitor:
                for link in self, self.sibling:
                    link.side.end(SluiceError(Reason.FAILED, f"the bus has failed with {error!r}; connect anew"))
                    link.stop()
            raise
        finally:
            with self.monitor:
                self.hub = None
                _process.close(self.alarm)
                _process.close(self._bell)

    def _reconnect_until_stopped(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            why = self._converse()
            with self.monitor:
                hub, moved = self.hub, self.moving
                if why.reason is Reason.CLOSED:
                    self._closing_hub = hub.hub_id if hub else self._closing_hub
                    why = SluiceError(Reason.UNREACHABLE, str(why))
                self.hub, self.failure, self.moving = None, why, False
                if hub:
                    self.side.on_cut()
                self.monitor.notify()
                if self.stopping:
                    return
            if hub and not moved and why.reason not in (Reason.PROTOCOL, Reason.LIMIT):
                pause = _FIRST_PAUSE
            if hub and self.side.role == _wire.PULL:
                _log.info("Reconnecting to %s: %s", self.address, why)
            pause = min(pause, _LONGEST_PAUSE.get(why.reason, 1))
            with self.monitor:
                if self.monitor.wait_for(lambda: self.stopping, _jitter.uniform(pause / 2, pause)):
                    return
            pause *= 2

    def _converse(self) -> SluiceError:
        """Runs one connection, and returns why it ended."""
        try:
            sock = self._dialer.dial(self.side.role)
            try:
                Connection(self, sock).run()
            finally:
                _process.close(sock)
        except OSError as error:
            return self._dialer.explain(error)
        except SluiceError as error:
            return error.with_traceback(None)

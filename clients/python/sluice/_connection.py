"""The life of one socket: handshake, frames, heartbeat and goodbye. It never blocks on a read or a write."""

from __future__ import annotations

import math
import select
import socket
import ssl
import struct
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from . import _wire
from ._errors import Reason, SluiceError

if TYPE_CHECKING:
    from ._link import Link

GOODBYE_SECONDS = 1.0
_BEATS_PER_TIMEOUT = 4
_READ_BYTES = 1 << 18
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Connection:
    def __init__(self, link: Link, sock: socket.socket) -> None:
        self._link = link
        self._sock = sock
        self._frames = _wire.FrameReader()
        self._out = bytearray(self._hello())
        self._writing = True
        self._deadline = time.monotonic() + link.address.connect_timeout
        self._beat = self._next_beat = math.inf
        self._silence = 0.0

    def run(self) -> NoReturn:
        """Ends only by raising why the connection ended."""
        link = self._link
        poller = select.poll()  # Unlike epoll, it has no state in the kernel that a forked child would share.
        poller.register(link.alarm, select.POLLIN)
        while True:
            now = time.monotonic()
            self._keep_time(now)
            with link.monitor:
                due = min(self._collect(now), self._deadline, self._next_beat)
            poller.register(self._sock, select.POLLIN | (select.POLLOUT if self._out else 0))
            ready = dict(poller.poll(1000 * min(max(due - now, 0), 3600)))
            if link.alarm.fileno() in ready:
                link.alarm.recv(64)
            events = ready.get(self._sock.fileno(), 0)
            if events & ~select.POLLOUT:
                self._read()
            if events & select.POLLOUT:
                self._write()

    def _hello(self) -> bytes:
        link, address = self._link, self._link.address
        with link.monitor:
            session = link.side.session()
        buffers = (self._sock.getsockopt(socket.SOL_SOCKET, option) for option in (socket.SO_SNDBUF, socket.SO_RCVBUF))
        timeout_ms = min(round(address.peer_timeout * 1000), 2**31 - 1)
        body = _wire.MAGIC + struct.pack(">B16sQQQIII", link.side.role, link.client_id, *session, timeout_ms, *buffers)
        body += _wire.text(b"python") + _wire.text(address.name) + struct.pack(">Q", _wire.FEATURES)
        return _wire.frame(_wire.HELLO, body)

    def _collect(self, now: float) -> float:
        """Fetches what there is to send, and returns when to look again."""
        link = self._link
        link.woken = False
        if link.moving or (link.stopping and not link.hub):
            raise SluiceError(Reason.UNREACHABLE, "the connection was given up, to reach the hub that the other has")
        if link.hub and self._writing:
            if link.stopping:
                self._out += link.side.farewell() + _wire.frame(_wire.BYE, b"\0" + _wire.text(b"the client closed"))
                self._finish()
            elif not self._out:
                self._out += link.side.output(now)
                return link.side.due()
        return math.inf

    def _finish(self) -> None:
        """Sends nothing new, and gives the hub a moment to have its last word and close."""
        self._writing = False
        self._deadline = time.monotonic() + GOODBYE_SECONDS

    def _keep_time(self, now: float) -> None:
        if now >= self._deadline:
            raise TimeoutError()
        if now >= self._next_beat:
            # Beats are counted, so that a process that was suspended does not blame the hub.
            if 0 < self._link.address.peer_timeout <= self._silence:
                message = f"no byte came from {self._link.address} for {self._silence:g} s (peerTimeout)"
                raise SluiceError(Reason.UNREACHABLE, message)
            self._silence += self._beat
            self._next_beat = now + self._beat
            if self._writing and not self._out:
                self._out += _wire.frame(_wire.PING)

    def _write(self) -> None:
        try:
            with suppress(*_WOULD_BLOCK):
                del self._out[: self._sock.send(self._out)]
        except OSError:
            # What the hub said before it closed can still be read.
            self._out.clear()
            self._finish()

    def _read(self) -> None:
        try:
            data = self._sock.recv(_READ_BYTES)
        except _WOULD_BLOCK:
            return
        if not data:
            raise SluiceError(Reason.UNREACHABLE, f"the connection to {self._link.address} was cut")
        self._silence = 0
        with self._link.monitor:
            self._link.monitor.notify()
            for kind, body in self._frames.feed(data):
                self._on_frame(kind, body)

    def _on_frame(self, kind: int, body: _wire.Fields) -> None:
        link = self._link
        if kind == _wire.BYE:
            raise body.failure()
        if kind == _wire.WELCOME and not link.hub:
            hub = _wire.Welcome.read(body)
            self._deadline = math.inf
            timeouts = [seconds for seconds in (link.address.peer_timeout, hub.peer_timeout_ms / 1000) if seconds]
            if timeouts and not link.address.directory:
                self._beat = max(0.01, min(timeouts) / _BEATS_PER_TIMEOUT)
                self._next_beat = time.monotonic() + self._beat
            link.on_welcome(hub)
        elif kind != _wire.PING and not (link.hub and link.side.on_frame(kind, body)) and kind < _wire.FIRST_OPTIONAL:
            raise _wire.violation(f"a frame of type {kind} does not belong on this connection")

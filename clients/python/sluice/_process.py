"""Keeps a bus to the process that connected it. A forked child has its objects and sockets, but not its threads."""

from __future__ import annotations

import os
import socket
import threading
from typing import Callable, TypeVar

from ._errors import Reason, SluiceError

_Socket = TypeVar("_Socket", bound=socket.socket)

# A fork takes this lock too, so that no socket is open and unlisted at that moment.
_lock = threading.RLock()
_sockets: set[socket.socket] = set()


def opened(make: Callable[[], _Socket]) -> _Socket:
    """Makes a socket that no forked child will keep. `make` must not block."""
    with _lock:
        sock = make()
        _sockets.add(sock)
        return sock


def opened_pair() -> tuple[socket.socket, socket.socket]:
    with _lock:
        pair = socket.socketpair()
        _sockets.update(pair)
        return pair


def close(sock: socket.socket) -> None:
    with _lock:
        _sockets.discard(sock)
        sock.close()


def _close_all_in_child() -> None:
    """Closing a copy sends nothing. Left open, it would hide the parent's death from the hub."""
    global _lock
    _lock = threading.RLock()
    for sock in list(_sockets):
        close(sock)


os.register_at_fork(
    before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_close_all_in_child
)


class Monitor:
    """The one lock of a bus. A forked child never touches it, since a thread that the child lacks may hold it."""

    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._pid = os.getpid()

    @property
    def inherited(self) -> bool:
        return os.getpid() != self._pid

    def __enter__(self) -> None:
        if self.inherited:
            raise SluiceError(Reason.CLOSED, f"this bus belongs to process {self._pid}; connect anew after a fork")
        self._condition.acquire()

    def __exit__(self, *_: object) -> None:
        self._condition.release()

    def wait_for(self, condition: Callable[[], object], timeout: float | None) -> bool:
        limit = None if timeout is None or timeout > threading.TIMEOUT_MAX / 2 else timeout
        return bool(self._condition.wait_for(condition, limit))

    def notify(self) -> None:
        self._condition.notify_all()

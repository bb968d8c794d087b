"""A relay on loopback that cuts or silences the connections through it."""

from __future__ import annotations

import random
import socket
import threading
from contextlib import suppress

from .rig import in_thread


class Proxy:
    """Each direction of each connection is cut after a seeded number of bytes, up to `most_bytes`."""

    def __init__(self, hub: str, most_bytes: int = 1 << 60) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._random = random.Random(1)
        self._most_bytes = most_bytes
        self._open: list[socket.socket] = []
        self._silenced: list[socket.socket] = []
        self._lock = threading.Lock()
        self.hub = hub
        self.address = f"{hub.split(':')[0]}://127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        in_thread(self._accept)

    def cut(self) -> None:
        with self._lock:
            _shut(*self._open)

    def silence(self) -> None:
        """Makes the present connections drop all bytes, as a broken network does."""
        with self._lock:
            self._silenced = list(self._open)

    def close(self) -> None:
        _shut(self._listener)
        self.cut()
        for sock in self._listener, *self._open:
            sock.close()

    def _accept(self) -> None:
        while True:
            client, _ = self._listener.accept()
            hub = socket.create_connection(("127.0.0.1", int(self.hub.rpartition(":")[2])))
            with self._lock:
                self._open += client, hub
                self.connections += 1
            for source, target in (client, hub), (hub, client):
                target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                budget = self._random.randrange(self._most_bytes)
                threading.Thread(target=self._relay, args=(source, target, budget), daemon=True).start()

    def _relay(self, source: socket.socket, target: socket.socket, budget: int) -> None:
        with suppress(OSError):
            while budget and (data := source.recv(min(budget, 65_536))):
                budget -= len(data)
                if source not in self._silenced:
                    target.sendall(data)
        if source not in self._silenced:
            _shut(source, target)


def _shut(*sockets: socket.socket) -> None:
    for sock in sockets:
        with suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)

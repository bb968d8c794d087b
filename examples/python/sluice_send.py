#!/usr/bin/env python3
"""Publishes one event to a unix: hub. Usage: sluice_send.py DIRECTORY TAG < payload.msgpack"""

import os
import socket
import struct
import sys
from contextlib import suppress
from typing import BinaryIO

HELLO, WELCOME, BYE, PUBLISH, SYNC, ACK, REFUSED = 0x01, 0x02, 0x03, 0x10, 0x11, 0x12, 0x13
CHUNK = 65_535


class Refused(Exception):
    """The hub refused the event, or ended the connection, and said why."""


def text(value: str) -> bytes:
    return struct.pack(">H", len(value.encode())) + value.encode()


def frame(kind: int, body: bytes = b"") -> bytes:
    return struct.pack(">IB", 1 + len(body), kind) + body


def expect(hub: BinaryIO, wanted: int) -> bytes:
    while len(header := hub.read(5)) == 5:
        length, kind = struct.unpack(">IB", header)
        if not 1 <= length <= 16_384 or len(body := hub.read(length - 1)) < length - 1:
            break
        if kind == wanted:
            return body
        if kind in (BYE, REFUSED):
            at = 9 if kind == REFUSED else 1  # The reason follows the event's number, if any, and a code.
            (size,) = struct.unpack_from(">H", body, at)
            raise Refused(body[at + 2 : at + 2 + size].decode(errors="replace"))
    raise ConnectionError("the connection ended, or the peer is no Sluice hub")


def send(directory: str, tag: str, payload: bytes, timeout: float = 10) -> None:
    """Returns when the hub has accepted the event. The payload is one msgpack map."""
    event = struct.pack(">I", len(payload)) + text(tag) + payload
    with socket.socket(socket.AF_UNIX) as sock, sock.makefile("rb") as hub:
        sock.settimeout(timeout)
        sock.connect(os.path.join(directory, "pull.sock"))
        zeros = struct.pack(">QQQIII", 0, 0, 0, 0, 0, 0)  # Nothing to resume, no peer timeout, no buffer sizes.
        sock.sendall(frame(HELLO, b"SLUICE\1\1" + os.urandom(16) + zeros + text("python") + text(f"pid-{os.getpid()}")))
        expect(hub, WELCOME)
        chunks = (frame(PUBLISH, event[at : at + CHUNK]) for at in range(0, len(event), CHUNK))
        with suppress(BrokenPipeError):  # A hub that has closed on us has left its reason to be read.
            sock.sendall(b"".join(chunks) + frame(SYNC))
        if expect(hub, ACK)[:8] == bytes(8):  # A closing hub's last ACK may cover no event.
            raise Refused("the hub is closing and did not take the event")
        with suppress(OSError):  # The event is accepted, whatever becomes of the goodbye.
            sock.sendall(frame(BYE, b"\0" + text("done")))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        send(sys.argv[1], sys.argv[2], sys.stdin.buffer.read())
    except (Refused, OSError) as error:
        sys.exit(f"sluice_send: {sys.argv[1]}: {error}")

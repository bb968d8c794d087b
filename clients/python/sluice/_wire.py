"""The frames and fields of docs/protocol.md."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._errors import Reason, SluiceError

HELLO, WELCOME, BYE, PING = range(0x01, 0x05)
PUBLISH, SYNC, ACK, REFUSED = range(0x10, 0x14)
SUBSCRIBE, SUBSCRIBED, REJECTED, UNSUBSCRIBE, RESUMED, DELIVER = range(0x20, 0x26)
MARK, GAP, PROGRESS, THROTTLE, JAMMED = range(0x26, 0x2B)
FIRST_OPTIONAL = 0x80
WARNING = 0x82
JOIN, JOINED, JOIN_REFUSED, LEAVE, WORK, LOSS, ANSWER, RECALL, PUBLISHES = range(0xA0, 0xA9)

PULL, PUB = 1, 2
NOW, OLDEST, CURSOR, RESUME, TIME = range(5)
START_TIME, HEADERS, BRIDGES, GROUPS = 0x02, 0x04, 0x08, 0x40
FEATURES = START_TIME | HEADERS | BRIDGES | GROUPS

MAGIC = b"SLUICE\x01"
MAX_FRAME = 65_536
MAX_EVENT = 64 << 20
MAX_TAG = 1024
MAX_NAME = 128

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_REASONS = ["CLOSED", "PROTOCOL", "DENIED", "TOO_LARGE", "LIMIT", "TIMEOUT", "MALFORMED", "UNREACHABLE"]


def violation(message: str) -> SluiceError:
    return SluiceError(Reason.PROTOCOL, message)


def unsupported(feature: str) -> SluiceError:
    return SluiceError(Reason.UNSUPPORTED, f"the hub is of an older version without {feature}; upgrade the hub")


def checked(what: str, value: str, limit: int, least: int = 1) -> bytes:
    """Encodes a tag, pattern or name. The hub would close the connection over one that breaks these rules."""
    if not isinstance(value, str):
        raise TypeError(f"the {what} must be a str, not {type(value).__name__}")
    data = value.encode()
    if not least <= len(data) <= limit:
        raise ValueError(f"the {what} has {len(data)} bytes of UTF-8, and must have {least} to {limit}")
    if control := _CONTROL.search(value):
        raise ValueError(f"the {what} has the control character {control.group()!r}; remove it")
    return data


def text(data: bytes) -> bytes:
    return struct.pack(">H", len(data)) + data


def frame(kind: int, body: bytes = b"") -> bytes:
    return struct.pack(">IB", 1 + len(body), kind) + body


class Fields:
    """Reads the fields of one frame in turn."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise violation("the hub sent a frame that is shorter than its fields")
        return self._data[self._at - size : self._at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "big")

    def text(self, length_size: int = 2) -> str:
        return _CONTROL.sub(" ", self.take(self.number(length_size)).decode(errors="replace"))

    def failure(self) -> SluiceError:
        code = self.number(1)
        return SluiceError(Reason[_REASONS[code]] if code < len(_REASONS) else Reason.FAILED, self.text())

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)


class FrameReader:
    """Cuts a connection's bytes into frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[int, Fields]]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 5:
            length, kind = struct.unpack_from(">IB", buffer)
            if not 1 <= length <= MAX_FRAME:
                raise violation("the peer does not speak Sluice's protocol; check the port, and tcp:// against tls://")
            if len(buffer) < 4 + length:
                return
            body = bytes(buffer[5 : 4 + length])
            del buffer[: 4 + length]
            yield kind, Fields(body)


class Welcome(NamedTuple):
    epoch: int
    session: int
    max_event_size: int
    log_size: int
    max_subscriptions: int
    peer_timeout_ms: int
    features: int
    hub_id: int

    @staticmethod
    def read(body: Fields) -> Welcome:
        if body.take(len(MAGIC)) != MAGIC:
            raise violation("the peer does not speak version 1 of Sluice's protocol")
        epoch, session, event_size, log_size, subscriptions, timeout = body.unpack(">QQIQII")
        features, hub_id = body.unpack(">QQ") if body else (0, epoch)
        return Welcome(epoch, session, event_size, log_size, subscriptions, timeout, features, hub_id)

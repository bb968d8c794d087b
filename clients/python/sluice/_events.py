"""What a subscriber receives."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property
from typing import Any

import msgpack

from . import _wire
from ._errors import Reason, SluiceError

_HEAD = struct.Struct(">IHHQQ")
_HAS_HEADERS = b"\x80"
_GAP_MARK, _ONE_LOST = b"\x01", b"1"
_PROOFS = {1: "os_user", 2: "certificate"}
_CAUSES = dict(enumerate(["overrun", "cursor_too_old", "other_hub", "hub_restarted", "unreadable", "bridged"]))


@dataclass(frozen=True)
class Sender:
    """Who published an event.

    `proof` is "os_user", "certificate" or "none", and says how the hub verified `identity`. Nobody has checked
    `claimed_name`, so never decide anything by it.
    """

    proof: str
    identity: str
    claimed_name: str


@dataclass(frozen=True)
class Event:
    """One event. `cursor` is the place just after it, and `attempt` counts a group's tries from 1."""

    tag: str
    payload: bytes = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    sender: Sender
    time: datetime
    cursor: str
    attempt: int = 1

    @cached_property
    def data(self) -> dict[Any, Any]:
        """The decoded payload. A malformed one raises here, and affects no other event."""
        try:
            data = msgpack.unpackb(self.payload, strict_map_key=False, timestamp=3)
        except (ValueError, TypeError, OverflowError, RecursionError, msgpack.UnpackException) as error:
            message = f"the payload of {self.tag!r} cannot be decoded ({type(error).__name__}); use Event.payload"
            raise SluiceError(Reason.MALFORMED, message) from None
        if not isinstance(data, dict):
            raise SluiceError(Reason.MALFORMED, f"the payload of {self.tag!r} is no map; use Event.payload")
        return data


@dataclass(frozen=True)
class Gap:
    """Stands where matching events were lost. `lost` is how many, or None if nobody can know.

    `cause` is "overrun", "cursor_too_old", "other_hub", "hub_restarted", "unreadable", "bridged" or "unknown".
    """

    cause: str
    lost: int | None


def gap_of(code: int, lost: int | None) -> Gap:
    return Gap(_CAUSES.get(code, "unknown"), lost)


def cursor_of(epoch: int, position: int) -> str:
    return f"1-{epoch:016x}-{position:x}"


def position_after(envelope: bytes) -> int:
    return int.from_bytes(envelope[8:16], "big")


def millis_of(envelope: bytes) -> int:
    return int.from_bytes(envelope[16:24], "big")


def delivery_of(envelope: bytes, epoch: int) -> Event | Gap:
    """A bridge's gap stands in the log like an event, under a tag that no publisher can use."""
    tag_at = _HEAD.size + _HEAD.unpack_from(envelope)[2]
    if envelope.startswith(_GAP_MARK, tag_at):
        return Gap("bridged", 1 if envelope.startswith(_ONE_LOST, tag_at + 1) else None)
    return event_of(envelope, epoch)


def event_of(envelope: bytes, epoch: int, attempt: int = 1) -> Event:
    fields = _wire.Fields(envelope)
    _, tag_size, sender_size, position, millis = fields.unpack(_HEAD.format)
    sender_field = fields.take(sender_size)
    sender = _wire.Fields(sender_field)
    headers = {}
    if sender_field.startswith(_HAS_HEADERS):
        block = _wire.Fields(sender_field[1:])
        sender = _wire.Fields(block.take(block.number(2)))
        while block:
            name = block.text(length_size=1)
            headers[name] = block.text()
    proof, identity = _PROOFS.get(sender.number(1)), sender.text(length_size=1)
    return Event(
        tag=fields.take(tag_size).decode(errors="replace"),
        payload=fields.rest(),
        headers=headers,
        sender=Sender(proof or "none", identity if proof else "", sender.rest().decode(errors="replace")),
        time=datetime.fromtimestamp(millis / 1000, timezone.utc),
        cursor=cursor_of(epoch, position),
        attempt=attempt,
    )


class EnvelopeReader:
    """Cuts a subscription's bytes into envelopes, which are whole events as the hub sends them."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _HEAD.size:
            payload_size, tag_size, sender_size, _, _ = _HEAD.unpack_from(buffer)
            if payload_size > _wire.MAX_EVENT:
                raise _wire.violation(f"an event claims {payload_size} bytes and the limit is {_wire.MAX_EVENT}")
            size = _HEAD.size + sender_size + tag_size + payload_size
            if len(buffer) < size:
                return
            envelope = bytes(buffer[:size])
            del buffer[:size]
            yield envelope

    def abandon(self) -> int:
        """Forgets the event that has not arrived whole, and returns how many of its bytes had come."""
        arrived = len(self._buffer)
        self._buffer.clear()
        return arrived

"""Checks an event and turns it into the bytes that a publisher sends."""

from __future__ import annotations

import re
import struct
from collections.abc import Mapping
from typing import Any

import msgpack

from . import _wire

_HAS_EXTENSION = 0x8000
_MAX_HEADERS = 32
_MAX_HEADER_BYTES = 4096
_MAP_MARKERS = {*range(0x80, 0x90), 0xDE, 0xDF}


def payload_of(data: Mapping[Any, Any] | bytes) -> bytes:
    if isinstance(data, Mapping):
        return bytes(msgpack.packb(dict(data), datetime=True))
    if not isinstance(data, bytes):
        raise TypeError(f"an event's data must be a mapping, not {type(data).__name__}")
    if not data or data[0] not in _MAP_MARKERS:
        raise ValueError("bytes given as an event's data must be one msgpack map; put other bytes into a dict")
    return data


def head_of(tag: str, payload_size: int, headers: Mapping[str, str] | None) -> bytes:
    """All that comes before the payload."""
    name = _wire.checked("tag", tag, _wire.MAX_TAG)
    if not headers:
        return struct.pack(">IH", payload_size, len(name)) + name
    extension = _wire.text(_wire.text(_header_block(headers)))
    return struct.pack(">IH", payload_size, len(name) | _HAS_EXTENSION) + name + extension


def _header_block(headers: Mapping[str, str]) -> bytes:
    if len(headers) > _MAX_HEADERS:
        raise ValueError(f"the event has {len(headers)} headers and the limit is {_MAX_HEADERS}")
    block = b""
    for name, value in headers.items():
        if not re.fullmatch("[A-Za-z0-9._-]{1,64}", name):
            raise ValueError(f"the header name {name[:64]!r} must be 1 to 64 of A-Z, a-z, 0-9, '-', '_' and '.'")
        if re.fullmatch("via|origin|sluice-.*", name.lower()):
            raise ValueError(f"the header {name!r} is reserved for bridges and hubs; leave it out or rename it")
        encoded = _wire.checked(f"value of the header {name}", value, _MAX_HEADER_BYTES, least=0)
        block += bytes([len(name)]) + name.encode() + _wire.text(encoded)
    size = len(block) - 3 * len(headers)
    if size > _MAX_HEADER_BYTES:
        raise ValueError(f"the headers take {size} bytes and the limit is {_MAX_HEADER_BYTES}; move some into the data")
    return block

"""Publishes each job's return to a Sluice hub, under Salt's own tag `salt/job/<jid>/ret/<minion id>`.

Name the hub in the minion's configuration, and run jobs with `--return sluice`:

    sluice.address: unix:/run/acme/bus
"""

from __future__ import annotations

from collections.abc import Mapping, Set
from datetime import datetime, timezone
from typing import Any

import msgpack

import sluice

__virtualname__ = "sluice"
__opts__: dict[str, Any] = {}  # Salt's loader adds the minion's configuration.


def __virtual__() -> str:
    return __virtualname__


def returner(ret: Mapping[str, Any]) -> None:
    """Returns when the hub has accepted the whole return, and otherwise raises, which Salt logs."""
    address = __opts__.get("sluice.address")
    if not address:
        raise ValueError("the minion's configuration has no sluice.address; set it to the hub's address")
    payload = msgpack.packb(ret, default=_plain, unicode_errors="backslashreplace")
    # Salt forks a process for each job, so a connection could not be kept for the next one.
    with sluice.connect(address) as bus:
        bus.publish(f"salt/job/{ret['jid']}/ret/{ret['id']}", payload).wait()


def _plain(value: object) -> object:
    """What stands for a value that msgpack has no type for. A job's result must not be lost over one such value."""
    if isinstance(value, datetime):
        return msgpack.Timestamp.from_datetime(value if value.tzinfo else value.replace(tzinfo=timezone.utc))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return list(value)
    return str(value)

"""The one exception of the bus. A bad argument is a ValueError or a TypeError instead."""

from __future__ import annotations

import enum


class Reason(enum.Enum):
    """The kinds of failure. Later versions may add kinds."""

    UNREACHABLE = enum.auto()
    DENIED = enum.auto()
    PROTOCOL = enum.auto()
    TOO_LARGE = enum.auto()
    LIMIT = enum.auto()
    QUEUE_FULL = enum.auto()
    TIMEOUT = enum.auto()
    OUTCOME_UNKNOWN = enum.auto()
    MALFORMED = enum.auto()
    UNSUPPORTED = enum.auto()
    CLOSED = enum.auto()
    FAILED = enum.auto()


class SluiceError(Exception):
    """Any failure of the bus. The reason is for programs, and the message for people."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])

    def __copy__(self) -> SluiceError:
        """Each raise needs an object of its own, since Python keeps the traceback in it."""
        return SluiceError(self.reason, str(self))

"""How much a bus may queue."""

from __future__ import annotations

_THROTTLED_SHARE = 16


class Room:
    """Counts the bytes of the events that have no outcome yet. The monitor guards it.

    A consumer is a thread that takes events from this bus. The hub lets its events pass a pause, because the pause may
    be waiting for that very thread. Whatever other threads have queued passes too, so they get less room, and while the
    hub throttles them only a sixteenth of what consumers publish.
    """

    def __init__(self, queue_size: int) -> None:
        self.log_size = 32 * queue_size
        self._queue_size = queue_size
        self._used = {True: 0, False: 0}
        self._has_consumers = False
        self._ration: int | None = None

    def admits(self, consumer: bool) -> bool:
        """An event's size plays no part, so that small events cannot starve a large one."""
        if not consumer and self._ration is not None and self._ration <= 0:
            return False
        share = 32 if self._has_consumers and not consumer else 8
        return self._used[consumer] < min(self._queue_size, self.log_size // share)

    def charge(self, consumer: bool, size: int) -> None:
        self._used[consumer] += size
        self._has_consumers |= consumer
        if self._ration is not None:
            self._ration = min(self._full_ration(), self._ration + (size // _THROTTLED_SHARE if consumer else -size))

    def refund(self, consumer: bool, size: int) -> None:
        self._used[consumer] -= size

    def throttle(self, on: bool) -> None:
        if not on:
            self._ration = None
        elif self._ration is None:
            self._ration = self._full_ration()

    def _full_ration(self) -> int:
        return self.log_size // 256

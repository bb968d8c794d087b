"""The outcomes of published events."""

from __future__ import annotations

from copy import copy

from ._errors import Reason, SluiceError
from ._link import Link

_MAX_REMEMBERED = 1000


class Receipt:
    """Tells what became of one event."""

    __slots__ = ("_outcomes", "_settled", "_failure")

    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        self._settled = False
        self._failure: SluiceError | None = None

    def wait(self, timeout: float | None = None) -> None:
        """Returns when the hub has accepted the event, and raises SluiceError if it was refused or nobody can know.

        The timeout is in seconds, and `publishTimeout` by default. Timing out does not withdraw the event.
        """
        link = self._outcomes.link
        seconds = link.address.publish_timeout if timeout is None else timeout
        with link.monitor:
            if not link.monitor.wait_for(lambda: self._settled, seconds):
                message = f"the event is unconfirmed after {seconds:g} s, and stays queued; {link.diagnosis()}"
                raise SluiceError(Reason.TIMEOUT, message)
            if self._failure:
                self._outcomes.on_reported(self)
                raise copy(self._failure)


class Outcomes:
    """Settles receipts, and remembers the failures that nobody has heard of. The monitor guards it."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self._unreported: dict[Receipt, SluiceError] = {}
        self._overflow = 0
        self._last_overflow: SluiceError | None = None

    def settle(self, receipt: Receipt, failure: SluiceError | None) -> None:
        receipt._settled, receipt._failure = True, failure
        if failure and len(self._unreported) < _MAX_REMEMBERED:
            self._unreported[receipt] = failure
        elif failure:
            self._overflow += 1
            self._last_overflow = failure

    def on_reported(self, receipt: Receipt) -> None:
        self._unreported.pop(receipt, None)

    def raise_unreported(self) -> None:
        first = next(iter(self._unreported.values()), self._last_overflow)
        count = len(self._unreported) + self._overflow
        self._unreported.clear()
        self._overflow, self._last_overflow = 0, None
        if first:
            raise SluiceError(first.reason, f"{count} events failed, such as: {first}" if count > 1 else str(first))

"""The user's end of a membership of a group."""

from __future__ import annotations

import logging
from copy import copy
from typing import Callable

from ._errors import Reason, SluiceError
from ._events import Event, Gap, event_of
from ._membership import FAILED, HANDLED, UNTRIED, Membership

_log = logging.getLogger("sluice")


class Member:
    """One of the workers that share a group's events. Its handlers run on the threads that call it."""

    def __init__(self, membership: Membership) -> None:
        self._membership = membership
        self._monitor = membership.owner.link.monitor

    def run(self, handler: Callable[[Event], object], on_gap: Callable[[Gap], object] | None = None) -> None:
        """Handles events until this member or its bus is closed. Raises SluiceError if the hub ends the membership."""
        try:
            while True:
                self.handle_next(handler, on_gap)
        except SluiceError:
            if self._monitor.inherited or not self._membership.closed_here:
                raise

    def handle_next(
        self,
        handler: Callable[[Event], object],
        on_gap: Callable[[Gap], object] | None = None,
        timeout: float | None = None,
    ) -> bool:
        """Handles one event or gap, or returns False after that many seconds without one.

        The event is acknowledged when the handler returns. If it raises an Exception, that is logged, and the event
        goes out again. Without `on_gap`, gaps are logged.
        """
        membership = self._membership
        with self._monitor:
            self._monitor.wait_for(lambda: membership.queue or membership.ended, timeout)
            if not membership.queue:
                if membership.ended:
                    raise copy(membership.ended)
                return False
            work = membership.begin()
        outcome, failure = UNTRIED, ""  # That stands if the process is interrupted or exits.
        try:
            if not isinstance(work.item, Gap):
                handler(event_of(work.item, work.epoch, work.attempt))
            elif on_gap:
                on_gap(work.item)
            else:
                _log.warning("The group %r has lost events: %s", membership.group, work.item)
            outcome = HANDLED
        except Exception as error:
            outcome, failure = FAILED, repr(error)
            _log.exception("A handler of the group %r failed, on attempt %d", membership.group, work.attempt)
        finally:
            if not self._monitor.inherited:
                with self._monitor:
                    membership.finish(work, outcome, failure)
        return True

    def close(self) -> None:
        """Leaves the group once running handlers have returned, but does not wait for that. Any thread may call."""
        if not self._monitor.inherited:
            with self._monitor:
                self._membership.close(SluiceError(Reason.CLOSED, "the member has left its group"))

    def __enter__(self) -> Member:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""A client of the Sluice event bus. Start with `connect`."""

from ._bus import Bus, connect
from ._errors import Reason, SluiceError
from ._events import Event, Gap, Sender
from ._inbox import Inbox
from ._member import Member
from ._receipt import Receipt

__all__ = ["Bus", "Event", "Gap", "Inbox", "Member", "Reason", "Receipt", "Sender", "SluiceError", "connect"]

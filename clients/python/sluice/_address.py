"""Addresses and their settings, as in docs/settings.md. No message repeats a value, since it could be a secret."""

from __future__ import annotations

import difflib
import os
import re
from urllib.parse import unquote

from . import _wire

_SIZES = {"": 1, "B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
_TIMES = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_CLIENT_SETTINGS = (
    "name lazy queueSize window hold publishTimeout connectTimeout closeTimeout peerTimeout sndbuf rcvbuf"
).split()
_TLS_SETTINGS = ["cert", "key", "ca"]
# These are accepted and ignored, so that one address serves the hub and the clients in both languages.
_OTHERS_SETTINGS = (
    "io logSize maxEventSize maxHold maxConnections maxSubscriptions pullMode pubMode pullGroup pubGroup "
    "loops dispatch clientAuth insecure store storeSize storeAge sync"
).split()
_HOST_AND_PORT = re.compile(r"//(?:\[([0-9A-Fa-f:.]+(?:%[\w.-]+)?)\]|([\w.-]+)):([0-9]{1,5})/?")
_CREDENTIAL = re.compile(r"(?i)^//[^/]*@|[&;,#\s]\w{0,20}(?:pass|pwd|secret|token|key|auth|cred)\w{0,20}=")
_MAX_SOCKET_PATH = 100


class Address:
    """A parsed address. Times are in seconds."""

    def __init__(self, text: str) -> None:
        place, _, query = text.partition("?")
        scheme, _, location = place.partition(":")
        self.scheme = scheme.lower()
        if self.scheme not in ("unix", "tcp", "tls"):
            raise ValueError("the address must start with unix:, tcp:// or tls://, as in unix:/run/acme/bus")
        self._location = _unescape(location)
        if _CREDENTIAL.search(location):
            raise ValueError("the address has user info, or a setting before the question mark; Sluice takes neither")
        self.directory = self._directory() if self.scheme == "unix" else ""
        self.host, self.port = ("", 0) if self.directory else self._host_and_port()

        self._settings = _settings(query, _CLIENT_SETTINGS + (_TLS_SETTINGS if self.scheme == "tls" else []))
        self.name = _wire.checked("name", self._settings.get("name", f"pid-{os.getpid()}"), _wire.MAX_NAME)
        self.lazy = self._flag("lazy")
        self.queue_size = self._size("queueSize", 8 << 20)
        self.window = self._size("window", 4 << 20)
        self.sndbuf = self._size("sndbuf", 0)
        self.rcvbuf = self._size("rcvbuf", 0)
        self.hold = self._time("hold", 2)
        self.publish_timeout = self._time("publishTimeout", 10)
        self.connect_timeout = self._time("connectTimeout", 5)
        self.close_timeout = self._time("closeTimeout", 5)
        self.peer_timeout = self._time("peerTimeout", 30)
        self.cert, self.key, self.ca = (self._settings.get(name) for name in _TLS_SETTINGS)
        if not self.connect_timeout:
            raise ValueError("the setting connectTimeout must be above zero")
        if (self.cert is None) != (self.key is None):
            raise ValueError("the settings cert and key go together; they may name the same file")

    def __str__(self) -> str:
        return f"{self.scheme}:{self._location}"

    def _directory(self) -> str:
        if not self._location or not self._location.isprintable():
            raise ValueError("a unix: address needs a directory, as in unix:/run/acme/bus")
        directory = os.path.abspath(self._location)
        size = len(os.fsencode(os.path.join(directory, "pull.sock")))
        if size > _MAX_SOCKET_PATH:
            raise ValueError(f"the socket's path has {size} bytes and the limit is {_MAX_SOCKET_PATH}; shorten it")
        return directory

    def _host_and_port(self) -> tuple[str, int]:
        parts = _HOST_AND_PORT.fullmatch(self._location)
        if not parts or not 0 < int(parts[3]) < 65_536:
            raise ValueError(f"the address must be {self.scheme}://HOST:PORT, with a port from 1 to 65535")
        return (parts[1] or parts[2]).encode("idna").decode(), int(parts[3])

    def _flag(self, name: str) -> bool:
        value = self._settings.get(name, "false")
        if value not in ("true", "false"):
            raise ValueError(f"the setting {name} must be true or false")
        return value == "true"

    def _size(self, name: str, default: int) -> int:
        if name not in self._settings:
            return default
        parts = re.fullmatch(r"([0-9]{1,15})(|B|KiB|MiB|GiB)", self._settings[name])
        if not parts or not int(parts[1]):
            raise ValueError(f"the setting {name} must be a size above zero, such as 8192, 8KiB or 4MiB")
        return int(parts[1]) * _SIZES[parts[2]]

    def _time(self, name: str, default: float) -> float:
        if name not in self._settings:
            return default
        parts = re.fullmatch(r"0|([0-9]{1,15})(ms|s|m|h|d)", self._settings[name])
        if not parts:
            raise ValueError(f"the setting {name} must be 0 or a time with its unit, such as 500ms, 5s or 1h")
        return int(parts[1]) * _TIMES[parts[2]] if parts[1] else 0


def _settings(query: str, known: list[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for number, pair in enumerate(filter(None, query.split("&")), start=1):
        name, equals, value = pair.partition("=")
        if name not in known + _OTHERS_SETTINGS:
            near = "".join(f"did you mean {match}? " for match in difflib.get_close_matches(name, known, n=1))
            raise ValueError(f"setting number {number} of the address is unknown; {near}it takes {', '.join(known)}")
        if not equals or name in settings:
            raise ValueError(f"the setting {name} must be given once, as {name}=value")
        settings[name] = _unescape(value)
    return settings


def _unescape(text: str) -> str:
    if re.search("%(?![0-9A-Fa-f]{2})", text):
        raise ValueError("the address has a % without two hex digits; write a percent sign as %25")
    return unquote(text, errors="strict")

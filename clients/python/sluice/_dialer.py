"""Opens sockets, and says what their errors mean."""

from __future__ import annotations

import logging
import os
import socket
import ssl
import time
from typing import Any

from . import _process, _wire
from ._address import Address
from ._errors import Reason, SluiceError

_log = logging.getLogger("sluice")
_MAX_BUFFER = 1 << 30


class Dialer:
    def __init__(self, address: Address, context: ssl.SSLContext | None) -> None:
        if context and (address.scheme != "tls" or address.cert or address.ca):
            raise ValueError("ssl_context needs a tls:// address without the settings cert, key and ca")
        self._address = address
        self._uses_files = address.scheme == "tls" and context is None
        self._context = _context_from_files(address) if self._uses_files else context
        self._files_are_bad = False

    def dial(self, role: int) -> socket.socket:
        """Tries each of the hub's addresses in turn, giving each its share of the time that is left."""
        address = self._address
        deadline = time.monotonic() + address.connect_timeout
        targets: list[tuple[socket.AddressFamily, Any]]
        if address.directory:
            name = "pull.sock" if role == _wire.PULL else "pub.sock"
            targets = [(socket.AF_UNIX, os.path.join(address.directory, name))]
        else:
            found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
            targets = [(entry[0], entry[4]) for entry in found]
        failures = []
        for tried, (family, target) in enumerate(targets):
            try:
                return self._open(family, target, max(0.001, (deadline - time.monotonic()) / (len(targets) - tried)))
            except OSError as error:
                failures.append(error)
        # A peer that got as far as TLS says more than one that is absent.
        raise max(failures, key=lambda error: isinstance(error, ssl.SSLError))

    def explain(self, error: OSError) -> SluiceError:
        address = self._address
        if isinstance(error, ssl.SSLCertVerificationError):
            return SluiceError(Reason.DENIED, f"the certificate of {address} is not trusted: {error.verify_message}")
        if isinstance(error, ssl.SSLError) and "ALERT" in str(error.reason):
            return SluiceError(Reason.DENIED, f"{address} refused this client ({error.reason}); check cert and key")
        if isinstance(error, ssl.SSLError) and error.errno == ssl.SSL_ERROR_SSL and "EOF" not in str(error.reason):
            return SluiceError(Reason.PROTOCOL, f"TLS with {address} failed ({error.reason}); is it a tcp:// hub?")
        if isinstance(error, PermissionError):
            return SluiceError(Reason.DENIED, f"this user may not connect to {address}; see pullMode and pubMode")
        if isinstance(error, (socket.timeout, TimeoutError)):
            return SluiceError(Reason.TIMEOUT, f"{address} did not answer in time; check that the hub is running")
        return SluiceError(Reason.UNREACHABLE, f"no hub answers at {address}: {error.strerror or error}")

    def _open(self, family: socket.AddressFamily, target: Any, timeout: float) -> socket.socket:
        sock = _process.opened(lambda: socket.socket(family))
        try:
            for option, size in (socket.SO_SNDBUF, self._address.sndbuf), (socket.SO_RCVBUF, self._address.rcvbuf):
                if size:
                    sock.setsockopt(socket.SOL_SOCKET, option, min(size, _MAX_BUFFER))
            if family != socket.AF_UNIX:
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.settimeout(min(timeout, 3600))
            sock.connect(target)
            if self._context:
                sock = self._secure(sock, self._renewed(self._context))
            sock.setblocking(False)
            return sock
        except BaseException:
            _process.close(sock)
            raise

    def _secure(self, plain: socket.socket, context: ssl.SSLContext) -> socket.socket:
        host = self._address.host
        sock = _process.opened(lambda: context.wrap_socket(plain, server_hostname=host, do_handshake_on_connect=False))
        _process.close(plain)  # The new socket has taken its descriptor.
        try:
            sock.do_handshake()
        except BaseException:
            _process.close(sock)
            raise
        return sock

    def _renewed(self, last_good: ssl.SSLContext) -> ssl.SSLContext:
        """Reads the files for each connection, so that a renewed certificate needs no restart."""
        if not self._uses_files:
            return last_good
        try:
            self._context = context = _context_from_files(self._address)
        except ValueError as error:
            if not self._files_are_bad:
                _log.warning("Keeping the last good certificates: %s", error)
            self._files_are_bad = True
            return last_good
        self._files_are_bad = False
        return context


def _context_from_files(address: Address) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    setting = "ca"
    try:
        if address.ca is None:
            context.load_default_certs()
        else:
            context.load_verify_locations(address.ca)
        setting = "cert or key"
        if address.cert is not None:
            # Without a password, OpenSSL would ask the terminal for that of an encrypted key.
            context.load_cert_chain(address.cert, address.key, password="")
    except OSError as error:
        raise ValueError(f"the file in {setting} cannot be used: {error.strerror}; give unencrypted PEM") from None
    if context.cert_store_stats()["crl"]:
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_LEAF
    return context

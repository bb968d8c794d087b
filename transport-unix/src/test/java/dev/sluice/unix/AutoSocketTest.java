package dev.sluice.unix;

import dev.sluice.contract.socket.SocketContract;

/** The socket suite on the native backend: epoll on Linux, kqueue on macOS. */
class AutoSocketTest extends SocketContract implements UnixUnderTest {}

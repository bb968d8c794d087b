package dev.sluice.contract.socket;

/**
 * The cases that need sockets and processes. A transport's test extends this class and implements {@link SocketTransport}.
 * It needs a JDK, a POSIX shell, and slf4j-simple as the logger.
 */
public abstract class SocketContract
        implements SelfSendCases,
                DirectCases,
                LoopCases,
                StreamCases,
                CrashCases,
                ProcessCases,
                BadPeerCases,
                DeadPeerCases,
                LogCases {
    /** For a transport's test class. */
    protected SocketContract() {}
}

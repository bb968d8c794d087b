package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Text;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Speaks sd_notify to the service manager that the environment names, if any. It belongs to the command's thread. */
final class Systemd {
    private static final int FEEDS_PER_TIMEOUT = 4;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Map<String, String> environment;
    private final String address;
    private final Console console;
    private boolean failing;

    Systemd(Map<String, String> environment, Console console) {
        this.environment = environment;
        this.address = environment.getOrDefault("NOTIFY_SOCKET", "");
        this.console = console;
    }

    /** How often to feed the watchdog, if one watches this process. */
    Optional<Duration> watchdogPeriod() {
        String self = Long.toString(ProcessHandle.current().pid());
        String micros = environment.getOrDefault("WATCHDOG_USEC", "");
        boolean watched = !address.isEmpty()
                && micros.matches("[1-9][0-9]{0,14}")
                && environment.getOrDefault("WATCHDOG_PID", self).equals(self);
        return watched
                ? Optional.of(
                        Duration.of(Long.parseLong(micros), ChronoUnit.MICROS).dividedBy(FEEDS_PER_TIMEOUT))
                : Optional.empty();
    }

    /** The status is the line that {@code systemctl status} shows. */
    void ready(String status) {
        send("READY=1\nSTATUS=" + Text.escape(status));
    }

    /** On Linux, the JVM's clock is the monotonic one that systemd asks for. */
    void reloading() {
        send("RELOADING=1\nMONOTONIC_USEC=" + TimeUnit.NANOSECONDS.toMicros(System.nanoTime()));
    }

    void stopping() {
        send("STOPPING=1");
    }

    void feedWatchdog() {
        send("WATCHDOG=1");
    }

    private void send(String message) {
        if (address.isEmpty()) {
            return;
        }
        try {
            write(message.getBytes(UTF_8));
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                console.warn("cannot notify systemd at " + Text.quote(address) + " (NOTIFY_SOCKET): "
                        + (e.getMessage() == null ? "there is no such socket" : e.getMessage()));
            }
            failing = true;
        }
    }

    /** The JDK has no Unix datagrams. Each message gets a new socket, since systemd may have bound its own anew. */
    private void write(byte[] message) throws IOException {
        if (!Epoll.isAvailable()) {
            throw new IOException("Netty's native library did not load (" + Epoll.unavailabilityCause()
                    + "); set -Dio.netty.native.workdir to a directory that allows executables, or use Type=exec");
        }
        ByteBuffer bytes = ByteBuffer.allocateDirect(message.length).put(message);
        Socket socket = Socket.newSocketDomainDgram();
        try {
            socket.connect(new DomainSocketAddress(address.startsWith("@") ? '\0' + address.substring(1) : address));
            long deadline = System.nanoTime() + PATIENCE_NANOS;
            while (socket.write(bytes, 0, message.length) == 0) {
                if (deadline - System.nanoTime() < 0) {
                    throw new IOException("its queue stays full");
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
        } finally {
            socket.close();
        }
    }
}

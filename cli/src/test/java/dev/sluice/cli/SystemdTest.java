package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.cli.io.Console;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hub against a datagram socket that stands for systemd's. */
@EnabledOnOs(OS.LINUX)
class SystemdTest extends HubFixture {
    private Socket manager;

    @BeforeEach
    void open() {
        Epoll.ensureAvailability();
        manager = Socket.newSocketDomainDgram();
    }

    @AfterEach
    void close() throws IOException {
        manager.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itReportsReadinessReloadingAndStopping(boolean abstractName) throws Exception {
        String name = abstractName ? "@" + UUID.randomUUID() : directory + "/notify";
        manager.bind(new DomainSocketAddress(name.replace('@', '\0')));
        String own = addressOf("own");

        try (Run run = Run.withEnvironment(Map.of("NOTIFY_SOCKET", name), "hub", own + "?hold=1s")) {
            assertThat(nextMessage()).isEqualTo("READY=1\nSTATUS=listening on " + own);
            Run.start("send", own, "a").exits(0);

            run.hangUp();
            assertThat(nextMessage()).matches("RELOADING=1\nMONOTONIC_USEC=[0-9]+");
            assertThat(nextMessage()).startsWith("READY=1\n").contains("nothing to reload");

            run.signal().exits(0);
            assertThat(nextMessage()).isEqualTo("STOPPING=1");
        }
    }

    @Test
    void itKeepsFeedingTheWatchdog() throws Exception {
        String name = directory + "/notify";
        manager.bind(new DomainSocketAddress(name));

        try (Run run = Run.withEnvironment(
                Map.of("NOTIFY_SOCKET", name, "WATCHDOG_USEC", "200000"), "hub", addressOf("own"))) {
            assertThat(nextMessage()).startsWith("READY=1");
            for (int i = 0; i < 3; i++) {
                assertThat(nextMessage()).isEqualTo("WATCHDOG=1");
            }
            run.signal();
            while (nextMessage().equals("WATCHDOG=1")) {
                Thread.onSpinWait();
            }
            run.exits(0);
        }
    }

    @Test
    void theWatchdogIsFedOnlyWhenTheHubAnswers() throws Exception {
        String name = directory + "/notify";
        manager.bind(new DomainSocketAddress(name));
        var calls = new AtomicInteger();
        var stuck = (Hub) Proxy.newProxyInstance(
                Hub.class.getClassLoader(), new Class<?>[] {Hub.class}, (self, method, arguments) -> {
                    if (calls.incrementAndGet() == 1) {
                        return hub.status();
                    }
                    throw new SluiceException(
                            calls.get() < 5 ? SluiceException.Reason.TIMEOUT : SluiceException.Reason.INTERRUPTED,
                            "no");
                });
        var host = new Host(new Hangups(), Map.of("NOTIFY_SOCKET", name, "WATCHDOG_USEC", "1000"));

        assertThatExceptionOfType(InterruptedException.class)
                .isThrownBy(() -> new HubService(silentConsole(), host, List.of(), null).serve(stuck));

        assertThat(nextMessage()).isEqualTo("WATCHDOG=1");
        assertThat(manager.read(ByteBuffer.allocateDirect(1), 0, 1)).isZero();
    }

    @Test
    void theWatchdogOfAnotherProcessIsLeftAlone() {
        long self = ProcessHandle.current().pid();

        assertThat(watchedAs(self).watchdogPeriod()).contains(Duration.ofSeconds(5));
        assertThat(watchedAs(self + 1).watchdogPeriod()).isEmpty();
    }

    @Test
    void aMissingSocketIsToldOnceAndStopsNothing() throws Exception {
        try (Run run = Run.withEnvironment(Map.of("NOTIFY_SOCKET", directory + "/absent"), "hub", addressOf("own"))) {
            run.err.await("cannot notify systemd");
            Run.start("send", addressOf("own"), "a").exits(0);

            assertThat(run.signal().exits(0).err.text()).containsOnlyOnce("cannot notify systemd");
        }
    }

    private static Systemd watchedAs(long pid) {
        return new Systemd(
                Map.of("NOTIFY_SOCKET", "@unused", "WATCHDOG_USEC", "20000000", "WATCHDOG_PID", Long.toString(pid)),
                silentConsole());
    }

    private static Console silentConsole() {
        OutputStream nowhere = OutputStream.nullOutputStream();
        return new Console(InputStream.nullInputStream(), nowhere, nowhere, false);
    }

    private String nextMessage() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(4096);
        long deadline = System.nanoTime() + SECONDS.toNanos(Run.DEADLINE_SECONDS);
        int length;
        while ((length = manager.read(bytes, 0, bytes.capacity())) == 0) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for a message")
                    .isPositive();
            LockSupport.parkNanos(1_000_000);
        }
        return UTF_8.decode(bytes.limit(length)).toString();
    }
}

package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.StateListener.State;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** Programs with no thread of their own, as processes that run until SIGTERM. */
class StayingAliveTest {
    @TempDir
    Path directory;

    private Process process;

    /** A Spring application whose handler returns only once the shutdown has begun and it is being waited for. */
    static class Application implements Handler, DisposableBean, ApplicationListener<ContextClosedEvent> {
        private final CountDownLatch closing = new CountDownLatch(1);
        private volatile Thread closer;

        public static void main(String[] args) {
            BusConfiguration.run(Application.class, "--acme.bus=" + args[0], "--spring.main.banner-mode=off");
            Thread main = Thread.currentThread();
            var witness = new Thread(() -> {
                while (main.isAlive()) {
                    LockSupport.parkNanos(1_000_000);
                }
                System.out.println("main has returned");
            });
            witness.start();
        }

        @Override
        public void onEvent(Event event) throws InterruptedException {
            System.out.println("handling " + event.tag());
            closing.await();
            while (closer.getState() != Thread.State.TIMED_WAITING) {
                LockSupport.parkNanos(1_000_000);
            }
            System.out.println("handled");
        }

        @Override
        public void onApplicationEvent(ContextClosedEvent event) {
            closer = Thread.currentThread();
            closing.countDown();
        }

        @Override
        public void destroy() {
            System.out.println("the handler's bean is destroyed");
        }
    }

    @AfterEach
    void kill() {
        process.destroyForcibly();
    }

    @Test
    void springStaysAliveWithoutAWebServerAndDestroysNoBeanUnderItsHandler() throws Exception {
        BufferedReader out = start(Application.class);
        assertThat(out.readLine()).isEqualTo("main has returned");

        try (Bus bus = Bus.connect(address())) {
            bus.publish("job/42/ret/web1", Map.of());
        }
        assertThat(out.readLine()).isEqualTo("handling job/42/ret/web1");
        process.toHandle().destroy();

        assertThat(out.lines()).containsExactly("handled", "the handler's bean is destroyed");
        assertThat(process.waitFor()).isEqualTo(143);
        assertThat(directory.resolve("bus/pull.sock")).doesNotExist();
    }

    @Test
    void aProgramThatIsOnlyAHubRunsUntilItsSignal() throws Exception {
        assertThat(start(HubOnly.class).readLine()).isEqualTo("listening on " + address());

        try (Bus bus = Bus.connect(address())) {
            assertThat(bus.state()).isEqualTo(State.CONNECTED);
        }
        process.toHandle().destroy();

        process.waitFor();
        assertThat(directory.resolve("bus/pull.sock")).doesNotExist();
    }

    private String address() {
        return "unix:" + directory.resolve("bus");
    }

    private BufferedReader start(Class<?> main) throws IOException {
        process = new ProcessBuilder(Child.javaCommand(main, address()))
                .redirectError(directory.resolve("stderr").toFile())
                .start();
        return process.inputReader();
    }
}

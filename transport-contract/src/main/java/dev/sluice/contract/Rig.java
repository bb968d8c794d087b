package dev.sluice.contract;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * One test's hubs, clients, threads and files. After the test it undoes what was {@linkplain #closeLater handed to it},
 * then closes the clients, then the hubs. Settings are written {@code name=value}. Thread-safe.
 */
public final class Rig {
    private final TransportUnderTest transport;
    private final Deque<AutoCloseable> others = new ConcurrentLinkedDeque<>();
    private final Deque<AutoCloseable> buses = new ConcurrentLinkedDeque<>();
    private final Deque<AutoCloseable> hubs = new ConcurrentLinkedDeque<>();
    private final Deque<Path> directories = new ConcurrentLinkedDeque<>();
    private final String address;

    Rig(TransportUnderTest transport) {
        this.transport = transport;
        this.address = transport.freshAddress(directory());
    }

    /** The address that {@link #hub} and {@link #bus} use. */
    public String address() {
        return address;
    }

    /** Another address that nothing is bound to. */
    public String freshAddress() {
        return transport.freshAddress(directory());
    }

    /** A new private directory, with a path short enough for a socket. */
    public Path directory() {
        try {
            Path directory = Files.createTempDirectory("s");
            directories.push(directory);
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Binds a hub at this test's address. */
    public Hub hub(String... settings) {
        return bind(address, hubOptions(settings));
    }

    /** Connects a client to this test's address. */
    public Bus bus(String... settings) {
        return connect(address, clientOptions(settings));
    }

    /** Binds a hub with exactly these options. */
    public Hub bind(String at, Options options) {
        Hub hub = transport.startHub(at, options);
        hubs.push(hub);
        return hub;
    }

    /** Connects a client with exactly these options. */
    public Bus connect(String to, Options options) {
        Bus bus = Bus.connect(to, options);
        buses.push(bus);
        return bus;
    }

    /** The transport's options for a hub, with these settings. */
    public Options hubOptions(String... settings) {
        return with(transport.hubOptions().with("connectTimeout", Await.PATIENCE), settings);
    }

    /** The transport's options for a client, with these settings, and timeouts that a busy machine does not reach. */
    public Options clientOptions(String... settings) {
        Options patient =
                transport.clientOptions().with("connectTimeout", Await.PATIENCE).with("publishTimeout", Await.PATIENCE);
        return with(patient, settings);
    }

    /** A shut gate, which is opened after the test. */
    public Gate gate() {
        return closeLater(new Gate());
    }

    /** Runs a task on a thread of its own, which is interrupted after the test. */
    public <T> Future<T> call(Callable<T> task) {
        var result = new FutureTask<>(task);
        var thread = new Thread(result, "contract-task");
        thread.setDaemon(true);
        others.push(() -> {
            thread.interrupt();
            thread.join(Await.PATIENCE.toMillis());
        });
        thread.start();
        return result;
    }

    /** Runs a task that has no result as {@link #call} does. */
    public Future<Boolean> run(Runnable task) {
        return call(() -> {
            task.run();
            return true;
        });
    }

    /** Closes the resource after the test, before any client or hub. */
    public <T extends AutoCloseable> T closeLater(T resource) {
        others.push(resource);
        return resource;
    }

    void tearDown() throws IOException {
        var failure = new AssertionError("could not clean up after the test");
        Stream.of(others, buses, hubs).flatMap(Deque::stream).forEach(resource -> close(resource, failure));
        for (Path directory : directories) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        if (failure.getSuppressed().length > 0) {
            throw failure;
        }
    }

    private static void close(AutoCloseable resource, AssertionError failure) {
        try {
            resource.close();
        } catch (Exception e) {
            // A case may leave failed events behind on purpose, and one that cares about them closes its bus itself.
            if (!(e instanceof SluiceException named) || named.reason() == SluiceException.Reason.FAILED) {
                failure.addSuppressed(e);
            }
        }
    }

    private static Options with(Options base, String... settings) {
        Options options = base;
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            options = options.with(setting.substring(0, equals), setting.substring(equals + 1));
        }
        return options;
    }
}

package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Runs an application with its own copy of Sluice and Netty on the main thread, and waits for its loader to be collected. */
final class RedeployProgram {
    private RedeployProgram() {}

    public static void main(String[] arguments) throws Exception {
        WeakReference<ClassLoader> undeployed = deploy(arguments[0]);
        // JDK 17 keeps the class of the last record whose generated methods were linked. Let that be this one.
        var last = new Last("");
        System.out.println(last.equals(new Last(last.toString() + last.hashCode())) ? "" : "undeployed");
        while (undeployed.get() != null) {
            System.gc();
            LockSupport.parkNanos(20_000_000);
        }
        System.out.println("collected");
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> deploy(String address) throws Exception {
        var path = new ArrayList<URL>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        Thread main = Thread.currentThread();
        try (var loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            main.setContextClassLoader(loader);
            Class<?> application = loader.loadClass(Application.class.getName());
            ((Consumer<String>) application.getConstructor().newInstance()).accept(address);
            return new WeakReference<>(loader);
        } finally {
            main.setContextClassLoader(null);
        }
    }

    private record Last(String text) {}

    /** Binds, handles, polls and publishes. */
    public static final class Application implements Consumer<String> {
        @Override
        public void accept(String address) {
            try (Hub hub = Hub.bind(address);
                    Bus bus = Bus.connect(address)) {
                bus.subscribe("job", event -> bus.publish("result", event.payload()));
                Inbox results = bus.inbox("result");
                bus.publish("job", Map.of());
                System.out.println(results.poll(Duration.ofSeconds(30)));
                bus.publishWithReceipt("done", Payload.of(Map.of())).join();
                System.out.println(hub.status().traffic().events() + " events");
            }
        }
    }
}

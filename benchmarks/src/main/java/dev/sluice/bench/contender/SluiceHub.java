package dev.sluice.bench.contender;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Parent;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A Sluice hub in its own process.
 *
 * @param process the process, which answers questions about its {@link Usage}
 * @param address where clients find it
 * @param options what clients need besides
 */
public record SluiceHub(Child process, String address, Options options) {
    /** Starts one on a Unix address. The settings, such as {@code ?io=nio}, apply to clients too. */
    public static SluiceHub unix(Resources owner, String settings) throws IOException, InterruptedException {
        return start(owner, Jvm.forHub(), "unix:" + owner.directory() + settings);
    }

    /** Starts one on loopback TCP. */
    public static SluiceHub tcp(Resources owner) throws IOException, InterruptedException {
        return start(owner, Jvm.forHub(), "tcp://127.0.0.1:0");
    }

    /** Starts one on any address that needs no keys. */
    public static SluiceHub start(Resources owner, Jvm jvm, String address) throws IOException, InterruptedException {
        Child process = jvm.start(owner, "hub", SluiceHub.class, List.of(address));
        String settings = address.contains("?") ? address.substring(address.indexOf('?')) : "";
        return new SluiceHub(process, process.answer(Child.PATIENCE) + settings, Options.defaults());
    }

    static SluiceHub tls(Resources owner) throws Exception {
        Path keys = Keys.generate(owner);
        Child process =
                Jvm.forHub().start(owner, "hub", SluiceHub.class, List.of("tls://127.0.0.1:0", keys.toString()));
        return new SluiceHub(process, process.answer(Child.PATIENCE), Keys.options(keys));
    }

    /** Connects a client, which the owner closes. */
    public Bus connect(Resources owner) {
        return owner.add(Bus.connect(address, options));
    }

    /** Binds the address given, with the key store given after it, if any. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            Options options = arguments.length > 1 ? Keys.options(Path.of(arguments[1])) : Options.defaults();
            try (Hub hub = Hub.bind(arguments[0], options)) {
                Parent.answer(hub.addresses().get(0));
                while (true) {
                    Usage.answer(Parent.question());
                }
            }
        });
    }
}

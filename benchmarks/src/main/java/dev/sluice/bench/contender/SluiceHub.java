package dev.sluice.bench.contender;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Parent;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import java.io.IOException;
import java.util.List;

/**
 * A Sluice hub in its own process.
 *
 * @param process the process, which answers questions about its {@link Usage}
 * @param address where clients find it
 */
public record SluiceHub(Child process, String address) {
    /** Starts one on a Unix address. The settings, such as {@code ?io=nio}, apply to clients too. */
    public static SluiceHub unix(Resources owner, String settings) throws IOException, InterruptedException {
        return start(owner, Jvm.forHub(), "unix:" + owner.directory() + settings);
    }

    /** Starts one on loopback TCP. */
    public static SluiceHub tcp(Resources owner) throws IOException, InterruptedException {
        return start(owner, Jvm.forHub(), "tcp://127.0.0.1:0");
    }

    /** Starts one on any address. The property {@code sluice.bench.settings} adds settings, for trying them out. */
    public static SluiceHub start(Resources owner, Jvm jvm, String given) throws IOException, InterruptedException {
        String more = System.getProperty("sluice.bench.settings", "");
        String address = more.isEmpty() ? given : given + (given.contains("?") ? "&" : "?") + more;
        Child process = jvm.start(owner, "hub", SluiceHub.class, List.of(address));
        String settings = address.contains("?") ? address.substring(address.indexOf('?')) : "";
        return new SluiceHub(process, process.answer(Child.PATIENCE) + settings);
    }

    static SluiceHub tls(Resources owner) throws Exception {
        return start(owner, Jvm.forHub(), "tls://127.0.0.1:0" + Keys.generate(owner));
    }

    /** Connects a client, which the owner closes. */
    public Bus connect(Resources owner) {
        return owner.add(Bus.connect(address));
    }

    /** Binds the address given. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            try (Hub hub = Hub.bind(arguments[0])) {
                Parent.answer(hub.addresses().get(0));
                while (true) {
                    Usage.answer(Parent.question());
                }
            }
        });
    }
}

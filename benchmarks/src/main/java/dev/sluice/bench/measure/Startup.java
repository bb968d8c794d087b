package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Parent;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The time from launching a JVM until it has connected, subscribed, published an event and received it. */
final class Startup {
    /** Every jar on the class path is opened in the search for transports, so the peers' jars are left off. */
    private static final Pattern NEEDED =
            Pattern.compile("/(classes|(benchmarks|transport|netty|agrona|msgpack|slf4j)-[^/]*\\.jar)$");

    private Startup() {}

    static Table measure(Scale scale) throws Exception {
        var table = new Table("From JVM start to first event", "Median (range), ms");
        try (var resources = new Resources()) {
            String running = SluiceHub.unix(resources, "").address();
            time(table, "an empty program, for scale", List.of(), scale);
            time(table, "a client of a running hub", List.of(running), scale);
            time(table, "a hub and its client in one JVM", List.of("unix:" + resources.directory(), "bind"), scale);
        }
        return table;
    }

    /** Takes nothing, or an address, or an address and a second word to bind it first. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            if (arguments.length == 0) {
                Parent.answer("started");
                return;
            }
            try (Hub hub = arguments.length > 1 ? Hub.bind(arguments[0]) : null;
                    Bus bus = Bus.connect(arguments[0])) {
                Inbox inbox = bus.inbox("hello");
                bus.publish("hello", Map.of("from", "startup"));
                if (inbox.poll(Child.PATIENCE) == null) {
                    throw new IOException("the first event did not arrive");
                }
                Parent.answer("received");
            }
        });
    }

    /** The class path of a program that uses only Sluice. */
    static String classPath() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(NEEDED.asPredicate())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static void time(Table table, String name, List<String> arguments, Scale scale) throws Exception {
        Jvm jvm = Jvm.forHub().withClassPath(classPath());
        var millis = new ArrayList<Double>();
        for (int i = scale.pick(5, 1); i > 0; i--) {
            try (var resources = new Resources()) {
                long start = System.nanoTime();
                Child child = jvm.start(resources, "startup", Startup.class, arguments);
                child.answer(Child.PATIENCE);
                millis.add((double) (System.nanoTime() - start) / 1e6);
                child.awaitSuccess();
            }
        }
        table.add(name, Row.of("startup", name, millis, "ms").withRange());
    }
}

package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Programs that report one result, from their start to their exit. They take turns, and each has its default flags. */
final class ShortLived {
    /** The variable that names {@code bin/sluice} in an unpacked archive. Without it the command is left out. */
    private static final String COMMAND = "SLUICE_BENCH_COMMAND";

    private ShortLived() {}

    static Table measure(Scale scale) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            String address = SluiceHub.unix(resources, "").address();
            var programs = new ArrayList<Program>();
            programs.add(new Program("an empty Java program", java(Empty.class, address)));
            programs.add(new Program("connect, publish, close", java(Once.class, address)));
            if (System.getenv(COMMAND) != null) {
                Path cache = resources.directory();
                programs.add(new Program("`sluice send` with no cache", send(address, "off")));
                programs.add(new Program("`sluice send`", send(address, cache.toString())));
                fill(cache, send(address, cache.toString()));
            }
            for (int round = scale.pick(11, 1); round > 0; round--) {
                for (Program program : programs) {
                    program.time();
                }
            }
            var table = new Table("From start to exit", "Median (range), ms", "Ratio", "Mean CPU, ms");
            programs.forEach(program -> program.addTo(table, programs.get(0)));
            return table;
        }
    }

    private static List<String> java(Class<?> main, String address) {
        return List.of(Jvm.plain().home() + "/bin/java", "-cp", Startup.classPath(), main.getName(), address);
    }

    private static List<String> send(String address, String cache) {
        return List.of(
                "env",
                "SLUICE_CACHE=" + cache,
                "JAVA_HOME=" + Jvm.plain().home(),
                System.getenv(COMMAND),
                "send",
                address,
                "job/42/ret/agent",
                "{\"retcode\": 0}");
    }

    /** Sends until the first send's work in the background is done. */
    private static void fill(Path cache, List<String> send) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + Child.PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            run(send);
            try (Stream<Path> files = Files.list(cache)) {
                if (files.anyMatch(file -> file.toString().endsWith(".jsa"))) {
                    return;
                }
            }
        }
        throw new IOException("sluice send made no class archive in " + cache);
    }

    private static void run(List<String> command) throws IOException, InterruptedException {
        try (var resources = new Resources()) {
            Child.program(resources, "a short program", command).awaitSuccess();
        }
    }

    private record Program(String name, List<String> command, List<Double> millis, List<Double> cpuMillis) {
        Program(String name, List<String> command) {
            this(name, command, new ArrayList<>(), new ArrayList<>());
        }

        void time() throws IOException, InterruptedException {
            try (var resources = new Resources()) {
                double cpuBefore = Usage.CHILDREN_CPU.here();
                long start = System.nanoTime();
                Child.program(resources, name, command).awaitSuccess();
                millis.add((double) (System.nanoTime() - start) / 1e6);
                cpuMillis.add((Usage.CHILDREN_CPU.here() - cpuBefore) / 1e6);
            }
        }

        Row row() {
            return Row.of("send", name, millis, "ms");
        }

        void addTo(Table table, Program empty) {
            double cpu = cpuMillis.stream().mapToDouble(each -> each).average().orElseThrow();
            table.add(
                    name,
                    row().withRange(),
                    Table.decimal(row().median() / empty.row().median()),
                    Table.figure(cpu));
        }
    }

    /** The JVM's own cost. */
    static final class Empty {
        private Empty() {}

        public static void main(String[] arguments) {}
    }

    /** Publishes one event to the address given. Closing waits for the hub to accept it. */
    static final class Once {
        private Once() {}

        public static void main(String[] arguments) {
            try (Bus bus = Bus.connect(arguments[0])) {
                bus.publish("job/42/ret/agent", Map.of("retcode", 0));
            }
        }
    }
}

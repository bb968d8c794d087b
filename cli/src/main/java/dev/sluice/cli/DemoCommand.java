package dev.sluice.cli;

import dev.sluice.cli.demo.Deployment;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Run a whole deployment, kill parts of it, and account for every result.",
            "Three agents with hubs of their own hash a file of this Java installation. Bridges join them to the master's"
                    + " hub, where a group of workers checks the results."
        },
        footer = {"  sluice demo", "  sluice demo --master 'nats://127.0.0.1:4222?stream=demo'"})
final class DemoCommand implements Callable<Integer> {
    private final Console console;

    @Option(
            names = "--master",
            paramLabel = "ADDRESS",
            description = "Use this hub for the master, in place of one that the demo starts and kills.")
    private @Nullable String master;

    DemoCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        // The demo cuts its own connection on purpose, and says so itself.
        System.setProperty("org.slf4j.simpleLogger.log.dev.sluice.client", "error");
        Path sockets = Files.createTempDirectory("sluice");
        try {
            Deployment.run(sockets, master, Path.of(System.getProperty("java.home")), line -> {
                console.result(Text.escape(line));
                console.flush();
            });
            return Exit.OK;
        } finally {
            try (Stream<Path> paths = Files.walk(sockets)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }
}

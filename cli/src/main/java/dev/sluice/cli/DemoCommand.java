package dev.sluice.cli;

import dev.sluice.cli.demo.Master;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = {
            "Run a master and three agent processes, and print what happened.",
            "The agents hash the files of this Java installation, then send back up to 1 MiB of the largest."
        },
        footer = "  sluice demo")
final class DemoCommand implements Callable<Integer> {
    private final Console console;

    DemoCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path sockets = Files.createTempDirectory("sluice");
        try {
            Master.run(sockets, Path.of(System.getProperty("java.home")), line -> {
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

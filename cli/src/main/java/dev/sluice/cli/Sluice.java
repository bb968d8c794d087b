package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The command as a whole: its subcommands and how their arguments are read. */
@Command(
        name = "sluice",
        description = "An event bus for agent and master processes.",
        mixinStandardHelpOptions = true,
        versionProvider = Sluice.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sluice demo",
            "  sluice hub unix:/tmp/bus",
            "  sluice tail unix:/tmp/bus 'job/*'",
            "  sluice send unix:/tmp/bus job/42/run '{\"id\": 42}'",
            "",
            "An ADDRESS is unix:DIRECTORY, tcp://HOST:PORT, tls://HOST:PORT or",
            "salt:DIRECTORY or nats://HOST:PORT, with any settings after it:",
            "'unix:/tmp/bus?sndbuf=8KiB'."
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done",
            "1:Failed",
            "2:Wrong argument or bad input",
            "3:Too few events or replies came in time, or a check found a fault",
            "130, 143:Stopped by SIGINT or SIGTERM; a hub drains and exits 0",
            "141:The reader of stdout left"
        })
final class Sluice {
    private static final char UNDECODABLE = 0xFFFD;

    private Sluice() {}

    /** Reading a command's annotations is slow, so a {@code send}, which a job may run once, reads only its own. */
    private static CommandLine parserFor(Console console, Host host, String... args) {
        if (args.length > 0 && args[0].equals("send")) {
            return Preload.beside(() -> new CommandLine(new Sluice()).addSubcommand(new SendCommand(console)));
        }
        return new CommandLine(new Sluice())
                .addSubcommand(new HubCommand(console, host))
                .addSubcommand(new SendCommand(console))
                .addSubcommand(new TailCommand(console))
                .addSubcommand(new GatherCommand(console))
                .addSubcommand(new RequestCommand(console))
                .addSubcommand(new PresenceCommand(console))
                .addSubcommand(new BridgeCommand(console))
                .addSubcommand(new StatusCommand(console))
                .addSubcommand(new DeleteGroupCommand(console))
                .addSubcommand(new StoreCommand(console))
                .addSubcommand(new DemoCommand(console))
                .addSubcommand(new CompletionCommand(console))
                .addSubcommand(new CommandLine.HelpCommand());
    }

    /** Runs a command on this thread, which an interrupt stops, and returns its exit code. */
    static int run(Console console, Host host, String... args) {
        var failures = new Failures(console);
        var help = new StringWriter();
        CommandLine parser = parserFor(console, host, args)
                .registerConverter(Duration.class, Sluice::duration)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(help))
                .setParameterExceptionHandler((mistake, all) -> failures.ofUsage(mistake, all))
                .setExecutionExceptionHandler((failure, command, parsed) -> failures.of(failure));
        if (args.length == 0) {
            parser.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(console::note);
            return Exit.USAGE;
        }
        try {
            requireDecoded(args);
            int code = parser.execute(args);
            help.toString().lines().forEach(console::result);
            if (!failures.isOutputBroken()) {
                console.flush();
            }
            return code;
        } catch (RuntimeException | OutOfMemoryError e) {
            return failures.of(e);
        }
    }

    private static void requireDecoded(String... args) {
        for (int i = 0; i < args.length; i++) {
            if (args[i].indexOf(UNDECODABLE) >= 0) {
                throw new IllegalArgumentException("argument " + (i + 1) + " has bytes that the locale's "
                        + System.getProperty("native.encoding") + " cannot read; pass UTF-8 under LC_ALL=C.UTF-8,"
                        + " or use \\u escapes in JSON");
            }
        }
    }

    private static Duration duration(String text) {
        try {
            return new Settings(Map.of("it", text)).duration("it", Duration.ZERO);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** The version that the build wrote beside this class. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            try (InputStream in = Objects.requireNonNull(Sluice.class.getResourceAsStream("version.txt"))) {
                return new String[] {"sluice " + new String(in.readAllBytes(), UTF_8).strip()};
            }
        }
    }
}

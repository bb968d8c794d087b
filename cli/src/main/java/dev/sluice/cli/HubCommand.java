package dev.sluice.cli;

import dev.sluice.Rule;
import dev.sluice.cli.io.Console;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "hub",
        description = {
            "Run a hub until SIGTERM or SIGINT, then deliver its log and exit.",
            "Without rules everything is allowed; with one, nothing else is. WHO is user:GLOB for OS users,"
                    + " cert:GLOB for certificate names or * for both. In a PATTERN, {name} is the caller's identity."
        },
        footer = {
            "  sluice hub 'unix:/tmp/bus?logSize=256MiB' tcp://127.0.0.1:7400",
            "  sluice hub unix:/run/acme/bus --rules /etc/acme/bus.rules",
            "  sluice hub unix:/run/acme/bus --metrics 127.0.0.1:9400",
            "  sluice hub 'tls://0.0.0.0:7400?cert=hub.pem&key=hub.key&ca=ca.pem' \\",
            "    --allow-publish cert:master '*' --allow-subscribe cert:master '*' \\",
            "    --allow-publish 'cert:*' 'job/*/ret/{name}' \\",
            "    --allow-subscribe 'cert:*' 'job/*/run' --allow-status cert:master"
        })
final class HubCommand implements Callable<Integer> {
    private final Console console;
    private final Host host;

    @Parameters(paramLabel = "ADDRESS", arity = "1..*", description = "Where to listen.")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "Add the file's lines to the --allow flags: publish WHO PATTERN, subscribe WHO PATTERN"
                    + " or status WHO. SIGHUP reloads it.")
    private @Nullable Path rulesFile;

    @Option(
            names = "--allow-publish",
            arity = "2",
            paramLabel = "WHO PATTERN",
            hideParamSyntax = true,
            description = "Let WHO publish under these tags.")
    private List<String> publishers = new ArrayList<>();

    @Option(
            names = "--allow-subscribe",
            arity = "2",
            paramLabel = "WHO PATTERN",
            hideParamSyntax = true,
            description = "Let WHO receive these tags.")
    private List<String> subscribers = new ArrayList<>();

    @Option(names = "--allow-status", paramLabel = "WHO", description = "Let WHO read the status.")
    private List<String> observers = new ArrayList<>();

    @Option(
            names = "--metrics",
            paramLabel = "HOST:PORT",
            description = "Serve /metrics for Prometheus, and /health, over HTTP to whoever can reach this address.")
    private @Nullable String metrics;

    HubCommand(Console console, Host host) {
        this.console = console;
        this.host = host;
    }

    @Override
    public Integer call() {
        new HubService(console, host, rulesOfFlags(), rulesFile)
                .run(addresses, metrics == null ? null : ListenAddress.parse(metrics));
        return Exit.OK;
    }

    private List<Rule> rulesOfFlags() {
        List<Rule> rules = new ArrayList<>();
        for (int i = 0; i < publishers.size(); i += 2) {
            rules.add(Rule.publish(publishers.get(i), publishers.get(i + 1)));
        }
        for (int i = 0; i < subscribers.size(); i += 2) {
            rules.add(Rule.subscribe(subscribers.get(i), subscribers.get(i + 1)));
        }
        observers.forEach(who -> rules.add(Rule.status(who)));
        return rules;
    }
}

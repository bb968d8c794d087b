package dev.sluice.cli;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.cli.io.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "hub",
        description = {
            "Run a hub until SIGTERM or SIGINT, then deliver its log and exit.",
            "Without --allow flags everything is allowed; with one, nothing else is. WHO is user:GLOB for OS users,"
                    + " cert:GLOB for certificate names or * for both. In a PATTERN, {name} is the caller's identity."
        },
        footer = {
            "  sluice hub 'unix:/tmp/bus?logSize=256MiB' tcp://127.0.0.1:7400",
            "  sluice hub 'tls://0.0.0.0:7400?cert=hub.pem&key=hub.key&ca=ca.pem' \\",
            "    --allow-publish cert:master '*' --allow-subscribe cert:master '*' \\",
            "    --allow-publish 'cert:*' 'job/*/ret/{name}' \\",
            "    --allow-subscribe 'cert:*' 'job/*/run' --allow-status cert:master"
        })
final class HubCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "ADDRESS", arity = "1..*", description = "Where to listen.")
    private List<String> addresses = new ArrayList<>();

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

    HubCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        BlockingQueue<SluiceException> failure = new ArrayBlockingQueue<>(1);
        Options options = rules().withListener((state, cause) -> {
            if (cause != null) {
                failure.offer(cause);
            }
        });
        try (Hub hub = Hub.bind(addresses, options)) {
            hub.addresses().forEach(address -> console.note("listening on " + address));
            throw failure.take();
        } catch (InterruptedException signal) {
            SluiceException whileDraining = failure.poll();
            if (whileDraining != null) {
                throw whileDraining;
            }
            return Exit.OK;
        }
    }

    private Options rules() {
        Options options = Options.defaults();
        for (int i = 0; i < publishers.size(); i += 2) {
            options = options.withRule(Rule.publish(publishers.get(i), publishers.get(i + 1)));
        }
        for (int i = 0; i < subscribers.size(); i += 2) {
            options = options.withRule(Rule.subscribe(subscribers.get(i), subscribers.get(i + 1)));
        }
        for (String who : observers) {
            options = options.withRule(Rule.status(who));
        }
        return options;
    }
}

package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Text;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Keeps a hub running until an interrupt or a failure: reloads its rules, and tells systemd how it fares. */
final class HubService {
    private final Console console;
    private final Hangups hangups;
    private final Systemd systemd;
    private final List<Rule> fixedRules;
    private final @Nullable Path rulesFile;

    /** Gets a permit at each SIGHUP, and when the hub fails. */
    private final Semaphore wake = new Semaphore(0);

    private volatile @Nullable SluiceException failure;

    HubService(Console console, Host host, List<Rule> fixedRules, @Nullable Path rulesFile) {
        this.console = console;
        this.hangups = host.hangups();
        this.systemd = new Systemd(host.environment(), console);
        this.fixedRules = fixedRules;
        this.rulesFile = rulesFile;
    }

    void run(List<String> addresses, @Nullable InetSocketAddress metricsAddress) {
        List<Rule> rules = readRules();
        Options options =
                rules.isEmpty() ? Options.defaults() : Options.defaults().withRules(rules);
        hangups.listen(wake::release);
        if (rulesFile != null && hangups.isDeaf()) {
            console.warn("SIGHUP cannot reach this process, so the rules will not be reloaded;"
                    + " start it without nohup and -Xrs");
        }
        try (Hub hub = Hub.bind(addresses, options.withListener((state, cause) -> onState(cause)));
                MetricsServer metrics = metricsAddress == null ? null : new MetricsServer(hub, metricsAddress)) {
            if (metrics != null) {
                console.note("serving metrics on " + metrics.url());
            }
            hub.addresses().forEach(address -> console.note("listening on " + address));
            systemd.ready(listening(hub));
            try {
                serve(hub);
            } finally {
                systemd.stopping();
            }
        } catch (InterruptedException signal) {
            requireHealthy(); // It may have failed while it drained.
        }
    }

    /** Returns only by throwing. */
    void serve(Hub hub) throws InterruptedException {
        Optional<Duration> watchdog = systemd.watchdogPeriod();
        while (true) {
            if (watchdog.isPresent() && answers(hub)) {
                systemd.feedWatchdog();
            }
            if (wake.tryAcquire(watchdog.map(Duration::toNanos).orElse(Long.MAX_VALUE), NANOSECONDS)) {
                wake.drainPermits();
                requireHealthy();
                systemd.reloading();
                systemd.ready(listening(hub) + "; " + reload(hub));
            }
        }
    }

    private boolean answers(Hub hub) throws InterruptedException {
        try {
            hub.status();
            return true;
        } catch (SluiceException e) {
            console.warn("not feeding systemd's watchdog: " + describe(e));
            return false;
        }
    }

    /** Returns the outcome, which it has also printed. */
    private String reload(Hub hub) throws InterruptedException {
        String outcome;
        if (rulesFile == null) {
            outcome = "nothing to reload, since the hub was started without --rules";
        } else {
            try {
                List<Rule> rules = readRules();
                hub.replaceRules(rules);
                outcome = "reloaded " + Human.count(rules.size() - fixedRules.size(), "rule") + " from "
                        + Text.quote(rulesFile.toString());
            } catch (IllegalArgumentException e) {
                outcome = "the rules stay as they were: " + e.getMessage();
            } catch (SluiceException e) {
                outcome = "the hub did not confirm the new rules: " + describe(e);
            }
        }
        console.warn(outcome);
        return outcome;
    }

    private List<Rule> readRules() {
        List<Rule> rules = new ArrayList<>(fixedRules);
        if (rulesFile != null) {
            rules.addAll(Rule.read(rulesFile));
        }
        return rules;
    }

    private void onState(@Nullable SluiceException cause) {
        if (cause != null) {
            failure = cause;
            wake.release();
        }
    }

    private void requireHealthy() {
        SluiceException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    /** Words a call's failure, unless the signal to stop caused it. */
    private static String describe(SluiceException e) throws InterruptedException {
        if (Thread.interrupted() || e.reason() == Reason.INTERRUPTED) {
            throw new InterruptedException();
        }
        return Failures.describe(e);
    }

    private static String listening(Hub hub) {
        return "listening on " + String.join(" ", hub.addresses());
    }
}

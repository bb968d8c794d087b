package dev.sluice.cli.demo;

import static dev.sluice.cli.demo.Deployment.AGENTS;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gather;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** The master. It gives the agents jobs, kills a process during each, and accounts for every result. */
final class Master {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);
    private static final int BLOCKS_PER_AGENT = 100;

    private final Deployment deployment;
    private final Processes processes;
    private final Bus bus;
    private final Inbox inbox;
    private final Consumer<String> say;
    private final Ledger ledger = new Ledger();
    private int sent;

    private Master(Deployment deployment, Processes processes, Bus bus, Inbox inbox, Consumer<String> say) {
        this.deployment = deployment;
        this.processes = processes;
        this.bus = bus;
        this.inbox = inbox;
        this.say = say;
    }

    static void run(Deployment deployment, Processes processes, Consumer<String> say)
            throws IOException, InterruptedException {
        String run = deployment.run();
        Options patient =
                Options.defaults().with("lazy", "" + deployment.ownsHub()).with("connectTimeout", TIMEOUT);
        try (Bus bus = Bus.connect(deployment.master(), patient);
                Inbox inbox = bus.inbox(SubscribeOptions.of(run + "/job/hash/ret/*", run + "/checked"))) {
            new Master(deployment, processes, bus, inbox, say).direct();
            bus.deleteGroup(run);
        }
    }

    private void direct() throws IOException, InterruptedException {
        say.accept("master: hash blocks of " + deployment.file());
        hashAndKill(() -> Deployment.bridgesOf(AGENTS.get(0)), ledger::hasArrived);
        hashAndKill(ledger::lastWorker, first -> ledger.checked() > first);
        if (deployment.ownsHub()) {
            hashAndKill(() -> Deployment.HUB, first -> ledger.checked() > first);
        }
        ledger.report(sent, say);
        if (!ledger.isClean()) {
            throw processes.failure("the results do not add up");
        }
        read();
        say.accept("master: done; every result is accounted for");
    }

    /** Has more blocks hashed, and kills a process once the work has begun, which a test of the first block's number tells. */
    private void hashAndKill(Supplier<String> victim, IntPredicate begun) throws IOException, InterruptedException {
        int first = sent;
        sent += AGENTS.size() * BLOCKS_PER_AGENT;
        bus.publish(
                deployment.run() + "/job/hash/run",
                job(agent -> Map.of(
                        "from", first + agent * BLOCKS_PER_AGENT, "to", first + (agent + 1) * BLOCKS_PER_AGENT)));
        follow(() -> begun.test(first));
        processes.killAndRestart(victim.get());
        say.accept("  killed and restarted " + victim.get() + ", with " + ledger.checked() + " of " + sent
                + " results checked");
        follow(() -> ledger.checked() == sent);
    }

    private void follow(BooleanSupplier enough) throws IOException {
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (!enough.getAsBoolean()) {
            processes.requireAlive();
            if (Instant.now().isAfter(deadline)) {
                ledger.report(sent, say);
                throw processes.failure("results are missing after " + TIMEOUT.toSeconds() + " s");
            }
            Delivery next = inbox.poll(Duration.ofSeconds(1));
            if (next != null) {
                ledger.add(next);
            }
        }
    }

    /** The last length makes a result of exactly 1 MiB, the default {@code maxEventSize}. Another's hub may take less. */
    private void read() throws IOException {
        List<Integer> lengths = List.of(29_000, 350_000, deployment.ownsHub() ? (1 << 20) - 12 : 900_000);
        String job = deployment.run() + "/job/read";
        say.accept("master: send back the start of that file");
        Gather.Result result = Gather.from(job + "/ret/{name}", AGENTS)
                .run(bus, job + "/run", job(agent -> Map.of("length", lengths.get(agent))), TIMEOUT);
        if (!result.complete()) {
            throw processes.failure("no result came from " + result.missing());
        }
        for (int agent = 0; agent < AGENTS.size(); agent++) {
            Event reply = Objects.requireNonNull(result.replies().get(AGENTS.get(agent)));
            if (!Arrays.equals(reply.data().getBytes("bytes"), Blocks.read(deployment.file(), 0, lengths.get(agent)))) {
                throw new IOException(reply.tag() + " differs from the file");
            }
            say.accept("  " + reply.tag() + ": a result of " + reply.payload().size() + " bytes, the same as on disk");
        }
    }

    /** One job, with an order for each agent. */
    private Payload job(IntFunction<Map<String, ?>> orderFor) {
        Map<String, Object> job = new HashMap<>(Map.of("file", deployment.file().toString()));
        AGENTS.forEach(name -> job.put(name, orderFor.apply(AGENTS.indexOf(name))));
        return Payload.of(job);
    }
}

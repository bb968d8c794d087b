package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.contender.SluiceHub;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A whole deployment under random kills. Each of 200 agents has a hub with a store and a bridge to the master's hub, where
 * a group of workers handles the results. Agents' hubs share processes, and so do bridges, so one kill takes many. It fails
 * if a result is lost, or reaches the master twice or out of order.
 */
final class FleetSoak {
    private static final String HUB_FLAGS = "-Xmx128m -XX:MaxDirectMemorySize=192m -XX:+ExitOnOutOfMemoryError";
    private static final Jvm SMALL =
            Jvm.plain().with("-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=error");
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration DRAIN = Duration.ofMinutes(2);

    private final Resources owner;
    private final Path directory;
    private final int agents;

    /** The master's hub, the processes of the agents' hubs, those of the bridges, and the workers. */
    private final List<List<Victim>> kinds = new ArrayList<>();

    private double hubPeakResident;

    private FleetSoak(Resources owner, int agents) throws IOException {
        this.owner = owner;
        this.directory = owner.directory();
        this.agents = agents;
    }

    static Table measure(Scale scale) throws Exception {
        try (var resources = new Resources()) {
            return new FleetSoak(resources, scale.pick(200, 4)).run(scale);
        }
    }

    private Table run(Scale scale) throws Exception {
        String master = "unix:" + directory.resolve("master");
        var hub = new Victim(
                Jvm.forHub().with(HUB_FLAGS),
                SluiceHub.class,
                List.of(master + "?store=" + directory.resolve("store")));
        kinds.add(List.of(hub));
        for (String role : List.of(SoakProcess.HUBS, SoakProcess.BRIDGES, SoakProcess.WORKER)) {
            kinds.add(start(role, scale.pick(4, 1), master));
        }
        var tally = new SoakTally(agents, directory);
        connect(master).subscribe(SubscribeOptions.of(SoakProcess.RESULTS).withHold(DRAIN), tally);
        List<Bus> jobs = new ArrayList<>();
        while (jobs.size() < agents) {
            jobs.add(connect(SoakProcess.addressOf(directory, jobs.size())));
        }

        var stop = new AtomicBoolean();
        Future<?> publishing = Daemon.submit("soak-jobs", () -> publish(jobs, tally, stop));
        int kills = killFor(scale.seconds(120), hub);
        stop.set(true);
        publishing.get(DRAIN.toSeconds(), TimeUnit.SECONDS);
        jobs.forEach(job -> job.flush(DRAIN));
        for (Instant end = Instant.now().plus(DRAIN);
                !tally.isComplete() && Instant.now().isBefore(end); ) {
            Thread.sleep(TICK.toMillis());
        }

        var table = new Table("Deployment", "Result");
        table.add("Agents", Integer.toString(agents));
        table.add("Processes killed", Integer.toString(kills));
        tally.report(table);
        notePeak(hub);
        table.add("Master hub's peak resident memory, MiB", Table.mebibytes(hubPeakResident));
        table.add("Master hub's live heap at the end, MiB", Table.mebibytes(Usage.LIVE_HEAP.of(hub.running())));
        return table;
    }

    private List<Victim> start(String role, int processes, String master) throws IOException, InterruptedException {
        List<Victim> started = new ArrayList<>();
        for (int i = 0; i < processes; i++) {
            String from = Integer.toString(i * agents / processes);
            String to = Integer.toString((i + 1) * agents / processes);
            started.add(new Victim(SMALL, SoakProcess.class, List.of(role, directory.toString(), master, from, to)));
        }
        return started;
    }

    private Bus connect(String address) {
        return owner.add(Bus.connect(address, Options.defaults().with("connectTimeout", Child.PATIENCE)));
    }

    private static void publish(List<Bus> jobs, SoakTally tally, AtomicBoolean stop) throws InterruptedException {
        byte[] output = new byte[200];
        int number = 0;
        do {
            for (int agent = 0; agent < jobs.size(); agent++) {
                jobs.get(agent)
                        .publish(
                                "job/" + number + "/ret/" + agent,
                                Map.of("agent", agent, "n", number, "output", output));
            }
            tally.onSent(++number);
            Thread.sleep(TICK.toMillis());
        } while (!stop.get());
    }

    /** Each kind of process is as likely a victim as any other. */
    private int killFor(Duration time, Victim hub) throws IOException, InterruptedException {
        var random = new Random();
        int kills = 0;
        for (Instant end = Instant.now().plus(time); Instant.now().isBefore(end); kills++) {
            Thread.sleep(random.nextLong(time.toMillis() / 15));
            List<Victim> kind = kinds.get(random.nextInt(kinds.size()));
            Victim victim = kind.get(random.nextInt(kind.size()));
            if (victim.equals(hub)) {
                notePeak(hub);
            }
            victim.killAndRestart();
        }
        for (List<Victim> kind : kinds) {
            for (Victim victim : kind) {
                victim.running();
            }
        }
        return kills;
    }

    private void notePeak(Victim hub) throws IOException, InterruptedException {
        hubPeakResident = Math.max(hubPeakResident, Usage.PEAK_RESIDENT.of(hub.running()));
    }

    /** A process that answers once it is running. */
    private final class Victim {
        private final Jvm jvm;
        private final Class<?> main;
        private final List<String> arguments;
        private Child child;
        private boolean answered;

        Victim(Jvm jvm, Class<?> main, List<String> arguments) throws IOException, InterruptedException {
            this.jvm = jvm;
            this.main = main;
            this.arguments = arguments;
            this.child = jvm.start(owner, main.getSimpleName(), main, arguments);
            running();
        }

        /** It does not wait for the start, so that kills overlap and also meet processes that are recovering. */
        void killAndRestart() throws IOException, InterruptedException {
            child.kill();
            child = jvm.start(owner, main.getSimpleName(), main, arguments);
            answered = false;
        }

        Child running() throws IOException, InterruptedException {
            if (!answered) {
                child.answer(Child.PATIENCE);
                answered = true;
            }
            return child;
        }
    }
}

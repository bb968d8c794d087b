package dev.sluice.contract;

import dev.sluice.Bus;
import dev.sluice.Membership;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What the cases about groups share. */
public final class GroupFixtures {
    /** A member of the group {@code workers} that tries again at once. */
    public static final Membership WORKERS = Membership.of("workers").withBackoff(Duration.ofMillis(1));

    /** That group's pattern. */
    public static final SubscribeOptions JOBS = SubscribeOptions.of("job/*");

    private GroupFixtures() {}

    /** Publishes the jobs with the numbers from the first to just below the second, and waits until they are accepted. */
    public static void publishJobs(Bus bus, int from, int to) {
        for (int i = from; i < to; i++) {
            bus.publish("job/" + i, Payloads.numbered(i));
        }
        bus.flush();
    }

    /** The numbers of the events that these handlers have had. */
    public static List<Long> numbers(Recorder... recorders) {
        return Stream.of(recorders)
                .flatMap(recorder -> recorder.events().stream())
                .map(Payloads::numberOf)
                .toList();
    }

    /** The numbers from the first to just below the second. */
    public static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    /** The status of the group {@code workers}. */
    public static Status.Group workers(Bus bus) {
        return bus.status().groups().stream()
                .filter(group -> group.name().equals(WORKERS.group()))
                .findFirst()
                .orElseThrow();
    }

    /** Waits until that group has no backlog. */
    public static void awaitDone(Bus bus) {
        Await.until("the group has no backlog", () -> workers(bus).backlog() == 0);
    }
}

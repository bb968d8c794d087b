package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Every request of a simulation: how often it ran, and what its requester was told. */
final class RequestLedger {
    private final World world;
    private final List<Entry> entries = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    RequestLedger(World world) {
        this.world = world;
    }

    /** The timeout is longer than any simulation, so only an answer can end the request. */
    CompletableFuture<Event> send(Bus bus, String tag, int size) {
        byte[] bytes = new byte[Math.max(Integer.BYTES, size)];
        for (int i = 0; i < bytes.length; i += 1 + i / 8) {
            bytes[i] = (byte) (entries.size() + i);
        }
        Payload payload =
                Payload.wrap(ByteBuffer.wrap(bytes).putInt(entries.size()).array());
        var entry = new Entry(tag, payload, !tag.startsWith("self/") && world.chance(20));
        entries.add(entry);
        entry.reply = bus.requestAsync(tag, payload, Duration.ofDays(1));
        return entry.reply;
    }

    Payload respond(Event request) {
        Entry entry =
                entries.get(ByteBuffer.wrap(request.payload().toByteArray()).getInt());
        entry.runs++;
        if (entry.fails) {
            throw new IllegalStateException("as planned");
        }
        return request.payload();
    }

    void fault(String what) {
        faults.add(what);
    }

    void check(boolean undisturbed) {
        assertThat(faults).isEmpty();
        for (Entry entry : entries) {
            assertThat(entry.runs).as("the runs of %s", entry.tag).isLessThanOrEqualTo(1);
            if (entry.reply.isDone() && !entry.reply.isCancelled()) {
                Throwable failure =
                        entry.reply.handle((reply, thrown) -> thrown).join();
                if (failure == null) {
                    assertThat(entry.reply.join().payload()).isEqualTo(entry.payload);
                    assertThat(entry.runs).isOne();
                } else {
                    check(entry, (SluiceException) failure, undisturbed);
                }
            }
        }
    }

    private static void check(Entry entry, SluiceException failure, boolean undisturbed) {
        switch (failure.reason()) {
            case NO_SERVER, DENIED, UNREACHABLE ->
                assertThat(entry.runs).as("runs after %s", failure).isZero();
            case SERVER_FAILED ->
                assertThat(entry.fails && entry.runs == 1).as("%s", failure).isTrue();
            default -> assertThat(failure.reason()).as("%s", failure).isIn(Reason.OUTCOME_UNKNOWN, Reason.LIMIT);
        }
        assertThat(failure.reason() == Reason.DENIED && !entry.tag.startsWith(SimHub.DENIED))
                .isFalse();
        if (undisturbed) {
            assertThat(failure.reason()).as("%s", failure).isIn(Reason.NO_SERVER, Reason.DENIED, Reason.SERVER_FAILED);
        }
    }

    private static final class Entry {
        final String tag;
        final Payload payload;
        final boolean fails;
        CompletableFuture<Event> reply;
        int runs;

        Entry(String tag, Payload payload, boolean fails) {
            this.tag = tag;
            this.payload = payload;
            this.fails = fails;
        }
    }
}

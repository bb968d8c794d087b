package dev.sluice.core.hub.ingest;

import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.DeadLetter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Appends dead letters. They wait for room and never for a pause, since the group that is the pause's cause may be
 * waiting for them, and each frees about as much as it takes.
 */
final class DeadLetterPublisher implements Gatekeeper.Publisher {
    private final Appender appender;
    private final Gatekeeper gatekeeper;
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private Gatekeeper.@Nullable Ticket ticket;
    private boolean closed;

    DeadLetterPublisher(Appender appender, Gatekeeper gatekeeper) {
        this.appender = appender;
        this.gatekeeper = gatekeeper;
    }

    void append(DeadLetter letter, Runnable then) {
        if (ticket == null) {
            ticket = gatekeeper.enter(new ClientIdentity.Key("hub", new UUID(0, 0)), this);
        }
        waiting.add(new Waiting(letter, then));
        if (waiting.size() == 1) {
            resume();
        }
    }

    /** Is told that the log has its last event. */
    void close() {
        closed = true;
    }

    @Override
    public void resume() {
        while (!closed && !waiting.isEmpty()) {
            DeadLetter letter = waiting.element().letter;
            if (!gatekeeper.makeRoom(Objects.requireNonNull(ticket), letter.size())) {
                return;
            }
            ByteBuffer bytes = letter.bytes();
            int tagLength = letter.tagLength();
            appender.append(letter.sender(), bytes, bytes.position(), tagLength, bytes.remaining() - tagLength);
            appender.commit();
            waiting.remove().then.run();
        }
    }

    @Override
    public void probe() {}

    private record Waiting(DeadLetter letter, Runnable then) {}
}

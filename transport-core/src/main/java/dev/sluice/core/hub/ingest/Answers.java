package dev.sluice.core.hub.ingest;

import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Message;

/** Sends one publisher its answers in order, each only once everything that it vouches for is stored. */
final class Answers {
    private final Connection connection;
    private final Appender appender;
    private final Journal journal;
    private int waiting;

    Answers(Connection connection, Appender appender, Journal journal) {
        this.connection = connection;
        this.appender = appender;
        this.journal = journal;
    }

    /** Commits what was appended, sends the answer once that is stored, and then runs the last argument. */
    void send(Message answer, Runnable then) {
        appender.commit();
        waiting++;
        journal.afterStored(() -> {
            waiting--;
            if (!connection.isEnded()) {
                connection.send(answer);
                then.run();
            }
        });
    }

    /** How many answers wait for the store. */
    int waiting() {
        return waiting;
    }
}

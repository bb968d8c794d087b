package dev.sluice.core.hub.shared;

import dev.sluice.core.hub.flow.Claim;

/** What the writer loop tells the reader loop. No call blocks. */
public interface IngestProxy {
    /** Says that a waiting publisher may be able to go on. */
    void onLimitsEased();

    /** Replaces a client's right to append during a pause. */
    void grant(ClientIdentity.Key client, Claim claim);

    /** Appends a dead letter once the log has room, and then runs the task on the reader loop. */
    void append(DeadLetter letter, Runnable then);
}

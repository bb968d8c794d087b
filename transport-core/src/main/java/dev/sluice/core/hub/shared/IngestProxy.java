package dev.sluice.core.hub.shared;

import dev.sluice.core.hub.flow.Claim;

/** What the writer loop tells the reader loop. Neither call blocks. */
public interface IngestProxy {
    /** Says that a waiting publisher may be able to go on. */
    void onLimitsEased();

    /** Replaces a client's right to append during a pause. */
    void grant(ClientIdentity.Key client, Claim claim);
}

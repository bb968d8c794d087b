package dev.sluice;

import java.time.Instant;
import java.util.Map;

/**
 * A received event. It is immutable, and may be kept or handed to other threads. A small one may share up to 4 KiB with
 * its neighbours, which keeping it keeps too.
 */
public non-sealed interface Event extends Delivery {
    /** The tag that it was published under. */
    String tag();

    /** The payload as it travelled. Publishing it again encodes nothing. */
    Payload payload();

    /**
     * The payload, decoded on first use.
     *
     * @throws SluiceException with {@link SluiceException.Reason#MALFORMED} if {@link Payload#data} would
     */
    default Data data() {
        return payload().data();
    }

    /** Its {@linkplain Headers headers}, in the publisher's order. The map is immutable, and mostly empty. */
    default Map<String, String> headers() {
        return Map.of();
    }

    /** Which attempt of a {@linkplain Bus#join group} this is, from 1. Outside a group it is always 1. */
    default int attempt() {
        return 1;
    }

    /** When the hub accepted it, to the millisecond and by the hub's clock. Where the hub does not say, when it arrived. */
    Instant time();

    /** Who published it, as the hub saw them. */
    Sender sender();

    /**
     * The place just after this event, to store and pass to {@link SubscribeOptions#after}. It is empty on a transport
     * that keeps no log.
     */
    String cursor();
}

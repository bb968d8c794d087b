package dev.sluice.client;

import java.util.List;

/**
 * Makes an entry of the publish queue one step of a bridge. The target takes it only if it {@linkplain BridgeState#isNext
 * is next}, and then records it atomically with the bridge's {@linkplain BridgeState#after new state}.
 *
 * <p>The session settles a step that was taken as accepted, unless the target refused its event. A step whose event is too
 * large is taken as a {@link Kind#LOST_EVENT} and fails with {@code TOO_LARGE}. One whose event is denied is taken as a
 * {@link Kind#CURSOR} and fails with {@code DENIED}. After any other failure the bridge claims its name again, and goes on
 * from the cursor that the target has.
 *
 * @param claim the name and holder, with the generation that the target granted
 * @param cursor the source's cursor after this step, which the target need not understand
 * @param patterns of a {@link Kind#GAP}: the target's tags that may be missing
 */
public record BridgeStep(Kind kind, BridgeClaim claim, long number, String cursor, List<String> patterns) {
    /** The most bytes in a cursor. */
    public static final int MAX_CURSOR_BYTES = 256;

    /** The most bytes that a gap's patterns take, counting one more for each. */
    public static final int MAX_PATTERN_BYTES = 256;

    /** The most hubs that a {@code via} header names. */
    public static final int MAX_HOPS = 32;

    /** The most bytes in an {@code origin} header: {@code cert:} and the longest identity. */
    public static final int MAX_ORIGIN_BYTES = 260;

    /** What a step does besides moving the cursor. Only an event's payload means anything. A gap has a {@code via} header too. */
    public enum Kind {
        /** It publishes the entry. */
        EVENT,
        /** Nothing. The entry's tag means nothing either. */
        CURSOR,
        /** It gives a gap of unknown size to the subscriptions that overlap its patterns. The tag means nothing. */
        GAP,
        /** It gives a gap of one event to the subscriptions that match the entry's tag. */
        LOST_EVENT
    }
}

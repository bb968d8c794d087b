package dev.sluice;

import dev.sluice.syntax.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What to subscribe to, from where, and how. Immutable. By default a subscription starts at the present. */
public final class SubscribeOptions {
    private static final int MAX_PATTERN_BYTES = 16_000;
    private static final String SINCE = "since ";

    private final List<String> patterns;
    private final boolean fromStart;
    private final @Nullable String cursor;
    private final @Nullable Duration hold;
    private final @Nullable Executor executor;
    private final Set<Capability> capabilities;

    private SubscribeOptions(
            List<String> patterns,
            boolean fromStart,
            @Nullable String cursor,
            @Nullable Duration hold,
            @Nullable Executor executor,
            Set<Capability> capabilities) {
        this.patterns = patterns;
        this.fromStart = fromStart;
        this.cursor = cursor;
        this.hold = hold;
        this.executor = executor;
        this.capabilities = capabilities;
    }

    /**
     * Selects the events whose whole tag matches any of these {@code fnmatch} patterns. One that matches several comes
     * once. {@link dev.sluice.syntax.Glob#quote} makes a name literal, for use inside a pattern.
     *
     * @throws IllegalArgumentException for no pattern, an empty one, one over 1,024 bytes, or over 16,000 bytes in all
     */
    public static SubscribeOptions of(String... patterns) {
        if (patterns.length == 0) {
            throw new IllegalArgumentException("a subscription needs a pattern; * matches every tag");
        }
        long bytes = 0;
        for (String pattern : patterns) {
            bytes += Text.checkedLength("pattern", pattern, Text.MAX_TAG_BYTES) + Short.BYTES;
        }
        if (bytes > MAX_PATTERN_BYTES) {
            throw new IllegalArgumentException("the patterns take " + bytes + " bytes and the limit is "
                    + MAX_PATTERN_BYTES + "; use wider patterns or several subscriptions");
        }
        return new SubscribeOptions(List.of(patterns), false, null, null, null, Set.of());
    }

    /** Starts at the oldest event that the hub's log still holds. */
    public SubscribeOptions fromStart() {
        return new SubscribeOptions(patterns, true, null, hold, executor, capabilities);
    }

    /**
     * Starts just after a stored cursor. If the log no longer has that place, a {@link Gap} comes first.
     * Subscribing throws an {@link IllegalArgumentException} if the text is no cursor.
     */
    public SubscribeOptions after(String cursor) {
        return new SubscribeOptions(
                patterns, false, Objects.requireNonNull(cursor, "cursor"), hold, executor, capabilities);
    }

    /**
     * Starts at the first event that the hub accepted at or after this time, by the hub's clock and to the millisecond. If
     * the log has already dropped such events, a {@link Gap} comes first. A time in the future starts at the present.
     * A transport or hub that cannot start at a time refuses the subscription.
     */
    public SubscribeOptions since(Instant time) {
        return after(SINCE + Objects.requireNonNull(time, "time"));
    }

    /**
     * Sets how long publishers wait for this subscription to advance a sixteenth of the log, in place of the bus's
     * {@code hold} setting. Zero never slows anyone.
     */
    public SubscribeOptions withHold(Duration hold) {
        if (hold.isNegative()) {
            throw new IllegalArgumentException("hold is " + hold + "; it must be zero or more");
        }
        return new SubscribeOptions(patterns, fromStart, cursor, hold, executor, capabilities);
    }

    /**
     * Runs the handler on this executor, still one delivery at a time and in order. An inbox takes none. An
     * {@code ExecutorService} that is full is asked again; one that has shut down, or any other executor that rejects the
     * task, ends the subscription through {@link Handler#onFailure}. It must never discard a task in silence.
     */
    public SubscribeOptions withExecutor(Executor executor) {
        return new SubscribeOptions(
                patterns, fromStart, cursor, hold, Objects.requireNonNull(executor, "executor"), capabilities);
    }

    /**
     * Keeps a subscription that was live when a restarted hub refuses it, in place of {@link Handler#onFailure}. It logs
     * the reason, keeps asking with a back-off of up to 10 s, and goes on from its cursor once it is let in. The first
     * attempt to subscribe still fails if it is refused. It needs {@link Capability#RETRY_WHEN_REFUSED}.
     */
    public SubscribeOptions retryWhenRefused() {
        return new SubscribeOptions(patterns, fromStart, cursor, hold, executor, Set.of(Capability.RETRY_WHEN_REFUSED));
    }

    /** What these options need of a transport. One that lacks any of it must refuse the subscription. */
    public Set<Capability> capabilities() {
        return capabilities;
    }

    /** The patterns. */
    public List<String> patterns() {
        return patterns;
    }

    /** Whether it starts at the oldest event in the log. */
    public boolean isFromStart() {
        return fromStart;
    }

    /** The time that it starts at, if one is set. A transport asks for this before it asks for the cursor. */
    public Optional<Instant> startTime() {
        try {
            return cursor().filter(text -> text.startsWith(SINCE))
                    .map(text -> Instant.parse(text.substring(SINCE.length())));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /**
     * The cursor that it starts after, if one is set. With a start time it is {@code since} and that time, which is no
     * transport's cursor, so a transport that knows nothing of start times refuses it instead of starting elsewhere.
     */
    public Optional<String> cursor() {
        return Optional.ofNullable(cursor);
    }

    /** Its own hold, if one is set. */
    public Optional<Duration> hold() {
        return Optional.ofNullable(hold);
    }

    /** Its own executor, if one is set. */
    public Optional<Executor> executor() {
        return Optional.ofNullable(executor);
    }
}

package dev.sluice;

import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a job and collects one reply from each agent. It is immutable, and works on any {@link Bus}.
 *
 * <p>The reply pattern is a tag with {@code {name}} in the agent's place, such as {@code job/42/ret/{name}}. It has no
 * wildcards, and agents' names are literal text. Only an agent's first reply counts. A reply whose sender showed a
 * certificate counts only if the certificate bears that agent's name; other senders are limited by the hub's
 * {@link Rule rules} alone.
 */
public final class Gather {
    private final ReplyPattern pattern;

    /** Empty when anyone may answer. */
    private final Set<String> agents;

    private final int wanted;

    /** The names to wait for among those who are present, or null if presence is not asked. */
    private final @Nullable Glob present;

    private Gather(ReplyPattern pattern, Set<String> agents, int wanted, @Nullable Glob present) {
        this.present = present;
        this.pattern = pattern;
        this.agents = agents;
        this.wanted = wanted;
    }

    /**
     * Waits for these agents, and ignores others.
     *
     * @throws IllegalArgumentException if the pattern is wrong, there is no agent, or a name cannot be part of a tag
     */
    public static Gather from(String replyPattern, Collection<String> agents) {
        ReplyPattern pattern = ReplyPattern.parse(replyPattern);
        var names = new LinkedHashSet<>(agents);
        if (names.isEmpty()) {
            throw new IllegalArgumentException("the list of agents is empty; name at least one");
        }
        for (String name : names) {
            Text.checkedLength("agent's name", name, Text.MAX_TAG_BYTES);
            Text.checkedLength("reply tag", pattern.tagOf(name), Text.MAX_TAG_BYTES);
        }
        return new Gather(pattern, names, names.size(), null);
    }

    /**
     * Waits for this many agents, whichever answer first. A name with a slash does not count, so that an agent's
     * {@code ret/web1/progress} is not taken for a second agent.
     *
     * @throws IllegalArgumentException if the pattern is wrong or the count is below one
     */
    public static Gather first(String replyPattern, int count) {
        if (count < 1) {
            throw new IllegalArgumentException("the number of replies is " + count + " but must be at least 1");
        }
        return new Gather(ReplyPattern.parse(replyPattern), Set.of(), count, null);
    }

    /**
     * Waits for the clients that are present when it runs and whose {@linkplain Presence#name names} match an
     * {@code fnmatch} pattern, but for the caller. If there is none, it publishes nothing and throws
     * {@link SluiceException.Reason#NO_SERVER}. It needs what {@link Bus#present} needs.
     *
     * @throws IllegalArgumentException if a pattern is wrong
     */
    public static Gather present(String replyPattern, String names) {
        Text.checkedLength("pattern", names, Text.MAX_TAG_BYTES);
        return new Gather(ReplyPattern.parse(replyPattern), Set.of(), 0, Glob.compile(names));
    }

    /**
     * Subscribes, publishes the job, and keeps replies until all have come or the timeout has passed. The timeout covers
     * all three steps. Agents that do not answer are no error: the result names them.
     *
     * @throws IllegalArgumentException if the timeout is not positive, or the job's tag is wrong or is itself a reply
     * @throws SluiceException if the subscription or the job is refused, if nobody answered and the hub never confirmed
     *     the job, if the bus closes, or if the thread is interrupted
     */
    public Result run(Bus bus, String tag, Payload job, Duration timeout) {
        var replies = new LinkedHashMap<String, Event>();
        Result rest = stream(bus, tag, job, timeout, replies::put);
        return new Result(replies, rest.answered, rest.missing, rest.complete, rest.gaps, rest.forged);
    }

    /**
     * Gathers as {@link #run} does, but keeps no reply: each goes to {@code onReply} with its agent's name, on the calling
     * thread. The time spent there counts towards the timeout, and what it throws ends the call.
     */
    public Result stream(Bus bus, String tag, Payload job, Duration timeout, BiConsumer<String, Event> onReply) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException(
                    "the timeout is " + (timeout.isZero() ? "zero" : "negative") + " but must be more than zero");
        }
        Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
        long start = System.nanoTime();
        Set<String> named = present == null ? agents : PresentAgents.find(bus, present, timeout);
        var tally = new GatherTally(pattern, named, present == null ? wanted : named.size(), onReply);
        if (tally.agentOf(tag) != null) {
            throw new IllegalArgumentException("the job's tag " + Text.quote(tag)
                    + " would count as a reply; give replies tags of their own, such as job/42/ret/{name}");
        }
        return new GatherCall(bus, pattern, tally, timeout, start).run(tag, job);
    }

    /**
     * What a gather found.
     *
     * @param replies each agent's reply by its name, in order of arrival; empty when they were streamed
     * @param answered the agents that answered, in order of arrival
     * @param missing the named agents that did not, in the order given; always empty for {@link Gather#first}
     * @param complete whether every named agent, or the number asked for, has answered
     * @param gaps where replies were, or may have been, lost. Beside the subscription's own gaps, there is a
     *     {@link Gap.Cause#OVERRUN} if events were still unread at the deadline, and a {@link Gap.Cause#DISCONNECTED} if
     *     the hub did not answer shortly before it
     * @param forged how many replies were ignored because their sender's certificate bears another name
     */
    public record Result(
            Map<String, Event> replies,
            List<String> answered,
            List<String> missing,
            boolean complete,
            List<Gap> gaps,
            long forged) {
        /** Copies the collections. */
        public Result {
            replies = Collections.unmodifiableMap(new LinkedHashMap<>(replies));
            answered = List.copyOf(answered);
            missing = List.copyOf(missing);
            gaps = List.copyOf(gaps);
        }

        /** Whether there are gaps, so that an agent that seems silent may have answered. */
        public boolean lostEvents() {
            return !gaps.isEmpty();
        }
    }
}

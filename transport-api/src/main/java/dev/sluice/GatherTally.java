package dev.sluice;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Decides which deliveries count as replies, and keeps the score of one gather. Owned by the calling thread. */
final class GatherTally {
    private final ReplyPattern pattern;
    private final Set<String> agents;
    private final int wanted;
    private final BiConsumer<String, Event> onReply;
    private final Set<String> answered = new LinkedHashSet<>();
    private final List<Gap> gaps = new ArrayList<>();
    private long forged;

    /** With no agents named, anyone may answer, but a tag below an agent's reply is no other agent. */
    GatherTally(ReplyPattern pattern, Set<String> agents, int wanted, BiConsumer<String, Event> onReply) {
        this.pattern = pattern;
        this.agents = agents;
        this.wanted = wanted;
        this.onReply = onReply;
    }

    /** The wanted agent whose reply has this tag, if any. */
    @Nullable
    String agentOf(String tag) {
        String name = pattern.nameIn(tag);
        return name != null && (agents.isEmpty() ? name.indexOf('/') < 0 : agents.contains(name)) ? name : null;
    }

    void add(Delivery delivery) {
        if (!(delivery instanceof Event event)) {
            gaps.add((Gap) delivery);
            return;
        }
        String agent = agentOf(event.tag());
        if (agent == null) {
            return;
        }
        Sender sender = event.sender();
        if (sender.proof() == Sender.Proof.CERTIFICATE && !sender.identity().equals(agent)) {
            forged++;
        } else if (answered.add(agent)) {
            onReply.accept(agent, event);
        }
    }

    boolean isComplete() {
        return answered.size() == wanted;
    }

    boolean nobodyAnswered() {
        return answered.isEmpty();
    }

    Gather.Result result() {
        List<String> missing =
                agents.stream().filter(agent -> !answered.contains(agent)).toList();
        return new Gather.Result(Map.of(), List.copyOf(answered), missing, isComplete(), gaps, forged);
    }
}

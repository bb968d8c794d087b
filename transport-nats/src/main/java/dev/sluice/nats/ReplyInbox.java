package dev.sluice.nats;

import io.nats.client.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The one subscription on which a session's requests get their answers, each under a subject of its own. */
final class ReplyInbox {
    private final Map<String, Waiter> waiters = new HashMap<>();
    private String prefix = "";
    private long next;

    /** Returns a new subject, whose messages go to the listener until it is forgotten or the link is cut. */
    String listen(Link link, Consumer<Message> listener, Runnable onCut) {
        if (prefix.isEmpty()) {
            prefix = link.newInbox() + ".";
            link.subscribe(prefix + "*", this::onMessage);
        }
        String subject = prefix + next++;
        waiters.put(subject, new Waiter(listener, onCut));
        return subject;
    }

    void forget(String subject) {
        waiters.remove(subject);
    }

    void onCut() {
        List<Waiter> cut = List.copyOf(waiters.values());
        waiters.clear();
        prefix = "";
        cut.forEach(waiter -> waiter.onCut.run());
    }

    private void onMessage(Message message) {
        Waiter waiter = waiters.get(message.getSubject());
        if (waiter != null) {
            waiter.listener.accept(message);
        }
    }

    private record Waiter(Consumer<Message> listener, Runnable onCut) {}
}

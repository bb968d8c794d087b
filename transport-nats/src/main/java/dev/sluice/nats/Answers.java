package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.runtime.Deadline;
import io.nats.client.Message;
import java.time.Duration;

/** What a member tells the server about one message of its group. An answer may go over a later link than the message came. */
final class Answers {
    final Message message;

    private final Context context;

    Answers(Context context, Message message) {
        this.context = context;
        this.message = message;
    }

    void acknowledge() {
        answer("+ACK");
    }

    void retryAfter(Duration delay) {
        answer(delay.isZero() ? "-NAK" : "-NAK {\"delay\":" + delay.toNanos() + "}");
    }

    /** Keeps the server from taking the message back for a while longer. */
    void stillWorking() {
        context.stream().link().ifPresent(link -> link.send(message.getReplyTo(), null, null, "+WPI".getBytes(UTF_8)));
    }

    private void answer(String word) {
        Runnable endGoodbye = context.goodbyes().begin();
        Deadline takenBack = Deadline.after(GroupConsumer.ACK_WAIT);
        context.stream().withView(view -> send(view.link(), word, takenBack, endGoodbye));
    }

    private void send(Link link, String word, Deadline takenBack, Runnable then) {
        link.request(message.getReplyTo(), null, word.getBytes(UTF_8), Link.PATIENCE, reply -> {
            if (reply.isRefusal()) {
                context.client()
                        .warn("The client "
                                + reply.failure("answer for a group's event").getMessage());
            }
            if (reply.isOk() || reply.isRefusal() || takenBack.leftNanos() == 0) {
                then.run();
            } else {
                context.stream().askLater(view -> send(view.link(), word, takenBack, then));
            }
        });
    }
}

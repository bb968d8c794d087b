package dev.sluice.compatibility.wire;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A connection to today's code, and what has come from it. Messages keep their order only within a lane. Thread-safe. */
final class Link {
    /** The lane of the messages whose number and timing the protocol leaves free. They are never taken. */
    static final String FREE = "free";

    private final Map<String, Queue<Message>> lanes = new ConcurrentHashMap<>();
    private final Queue<Message> history = new ConcurrentLinkedQueue<>();
    private final SocketChannel channel;
    private final Function<Message, String> laneOf;
    private volatile boolean ended;

    Link(SocketChannel channel, Function<Message, String> laneOf) {
        this.channel = channel;
        this.laneOf = laneOf;
    }

    /** Reads until the connection ends or the peer says goodbye. */
    void read(BiConsumer<Link, Message> onArrival) throws IOException {
        var decoder = new Decoder();
        try {
            while (true) {
                for (Message message : decoder.decode(Decoder.readFrame(channel))) {
                    history.add(message);
                    lane(laneOf.apply(message)).add(message);
                    onArrival.accept(this, message);
                    if (message.kind() == Kind.BYE) {
                        return;
                    }
                }
            }
        } finally {
            ended = true;
        }
    }

    void send(List<Message> messages) {
        Sockets.write(channel, Encoder.frames(messages));
    }

    /** The messages that have come, and are not yet taken, in the lane of this one. */
    Queue<Message> laneOf(Message message) {
        return lane(laneOf.apply(message));
    }

    boolean isFree(Message message) {
        return laneOf.apply(message).equals(FREE);
    }

    boolean hasSeen(Kind kind, Predicate<Message> condition) {
        return history.stream().anyMatch(message -> message.kind() == kind && condition.test(message));
    }

    /** A message that no line of the recording has taken. */
    Optional<Message> surplus() {
        return lanes.entrySet().stream()
                .filter(lane -> !lane.getKey().equals(FREE))
                .flatMap(lane -> lane.getValue().stream())
                .findFirst();
    }

    boolean hasEnded() {
        return ended;
    }

    void close() {
        Sockets.close(channel);
    }

    private Queue<Message> lane(String name) {
        return lanes.computeIfAbsent(name, key -> new ConcurrentLinkedQueue<>());
    }
}

package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Data;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.io.Link;
import dev.sluice.core.session.NativeSession;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Role;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/**
 * What Jazzer drives in the {@code fuzz} profile. The first byte picks a parser and the rest is a peer's input. Whatever
 * that is, only a {@link SluiceException} may come of it, and a well-behaved client beside the peer must notice nothing.
 */
public final class FuzzTarget {
    static final int MODES = 6;

    private static final Status.Socket SOCKET = new Status.Socket("sim", 0, 0);
    private static final long MILLISECOND = 1_000_000;

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
        switch (Byte.toUnsignedInt(input[0]) % MODES) {
            case 0 -> payload(bytes);
            case 1 -> againstHub(Role.PULL, List.of(), bytes);
            case 2 -> againstHub(Role.PULL, List.of(hello(Role.PULL)), bytes);
            case 3 -> againstHub(Role.PUB, List.of(hello(Role.PUB), subscribe()), bytes);
            case 4 -> againstClient(Role.PULL, bytes);
            default -> againstClient(Role.PUB, bytes);
        }
    }

    static Message hello(Role role) {
        return new Greetings.Hello(role, new UUID(1, 1), 0, 0, 0, Duration.ZERO, SOCKET, "fuzz", Features.ALL);
    }

    static Message subscribe() {
        return new Requests.Subscribe(
                1, Requests.Start.OLDEST, Cursor.NONE, 0, 100, Duration.ofSeconds(1), List.of("*"));
    }

    static byte[] frames(List<Message> messages) {
        ByteBuffer out = ByteBuffer.allocate(1024);
        messages.forEach(message -> message.putFrame(out));
        return Arrays.copyOf(out.array(), out.position());
    }

    private static void payload(byte[] bytes) {
        Data data;
        try {
            data = Payload.wrap(bytes).data();
        } catch (SluiceException e) {
            assertThat(e.reason()).isEqualTo(SluiceException.Reason.MALFORMED);
            return;
        }
        Payload again = Payload.of(data);
        assertThat(Payload.of(Payload.wrap(again.toByteArray()).data())).isEqualTo(again);
        assertThat(data.size()).isLessThanOrEqualTo(data.pairs().size());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The first event only puts something in the log.
    private static void againstHub(Role role, List<Message> opening, byte[] bytes) {
        var world = new World(Arrays.hashCode(bytes));
        var hub = new SimHub(world, 256 << 10);
        var witness =
                new Witness(world, target -> (loop, connected, failed) -> hub.dial(target, loop, connected, failed));
        witness.publish();
        run(world);
        hub.dial(role, world.newLoop(), link -> new Script(link, frames(opening), bytes), failure -> {});
        run(world);
        CompletableFuture<Void> receipt = witness.publish();
        CompletableFuture<Status> status = witness.session.status();
        run(world);

        assertThat(receipt).isCompleted();
        assertThat(status).isCompleted();
        assertThat(witness.events()).isGreaterThanOrEqualTo(2);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // This hub may answer anything.
    private static void againstClient(Role role, byte[] bytes) {
        var world = new World(Arrays.hashCode(bytes));
        var welcome = new Greetings.Welcome(1, 1, 1 << 16, 1 << 18, 10, Duration.ZERO, Features.ALL, 1);
        byte[] opening =
                frames(role == Role.PULL ? List.of(welcome) : List.of(welcome, new Replies.Subscribed(1, 0, null)));
        var witness = new Witness(world, target -> (loop, connected, failed) -> {
            if (target == role) {
                SimLink.connect(
                        world, (SimLoop) loop, connected, world.newLoop(), link -> new Script(link, opening, bytes));
            }
        });
        witness.publish();
        witness.session.status();
        run(world);

        assertThat(witness.events()).isNotNegative();
    }

    private static void run(World world) {
        for (int round = 0; round < 3; round++) {
            for (int steps = 0; world.step(); steps++) {
                if (steps > 1_000_000) {
                    throw new AssertionError("a loop spins");
                }
            }
            world.pass(25 * MILLISECOND);
        }
    }

    /** A real client with one subscription. */
    private static final class Witness {
        final NativeSession session;

        private final Bus bus;
        private final CompletableFuture<Inbox> inbox;

        Witness(World world, Function<Role, Dialer> dialers) {
            var client = new SimSession(world, Map.of("name", "witness"), Options.defaults(), dialers);
            session = client.session;
            bus = client.bus;
            inbox = bus.inboxAsync(SubscribeOptions.of("witness").fromStart());
        }

        CompletableFuture<Void> publish() {
            return bus.publishWithReceipt("witness", Payload.of(Map.of()), Duration.ZERO);
        }

        /** Takes and reads everything that has arrived. */
        int events() {
            int events = 0;
            try {
                for (Delivery next = SimSession.poll(inbox); next != null; next = SimSession.poll(inbox)) {
                    if (next instanceof Event event) {
                        assertThat(List.of(event.tag(), event.sender(), event.cursor(), event.payload()))
                                .hasSize(4);
                        events++;
                    }
                }
            } catch (SluiceException | CompletionException rejected) {
                return 0;
            }
            return events;
        }
    }

    /** A peer that says its piece and ignores the answers. */
    private static final class Script implements Link.Receiver {
        private final Link link;
        private final List<byte[]> pieces;

        Script(Link link, byte[] opening, byte[] rest) {
            this.link = link;
            this.pieces = List.of(opening, rest);
        }

        @Override
        public void onOpen() {
            pieces.forEach(piece -> link.write(ByteBuffer.wrap(piece)));
        }

        @Override
        public void onBytes(ByteBuffer bytes) {
            bytes.position(bytes.limit());
        }

        @Override
        public void onDrained() {}

        @Override
        public void onClosed(SluiceException cause) {}
    }
}

package dev.sluice.core.sim;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.FrameReader;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** One connection to a simulated hub that says whatever a test likes, and keeps the control frames that come back. */
final class SimPeer implements Link.Receiver, FrameReader.Sink {
    private final World world;
    private final FrameReader frames = new FrameReader(this, false);
    private final List<ByteBuffer> heard = new ArrayList<>();
    private Link link;
    private int subscriptions;

    /** Connects as a client of the first release. */
    SimPeer(World world, SimHub hub, Role role, String name, UUID id) {
        this(world, hub, role, name, id, Features.NONE);
    }

    /** Connects, says hello, and waits for the answer. */
    SimPeer(World world, SimHub hub, Role role, String name, UUID id, long features) {
        this.world = world;
        hub.dial(
                role,
                world.newLoop(),
                opened -> {
                    link = opened;
                    return this;
                },
                failure -> {});
        world.runUntil("it is connected", () -> link != null);
        send(new Greetings.Hello(role, id, 0, 0, 0, Duration.ZERO, new Status.Socket("sim", 0, 0), name, features));
        world.runUntil("the hub answers", () -> !heard.isEmpty());
    }

    SimPeer(World world, SimHub hub, Role role, String name) {
        this(world, hub, role, name, new UUID(world.random.nextLong(), 0));
    }

    boolean isWelcome() {
        return !heard(Wire.WELCOME).isEmpty();
    }

    void send(Message message) {
        ByteBuffer out = ByteBuffer.allocate(Wire.MAX_CONTROL_FRAME + Integer.BYTES);
        message.putFrame(out);
        link.write(out.flip());
    }

    /** Sends an event in one frame, and asks for its acknowledgement. */
    void publish(String tag, int size) {
        ByteBuffer out = ByteBuffer.allocate(size + 64);
        int start = Wire.beginFrame(out, Wire.PUBLISH);
        out.putInt(size)
                .putShort((short) tag.length())
                .put(tag.getBytes(StandardCharsets.US_ASCII))
                .put(new byte[size]);
        Wire.endFrame(out, start);
        link.write(out.flip());
        send(new Message.Bare(Wire.SYNC));
    }

    /** Subscribes from now on, with no credit. */
    void subscribe(Duration hold, List<String> patterns) {
        send(new Requests.Subscribe(++subscriptions, Requests.Start.NOW, Cursor.NONE, 0, 0, hold, patterns));
    }

    /** Waits for the answers to all its subscriptions, and returns how many were accepted. */
    int awaitSubscribed() {
        world.runUntil("its subscriptions are answered", () -> heard.size() > subscriptions);
        return heard(Wire.SUBSCRIBED).size();
    }

    long acknowledged() {
        return heard(Wire.ACK).stream()
                .mapToLong(body -> Outcomes.Ack.read(body).through())
                .max()
                .orElse(0);
    }

    /** The bodies of the frames of one type. */
    List<ByteBuffer> heard(int type) {
        return heard.stream()
                .filter(frame -> Byte.toUnsignedInt(frame.get(0)) == type)
                .map(frame -> frame.duplicate().position(1))
                .toList();
    }

    /** Closes without a goodbye. */
    void crash() {
        link.close();
    }

    @Override
    public void onBytes(ByteBuffer bytes) {
        frames.read(bytes);
    }

    @Override
    public void onFrame(int type, ByteBuffer body) {
        if (type != Wire.PING) {
            heard.add(ByteBuffer.allocate(1 + body.remaining()).put((byte) type).put(body));
        }
    }

    @Override
    public void onEvents(int type, int subscription, ByteBuffer bytes) {
        bytes.position(bytes.limit());
    }

    @Override
    public boolean isReading() {
        return true;
    }

    @Override
    public void onOpen() {}

    @Override
    public void onDrained() {}

    @Override
    public void onClosed(SluiceException cause) {}
}

package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** The limit for a hub on Unix sockets: clients write and read length, tag and payload, and the hub parses nothing. */
final class RelayContender implements Contender {
    private static final int HEADER = Integer.BYTES + Tags.LENGTH;

    private final Resources owner;
    private final Path path;
    private final SocketChannel publisher;
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(RelayHub.BUFFER);

    RelayContender(Resources owner) throws IOException, InterruptedException {
        this.owner = owner;
        path = owner.directory().resolve("relay.sock");
        Jvm.forHub()
                .start(owner, "hub", RelayHub.class, List.of(path.toString()))
                .answer(Child.PATIENCE);
        publisher = owner.add(UnixSocket.open(path));
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws IOException {
        SocketChannel channel = owner.add(UnixSocket.open(path));
        ByteBuffer incoming = ByteBuffer.allocateDirect(RelayHub.BUFFER).flip();
        fill(channel, incoming, 1);
        incoming.get();
        Daemon.start("relay-subscriber", () -> {
            try {
                while (true) {
                    deliver(channel, incoming, receiver);
                }
            } catch (IOException e) {
                receiver.onFailure(e.toString());
            }
        });
    }

    @Override
    public void publish(String tag, byte[] payload) throws IOException {
        if (outgoing.remaining() < HEADER) {
            push();
        }
        outgoing.putInt(payload.length).put(tag.getBytes(UTF_8));
        for (int done = 0; done < payload.length; ) {
            if (!outgoing.hasRemaining()) {
                push();
            }
            int part = Math.min(outgoing.remaining(), payload.length - done);
            outgoing.put(payload, done, part);
            done += part;
        }
    }

    @Override
    public void push() throws IOException {
        RelayHub.write(outgoing, publisher);
        outgoing.clear();
    }

    private static void deliver(SocketChannel channel, ByteBuffer incoming, Receiver receiver) throws IOException {
        fill(channel, incoming, HEADER);
        byte[] payload = new byte[incoming.getInt()];
        byte[] tag = new byte[Tags.LENGTH];
        incoming.get(tag);
        for (int done = 0; done < payload.length; ) {
            fill(channel, incoming, 1);
            int part = Math.min(incoming.remaining(), payload.length - done);
            incoming.get(payload, done, part);
            done += part;
        }
        receiver.onEvent(new String(tag, UTF_8), Payload.wrap(payload));
    }

    private static void fill(SocketChannel channel, ByteBuffer incoming, int needed) throws IOException {
        while (incoming.remaining() < needed) {
            if (channel.read(incoming.compact()) < 0) {
                throw new EOFException("the relay closed the connection");
            }
            incoming.flip();
        }
    }
}

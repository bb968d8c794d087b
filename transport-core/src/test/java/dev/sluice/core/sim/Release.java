package dev.sluice.core.sim;

import dev.sluice.Options;
import dev.sluice.core.io.Link;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Wire;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Connects a client and a hub of which one seems to be of the first release, by blanking the feature bits of its greeting. */
final class Release {
    /** A welcome has a frame's header, the magic, the version and 36 bytes of fields before its feature bits. */
    private static final int WELCOME_FEATURES = Wire.FRAME_HEADER + 7 + 36;

    private Release() {}

    static SimSession client(World world, SimHub hub, Map<String, String> settings) {
        return new SimSession(
                world,
                settings,
                Options.defaults(),
                role -> (loop, connected, failed) ->
                        hub.dial(role, loop, link -> connected.apply(blankingHello(link)), failed));
    }

    static SimSession clientOfOldHub(World world, SimHub hub) {
        return new SimSession(
                world,
                Map.of(),
                Options.defaults(),
                role -> (loop, connected, failed) ->
                        hub.dial(role, loop, link -> blankingWelcome(connected.apply(link)), failed));
    }

    private static Link blankingHello(Link link) {
        return intercepting(Link.class, link, bytes -> {
            if (bytes.get(Integer.BYTES) == Wire.HELLO) {
                bytes.putLong(bytes.limit() - Long.BYTES, Features.NONE);
            }
        });
    }

    private static Link.Receiver blankingWelcome(Link.Receiver receiver) {
        var seen = new AtomicLong();
        return intercepting(Link.Receiver.class, receiver, bytes -> {
            for (int i = bytes.position(); i < bytes.limit() && seen.get() < WELCOME_FEATURES + Long.BYTES; i++) {
                if (seen.getAndIncrement() >= WELCOME_FEATURES) {
                    bytes.put(i, (byte) 0);
                }
            }
        });
    }

    private static <T> T intercepting(Class<T> type, T target, Consumer<ByteBuffer> change) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (args != null && args[0] instanceof ByteBuffer bytes) {
                change.accept(bytes);
            }
            return method.invoke(target, args);
        }));
    }
}

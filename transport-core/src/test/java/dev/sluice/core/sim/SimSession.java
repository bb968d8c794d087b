package dev.sluice.core.sim;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.ClientConfig;
import dev.sluice.core.client.Outbox;
import dev.sluice.core.session.NativeSession;
import dev.sluice.runtime.Announcer;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Settings;
import java.util.Map;
import java.util.UUID;

/** A client's protocol side on simulated loops, dialling a simulated hub. A protocol error fails the test. */
final class SimSession {
    final Outbox outbox;
    final NativeSession session;
    final SimLoop reader;

    @SuppressWarnings("FutureReturnValueIgnored") // It connects lazily.
    SimSession(World world, SimHub hub, Map<String, String> settings) {
        var config = ClientConfig.of(new Settings(settings));
        var notices = new RateLimitedLog("sim", line -> {});
        Options options = Options.defaults().withListener((state, cause) -> {
            if (cause != null && cause.reason() == SluiceException.Reason.PROTOCOL) {
                world.schedule(0, () -> {
                    throw new AssertionError(cause);
                });
            }
        });
        outbox = new Outbox(config.queueSize(), Runnable::run, notices);
        reader = world.newLoop();
        var announcer = new Announcer(options, Runnable::run, notices);
        session = new NativeSession(
                new Client(config, reader, world.newLoop(), outbox, announcer, notices),
                "sim",
                new UUID(0, config.name().hashCode()),
                role -> (loop, connected, failed) -> hub.dial(role, loop, connected, failed));
        session.start();
    }
}

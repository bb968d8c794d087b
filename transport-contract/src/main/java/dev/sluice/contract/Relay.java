package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Republishes each event once to its own bus, under another prefix. */
final class Relay {
    /** How a relay gets its events, and whether it flushes after each. */
    enum Style {
        HANDLER,
        FLUSHING_HANDLER,
        POLLER,
        FLUSHING_POLLER
    }

    private final Bus bus;
    private final Style style;
    private final String from;
    private final String to;
    private final Recorder recorder;
    private volatile @Nullable Throwable failure;

    /** Subscribes to tags that start with {@code from}. The work is done before each publish. */
    Relay(Rig rig, Bus bus, Style style, String from, String to, Handler work) {
        this.bus = bus;
        this.style = style;
        this.from = from;
        this.to = to;
        this.recorder = new Recorder(event -> {
            work.onEvent(event);
            republish(event);
        });
        if (style == Style.HANDLER || style == Style.FLUSHING_HANDLER) {
            bus.subscribe(from + "*", recorder);
        } else {
            Inbox inbox = bus.inbox(from + "*");
            Future<?> polling = rig.call(() -> poll(inbox));
            rig.closeLater(() -> polling.cancel(true));
        }
    }

    /** Fails the test if a publish has failed or an event was lost on the way here. */
    void check() {
        Throwable failed = failure;
        if (failed != null) {
            throw new AssertionError("republishing failed after " + recorder, failed);
        }
        assertThat(recorder.gaps()).isEmpty();
    }

    private boolean poll(Inbox inbox) throws Exception {
        while (!Thread.currentThread().isInterrupted()) {
            Delivery next = inbox.poll(Await.PATIENCE);
            if (next instanceof Event event) {
                recorder.onEvent(event);
            } else if (next instanceof Gap gap) {
                recorder.onGap(gap);
            }
        }
        return true;
    }

    private void republish(Event event) {
        try {
            bus.publish(to + event.tag().substring(from.length()), event.payload());
            if (style == Style.FLUSHING_HANDLER || style == Style.FLUSHING_POLLER) {
                bus.flush();
            }
        } catch (SluiceException e) {
            failure = e;
        }
    }
}

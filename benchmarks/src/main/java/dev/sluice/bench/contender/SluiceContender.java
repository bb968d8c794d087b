package dev.sluice.bench.contender;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import java.util.Map;
import java.util.function.Consumer;

/** Sluice through its public API, with a handler for each subscriber. */
public final class SluiceContender implements Contender {
    private final Resources owner;
    private final SluiceHub hub;
    private final Bus publisher;

    /** Connects the publisher to a hub. */
    public SluiceContender(Resources owner, SluiceHub hub) {
        this.owner = owner;
        this.hub = hub;
        publisher = hub.connect(owner);
    }

    @Override
    public void subscribe(String family, Receiver receiver) {
        hub.connect(owner).subscribe(family + "/*", handlerFor(receiver));
    }

    @Override
    public void publish(String tag, byte[] payload) {
        publisher.publish(tag, Payload.wrap(payload));
    }

    @Override
    public void publish(String tag, Map<String, ?> data) {
        publisher.publish(tag, data);
    }

    @Override
    public Contender anotherPublisher() {
        return new SluiceContender(owner, hub);
    }

    @Override
    public void serveEchoes(String family, Consumer<String> tagReader) {
        hub.connect(owner).serve(family + "/*", request -> {
            tagReader.accept(request.tag());
            return request.payload();
        });
    }

    @Override
    public Payload request(String tag, byte[] payload) {
        return publisher.request(tag, Payload.wrap(payload), Child.PATIENCE).payload();
    }

    @Override
    public void awaitAcknowledged() {
        publisher.flush();
    }

    /** A handler that passes everything on, and takes a gap for a failure. */
    public static Handler handlerFor(Receiver receiver) {
        return new Handler() {
            @Override
            public void onEvent(Event event) {
                receiver.onEvent(event.tag(), event.payload());
            }

            @Override
            public void onGap(Gap gap) {
                receiver.onFailure(gap.toString());
            }

            @Override
            public void onFailure(SluiceException cause) {
                receiver.onFailure(cause.toString());
            }
        };
    }
}

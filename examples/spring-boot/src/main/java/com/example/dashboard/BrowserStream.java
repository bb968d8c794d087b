package com.example.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.codec.ServerSentEvent;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * One browser's subscription, as server-sent events. The handler waits on the bus's thread until the browser's connection
 * asks for more. Meanwhile the subscription's window fills, and further events stay in the hub's log.
 */
final class BrowserStream implements Handler {
    private final FluxSink<ServerSentEvent<String>> sink;
    private final ObjectMapper json;

    private BrowserStream(FluxSink<ServerSentEvent<String>> sink, ObjectMapper json) {
        this.sink = sink;
        this.json = json;
    }

    static Flux<ServerSentEvent<String>> open(Bus bus, SubscribeOptions options, ObjectMapper json) {
        return Flux.create(sink -> {
            var handler = new BrowserStream(sink, json);
            CompletableFuture<Subscription> opening = bus.subscribeAsync(options, handler);
            opening.whenComplete((subscription, failure) -> {
                if (failure == null) {
                    // The first bytes make the browser report that the stream is open.
                    sink.next(ServerSentEvent.<String>builder().comment("live").build());
                } else if (!opening.isCancelled()) {
                    sink.error(failure);
                }
            });
            sink.onRequest(more -> handler.wake());
            sink.onDispose(() -> {
                opening.cancel(false);
                opening.thenAccept(Subscription::close);
                handler.wake();
            });
        });
    }

    @Override
    public void onEvent(Event event) throws InterruptedException, JsonProcessingException {
        String text;
        try {
            text = json.writeValueAsString(Map.of("tag", event.tag(), "data", event.data()));
        } catch (SluiceException | JsonProcessingException noJson) {
            onGap(new Gap(Gap.Cause.UNREADABLE, OptionalLong.of(1)));
            return;
        }
        send(ServerSentEvent.builder(text).id(event.cursor()).build());
    }

    @Override
    public void onGap(Gap gap) throws InterruptedException, JsonProcessingException {
        send(ServerSentEvent.builder(json.writeValueAsString(gap)).event("gap").build());
    }

    @Override
    public void onFailure(SluiceException cause) {
        sink.error(cause);
    }

    private void send(ServerSentEvent<String> message) throws InterruptedException {
        synchronized (this) {
            while (sink.requestedFromDownstream() == 0 && !sink.isCancelled()) {
                wait();
            }
        }
        sink.next(message);
    }

    private synchronized void wake() {
        notifyAll();
    }
}

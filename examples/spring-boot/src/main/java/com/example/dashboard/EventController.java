package com.example.dashboard;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The bus over HTTP. These methods run on WebFlux's event loops, so none of them blocks. */
@RestController
class EventController {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Sinks.Empty<Void> closing = Sinks.empty();
    private final Bus bus;
    private final ObjectMapper json;

    EventController(Bus bus, ObjectMapper json) {
        this.bus = bus;
        this.json = json;
    }

    @PostMapping("/events")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    Mono<Void> publish(@RequestParam String tag, @RequestBody Map<String, Object> data) {
        return Mono.fromFuture(() -> bus.publishWithReceipt(tag, Payload.of(data), Duration.ZERO))
                .timeout(PATIENCE, Mono.error(EventController::unconfirmed));
    }

    /** With no hold, a slow browser slows no publisher. It gets a gap if it falls behind the hub's whole log. */
    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<ServerSentEvent<String>> stream(
            @RequestParam(defaultValue = "*") String pattern, @RequestHeader("Last-Event-ID") Optional<String> cursor) {
        SubscribeOptions live = SubscribeOptions.of(pattern).withHold(Duration.ZERO);
        return BrowserStream.open(bus, cursor.map(live::after).orElse(live), json)
                .takeUntilOther(closing.asMono());
    }

    /** The web server waits for its requests before it stops, and a stream would never end by itself. */
    @EventListener(ContextClosedEvent.class)
    void endStreams() {
        closing.tryEmitEmpty();
    }

    @ExceptionHandler
    ProblemDetail onFailure(SluiceException failure) {
        HttpStatus status =
                switch (failure.reason()) {
                    case TOO_LARGE -> HttpStatus.PAYLOAD_TOO_LARGE;
                    case DENIED -> HttpStatus.FORBIDDEN;
                    case MALFORMED -> HttpStatus.BAD_REQUEST;
                    case OUTCOME_UNKNOWN -> HttpStatus.GATEWAY_TIMEOUT;
                    default -> HttpStatus.SERVICE_UNAVAILABLE;
                };
        return ProblemDetail.forStatusAndDetail(status, failure.getMessage());
    }

    @ExceptionHandler
    ProblemDetail onMistake(IllegalArgumentException mistake) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, mistake.getMessage());
    }

    private static SluiceException unconfirmed() {
        return new SluiceException(
                SluiceException.Reason.OUTCOME_UNKNOWN,
                "the hub has not answered within " + PATIENCE.toSeconds() + "s; the event may still be delivered");
    }
}

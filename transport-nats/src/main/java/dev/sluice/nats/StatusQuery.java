package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readArray;
import static io.nats.client.support.JsonValueUtils.readDate;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static io.nats.client.support.JsonValueUtils.readString;

import dev.sluice.Status;
import io.nats.client.NUID;
import io.nats.client.support.JsonValue;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request for the status, which is put together from the stream's state and its consumers. */
final class StatusQuery implements Consumer<StreamView> {
    private static final Duration RATE_PERIOD = Duration.ofSeconds(5);

    /** A cluster waits four seconds for the consumers of a server that is down. */
    private static final Duration LIST_TIMEOUT = Duration.ofSeconds(10);

    /** An age costs a request, so only the consumers with the oldest backlogs get one. */
    private static final int MAX_AGES = 100;

    private final Context context;
    private final String stream;
    private final CompletableFuture<Status> answer = new CompletableFuture<>();
    private final List<ConsumerView> consumers = new ArrayList<>();
    private final Map<String, Duration> ages = new HashMap<>();

    private StatusQuery(Context context) {
        this.context = context;
        this.stream = context.config().stream();
    }

    /** Any thread may call. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
    static CompletableFuture<Status> start(Context context) {
        var query = new StatusQuery(context);
        context.loop().execute(() -> context.stream().ask(query));
        query.answer.whenComplete((status, failure) ->
                context.loop().execute(() -> context.stream().forget(query)));
        return query.answer;
    }

    @Override
    public void accept(StreamView view) {
        list(view, 0);
    }

    private void list(StreamView view, long offset) {
        call(view, "CONSUMER.LIST." + stream, mapBuilder().put("offset", offset), page -> {
            List<JsonValue> found = readArray(page, "consumers");
            found.stream().map(ConsumerView::new).forEach(consumers::add);
            if (!found.isEmpty() && offset + found.size() < readLong(page, "total", 0)) {
                list(view, offset + found.size());
            } else {
                readAges(
                        view,
                        consumers.stream()
                                .filter(consumer -> consumer.backlog() > 0)
                                .sorted(Comparator.comparingLong(ConsumerView::done))
                                .limit(MAX_AGES)
                                .iterator());
            }
        });
    }

    private void readAges(StreamView view, Iterator<ConsumerView> lagging) {
        if (!lagging.hasNext()) {
            countRecent(view);
            return;
        }
        ConsumerView consumer = lagging.next();
        MapBuilder oldest = mapBuilder()
                .put("seq", consumer.done() + 1)
                .put(
                        "next_by_subj",
                        readString(
                                consumer.config(),
                                "filter_subject",
                                context.subjects().all()));
        call(view, "STREAM.MSG.GET." + stream, oldest, found -> {
            ages.put(consumer.name(), ageOf(readDate(readObject(found, "message"), "time")));
            readAges(view, lagging);
        });
    }

    /** The stream keeps no rate, but a consumer that starts at a time knows how many messages lie ahead of it. */
    private void countRecent(StreamView view) {
        String name = "sluice-status-" + NUID.nextGlobal();
        MapBuilder config = Feed.ephemeral(StartPoint.at(Instant.now().minus(RATE_PERIOD)), name);
        call(
                view,
                "CONSUMER.CREATE." + stream + "." + name,
                mapBuilder().put("stream_name", stream).put("config", config),
                made -> {
                    context.stream().deleteConsumer(name);
                    answer.complete(status(view, readLong(made, "num_pending", 0) / (double) RATE_PERIOD.toSeconds()));
                });
    }

    private Status status(StreamView view, double rate) {
        long messages = readLong(view.state(), "messages", 0);
        long bytes = readLong(view.state(), "bytes", 0);
        return new Status(
                List.of(context.config() + "?stream=" + stream),
                "nats " + view.link().version(),
                Duration.between(Instant.EPOCH.plusNanos(view.epoch()), Instant.now()),
                view.sizeLimit().maxEventSize(),
                new Status.Traffic(view.last(), bytes, rate, messages == 0 ? 0 : rate * bytes / messages, false, 0),
                new Status.Log(
                        Math.max(0, readLong(view.config(), "max_bytes", 0)),
                        bytes,
                        messages == 0 ? Duration.ZERO : ageOf(readDate(view.state(), "first_ts"))),
                ConsumerView.clients(consumers, ages, context.id()),
                List.of());
    }

    private void call(StreamView view, String api, MapBuilder body, Consumer<JsonValue> next) {
        if (answer.isDone()) {
            return;
        }
        view.link().call(api, body, LIST_TIMEOUT, reply -> {
            if (reply.isOk() || reply.errorCode() == Reply.NO_MESSAGE) {
                next.accept(reply.body());
            } else {
                answer.completeExceptionally(reply.failure("read the status"));
            }
        });
    }

    private static Duration ageOf(@Nullable ZonedDateTime time) {
        Duration age = time == null ? Duration.ZERO : Duration.between(time.toInstant(), Instant.now());
        return age.isNegative() ? Duration.ZERO : age;
    }
}

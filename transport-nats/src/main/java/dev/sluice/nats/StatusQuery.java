package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readArray;
import static io.nats.client.support.JsonValueUtils.readDate;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static io.nats.client.support.JsonValueUtils.readString;

import dev.sluice.Status;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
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
    private final List<Status.Group> groups = new ArrayList<>();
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
                                .filter(consumer -> consumer.backlog() > 0 && !consumer.isGroup())
                                .sorted(Comparator.comparingLong(ConsumerView::done))
                                .limit(MAX_AGES)
                                .iterator());
            }
        });
    }

    private void readAges(StreamView view, Iterator<ConsumerView> lagging) {
        if (!lagging.hasNext()) {
            readGroups(view, consumers.stream().filter(ConsumerView::isGroup).iterator());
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

    private void readGroups(StreamView view, Iterator<ConsumerView> rest) {
        if (!rest.hasNext()) {
            count(
                    view,
                    StartPoint.at(Instant.now().minus(RATE_PERIOD)),
                    recent -> answer.complete(status(view, recent / (double) RATE_PERIOD.toSeconds())));
            return;
        }
        ConsumerView group = rest.next();
        String deadLetters = context.subjects()
                .filterOf(List.of(Glob.compile(Glob.quote(DeadLetters.tagOf(group.groupName(), "")) + "*")));
        count(view, StartPoint.after(group.start()).put("filter_subject", deadLetters), found -> {
            groups.add(group.group(found));
            readGroups(view, rest);
        });
    }

    /** The stream keeps no such counts, but a new consumer knows how many messages lie ahead of it. */
    private void count(StreamView view, MapBuilder selection, LongConsumer next) {
        String name = "sluice-status-" + NUID.nextGlobal();
        call(
                view,
                "CONSUMER.CREATE." + stream + "." + name,
                mapBuilder().put("stream_name", stream).put("config", Feed.ephemeral(selection, name)),
                made -> {
                    context.stream().deleteConsumer(name);
                    next.accept(readLong(made, "num_pending", 0));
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
                List.of(),
                Optional.empty(),
                groups);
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

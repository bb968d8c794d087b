package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = {
            "Print events as they come, one JSON line each.",
            "Where events were lost it prints {\"gap\": {\"cause\": ..., \"lost\": ...}}."
        },
        footer = {
            "  sluice tail unix:/tmp/bus --pretty",
            "  sluice tail unix:/tmp/bus 'job/*/ret/*' --count 3 --timeout 5s",
            "  sluice tail unix:/tmp/bus --from start --hold 1h > events.jsonl",
            "  sluice tail unix:/tmp/bus 'job/*' --since 2h",
            "  sluice tail unix:/tmp/bus 'job/*' --group workers",
            "  sluice tail salt:/var/run/salt/master 'salt/job/*'"
        })
final class TailCommand implements Callable<Integer> {
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    /** How long it goes on printing what has already arrived. Under a flood that would never end. */
    private static final Duration DRAIN = Duration.ofSeconds(1);

    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Parameters(index = "1..*", paramLabel = "PATTERN", description = "Globs over the whole tag. The default is *.")
    private String @Nullable [] patterns;

    @Option(names = "--count", paramLabel = "N", description = "Exit after N events. Gaps do not count.")
    private @Nullable Long count;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Exit this long after going live, with code 3 if --count was not reached.")
    private Duration timeout = FOR_EVER;

    @Option(
            names = "--from",
            paramLabel = "start|CURSOR",
            description = "Begin with the oldest event in the log, or just after a cursor.")
    private @Nullable String from;

    @Option(names = "--since", paramLabel = "TIME", converter = StartTime.class, description = StartTime.DESCRIPTION)
    private @Nullable Instant since;

    @Option(
            names = "--hold",
            paramLabel = "TIME",
            description = "Let publishers wait this long when it falls behind. The default is 0, or with --group 1m.")
    private @Nullable Duration hold;

    @Mixin
    private GroupFlags groupFlags = new GroupFlags();

    @Mixin
    private Printer printer = new Printer();

    private long events;

    TailCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (count != null && count < 0) {
            throw new IllegalArgumentException("--count is " + count + " but must be 0 or more");
        }
        if (from != null && since != null) {
            throw new IllegalArgumentException("--from and --since both say where to begin; give only one");
        }
        Address parsed = Address.parse(address, Map.of());
        Settings settings = parsed.settings();
        Membership membership = groupFlags.membership();
        if (membership != null) {
            return callAsMember(parsed, membership);
        }
        SubscribeOptions options =
                subscription().withHold(hold == null ? settings.duration("hold", Duration.ZERO) : hold);
        try (Bus bus = Bus.connect(address);
                Inbox inbox = open(bus, options, settings.flag("lazy"))) {
            console.note("listening on " + parsed);
            boolean signalled = follow(inbox);
            if (wantsMore()) {
                drain(inbox);
            }
            console.flush();
            return wantsMore() ? reportEarlyEnd(inbox.cursor(), signalled) : Exit.OK;
        }
    }

    private int callAsMember(Address parsed, Membership membership) throws InterruptedException {
        SubscribeOptions options =
                hold == null ? subscription() : subscription().withHold(hold);
        printer.showAttempts();
        Consumer<Delivery> printAndFlush = delivery -> {
            print(delivery);
            console.flush();
        };
        try (Bus bus = Bus.connect(address);
                var member = new PrintingMember(printAndFlush, this::wantsMore)) {
            member.join(
                    bus, membership, persistent(bus, options), parsed.settings().flag("lazy"));
            console.note("listening on " + parsed);
            boolean signalled = member.follow(timeout);
            return wantsMore() ? reportEarlyEnd("", signalled) : Exit.OK;
        }
    }

    private SubscribeOptions subscription() {
        SubscribeOptions options = patterns == null ? SubscribeOptions.of("*") : SubscribeOptions.of(patterns);
        if (from == null) {
            return since == null ? options : options.since(since);
        }
        return from.equals("start") ? options.fromStart() : options.after(from);
    }

    private static Inbox open(Bus bus, SubscribeOptions asked, boolean lazy) throws InterruptedException {
        SubscribeOptions options = persistent(bus, asked);
        return lazy ? await(bus.inboxAsync(options)) : bus.inbox(options);
    }

    private static SubscribeOptions persistent(Bus bus, SubscribeOptions asked) {
        return bus.supports(Capability.RETRY_WHEN_REFUSED) ? asked.retryWhenRefused() : asked;
    }

    static <S> S await(CompletableFuture<S> opening) throws InterruptedException {
        try {
            return opening.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    /** Prints until the count, the timeout or a signal, and says whether it was a signal. */
    private boolean follow(Inbox inbox) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (long left; wantsMore() && (left = deadline - System.nanoTime()) > 0; ) {
                if (Thread.interrupted()) {
                    return true;
                }
                if (!print(inbox.poll(Duration.ZERO))) {
                    console.flush();
                    print(inbox.poll(Duration.ofNanos(left)));
                }
            }
            return false;
        } catch (SluiceException e) {
            if (Thread.interrupted()) {
                return true;
            }
            throw e;
        }
    }

    private void drain(Inbox inbox) {
        long deadline = System.nanoTime() + DRAIN.toNanos();
        boolean more = true;
        while (more && wantsMore() && deadline - System.nanoTime() > 0) {
            more = print(inbox.poll(Duration.ZERO));
        }
        if (more && wantsMore()) {
            console.warn("more events were still coming, and are not printed");
        }
    }

    private boolean print(@Nullable Delivery delivery) {
        if (delivery != null) {
            printer.print(delivery, console);
            events += delivery instanceof Event ? 1 : 0;
        }
        return delivery != null;
    }

    private boolean wantsMore() {
        return count == null || events < count;
    }

    private int reportEarlyEnd(String cursor, boolean signalled) {
        console.warn((signalled ? "stopped" : "timed out") + " after "
                + (count == null ? Human.count(events, "event") : events + " of " + Human.count(count, "event"))
                + (cursor.isEmpty() ? "" : "; to go on, use --from " + cursor));
        return signalled ? Exit.SIGNALLED : count == null ? Exit.OK : Exit.INCOMPLETE;
    }
}
